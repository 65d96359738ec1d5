import { jsonSchema, type Tool, type ToolExecutionOptions } from "ai";
import type { ToolDefinition } from "../../models/model.ts";
import type { ToolUse } from "../../planner/interface.ts";
import type { Phase, SdkLoop } from "./conversation.ts";

/** The SDK shows the model a thrown error's message, and marks the result as an error. */
class Refusal extends Error {}

const placeOf = (phase: Phase, id: string): number =>
  phase.kind === "calling" ? phase.calls.findIndex((call) => call.toolCallId === id) : 0;

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;

async function lastOf(values: AsyncIterable<unknown>): Promise<unknown> {
  let last: unknown;
  for await (const value of values) last = value;
  return last;
}

/** The schema is only shown, not enforced: the planner reads more than it advertises. */
export function planTool(
  present: () => SdkLoop,
  { name, description, parameters }: ToolDefinition,
): Tool<unknown, string> {
  return {
    description,
    inputSchema: jsonSchema(parameters),
    async execute(input, { toolCallId, abortSignal }): Promise<string> {
      const { planner, phase, order, taken } = present();
      taken.add(toolCallId);
      if (phase.kind === "calling" && phase.sendBack) return phase.sendBack;
      const end = await order(placeOf(phase, toolCallId), false);
      try {
        abortSignal?.throwIfAborted();
        const { text, isError } = await planner.call(name, input, { signal: abortSignal });
        if (isError) throw new Refusal(text);
        return text;
      } finally {
        end();
      }
    },
  };
}

/** The user's tool behind the plan's gates. One without `execute` runs elsewhere, out of their reach. */
export function gatedTool(present: () => SdkLoop, tool: Tool, useOf: (input: unknown) => ToolUse): Tool {
  const execute = tool.execute?.bind(tool);
  if (!execute) return tool;

  async function* outputs(input: unknown, options: ToolExecutionOptions): AsyncGenerator<unknown> {
    const { planner, phase, order, taken } = present();
    const signal = options.abortSignal;
    taken.add(options.toolCallId);
    const use = useOf(input);
    const end = await order(placeOf(phase, options.toolCallId), use.effect === "read");
    try {
      signal?.throwIfAborted();
      const objection = await planner.beforeTool(use, { signal });
      if (objection) throw new Refusal(objection);
      const output = await execute?.(input, options);
      if (isAsyncIterable(output)) yield* output;
      else yield output;
    } finally {
      end();
    }
  }

  // The SDK reports each value of an iterable as preliminary, so only a tool that streams may return one.
  const streams = Object.prototype.toString.call(tool.execute) === "[object AsyncGeneratorFunction]";
  return { ...tool, execute: streams ? outputs : (input, options) => lastOf(outputs(input, options)) };
}

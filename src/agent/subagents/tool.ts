import * as z from "zod/mini";
import { isPlanToolName } from "../../planner/plan-tools.ts";
import { argumentReader, parametersOf } from "../../tools/arguments.ts";
import type { Tool, ToolInput } from "../../tools/tool.ts";
import type { AgentTool } from "../run-call.ts";
import type { Session } from "../session.ts";
import type { Turn } from "../turn.ts";
import { createQueue } from "./queue.ts";
import { DESCRIPTION, notLendable, report } from "./wording.ts";

/** Only the agent that the user talks to may ask them, remember things of them, or delegate. */
const NEVER_LENT = ["ask_user", "save_user_profile", "delegate"];

const writes = (tools: readonly Tool[]): boolean => tools.some(({ effect }) => effect !== "read");

function lend(parent: Session, names: readonly string[] | undefined): Tool[] {
  const lendable = [...parent.tools.values()].filter(({ name }) => !NEVER_LENT.includes(name));
  if (!names) return lendable.filter(({ effect }) => effect === "read");
  const known = lendable.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name) && !isPlanToolName(name));
  if (unknown !== undefined) throw new Error(notLendable(unknown, known));
  return lendable.filter(({ name }) => names.includes(name));
}

export function delegateTool(parent: () => Session): AgentTool {
  const schema = z.object({
    prompt: z.string().check(z.trim(), z.minLength(1)),
    tools: z.optional(z.array(z.string())),
  });
  const read = argumentReader(schema, 'delegate {"prompt":"List the risks in docs/plan.md","tools":["read_file"]}');
  const toolsFor = (input: ToolInput): Tool[] => lend(parent(), read(input).tools);
  const queue = createQueue();
  const crew = new Set<Turn>();
  return {
    name: "delegate",
    description: DESCRIPTION,
    parameters: parametersOf(schema),
    effect: "read",
    effectOf: (input) => (writes(toolsFor(input)) ? "run" : "read"),
    concurrent: true,
    run(input, { signal, callId }): Promise<string> {
      const tools = toolsFor(input);
      return queue(writes(tools), async () => {
        const { runSubagent } = await import("./run.ts");
        signal.throwIfAborted();
        return report(await runSubagent(parent(), { callId, prompt: read(input).prompt, tools, crew }, signal));
      });
    },
  };
}

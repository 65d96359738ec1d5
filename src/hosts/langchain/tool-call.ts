import { Command, isCommand, isGraphBubbleUp, isGraphInterrupt } from "@langchain/langgraph";
import { type ToolCallRequest, ToolMessage, tool } from "langchain";
import type { ToolUse } from "../../planner/interface.ts";
import type { SavedPlanner } from "../../planner/options.ts";
import { messageOf } from "../../text/phrase.ts";
import { refusal, type ToolResult } from "../../tools/tool.ts";
import { NOT_RUN } from "../wording.ts";
import { unansweredCalls } from "./messages.ts";
import type { Run } from "./state.ts";

type Answer = ToolMessage | Command;

export interface ToolCallMeans {
  run: Run;
  request: ToolCallRequest;
  /** Hands the call on to the middleware further in, and at last to `replacement` or the registered tool. */
  proceed(replacement?: ToolCallRequest["tool"]): Answer | Promise<Answer>;
  useOf(name: string, input: unknown): ToolUse;
  save(): SavedPlanner;
}

const messageFor = ({ toolCall }: ToolCallRequest, { text, isError }: ToolResult): ToolMessage =>
  new ToolMessage({
    tool_call_id: toolCall.id ?? "",
    name: toolCall.name,
    content: text,
    status: isError ? "error" : "success",
  });

function withSavedPlanner(answer: Answer, planner: SavedPlanner): Command {
  if (!isCommand(answer)) return new Command({ update: { messages: [answer], planner } });
  if (answer.graph === Command.PARENT) return answer;
  const { update = {}, goto, resume } = answer;
  const entries = Array.isArray(update) ? update : Object.entries(update);
  return new Command({ goto, resume, update: [...entries, ["planner", planner]] });
}

/**
 * When a graph resumes in the middle of a reply, the calls that had finished are not run again, and the state does not
 * show their writes yet. So the planner goes through them once more.
 */
async function catchUp({ run, request, useOf }: ToolCallMeans, place: number): Promise<void> {
  const { signal } = request.runtime;
  const calls = unansweredCalls(request.state.messages);
  for (const { name, args } of calls.slice(0, place)) {
    if (run.planner.handles(name)) await run.planner.call(name, args, { signal });
    else await run.planner.beforeTool(useOf(name, args), { signal });
  }
  run.revision += calls.length;
  run.isResumed = false;
}

async function answer({ run, request, proceed }: ToolCallMeans, use: ToolUse | undefined): Promise<Answer> {
  const { name } = request.toolCall;
  const { signal } = request.runtime;
  if (!use) {
    // As a tool, so that traces and other middleware see the call. The planner reads more than its schema advertises.
    const call = async (input: unknown): Promise<ToolMessage> =>
      messageFor(request, await run.planner.call(name, input, { signal }));
    return proceed(tool(call, { name, schema: { type: "object" } }));
  }
  const objection = await run.planner.beforeTool(use, { signal });
  return objection ? messageFor(request, { text: objection, isError: true }) : proceed();
}

/** Answers one call in its turn, and writes the planner as the call left it to the graph's state. */
export async function runToolCall(means: ToolCallMeans): Promise<Answer> {
  const { run, request, useOf, save } = means;
  const { name, args } = request.toolCall;
  const { signal } = request.runtime;
  const place = Math.max(
    unansweredCalls(request.state.messages).findIndex(({ id }) => id === request.toolCall.id),
    0,
  );
  let end: (() => void) | undefined;
  try {
    const use = run.planner.handles(name) && !request.tool ? undefined : useOf(name, args);
    end = await run.order(place, use?.effect === "read" && !run.isResumed);
    signal?.throwIfAborted();
    if (run.isPaused) return messageFor(request, refusal(NOT_RUN));
    if (run.isResumed) await catchUp(means, place);
    return withSavedPlanner(await answer(means, use), save());
  } catch (error) {
    run.isPaused ||= isGraphInterrupt(error);
    if (isGraphBubbleUp(error) || signal?.aborted) throw error;
    // LangChain shows the model a tool's error only while no middleware wraps the call. Otherwise it ends the run.
    return withSavedPlanner(messageFor(request, refusal(messageOf(error))), save());
  } finally {
    end?.();
  }
}

import type { ToolCall } from "../models/model.ts";
import { oneLine } from "../text/clip.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { refusal, type ToolInput, type ToolResult } from "../tools/tool.ts";
import { fitResult } from "./compaction.ts";
import type { Thread } from "./thread.ts";
import { CUT_OFF, NOT_JSON, unanswered } from "./wording.ts";

export interface Call {
  id: string;
  name: string;
  input: ToolInput;
  /** What the call is about, on one line. */
  subject: string;
}

export type AnsweredCall = Call & { result: string };

export interface CallRunner {
  /** Rejects only to end the turn. A call that fails has that as its result. */
  run(call: Call, signal: AbortSignal): Promise<ToolResult>;
  isConcurrent(name: string): boolean;
  /** The result of a call whose arguments cannot be read. */
  refuse(name: string, why: string): ToolResult;
}

function readCall({ id, name, arguments: text }: ToolCall): Call {
  const parsed = parseJson(text);
  const input = isRecord(parsed) ? parsed : {};
  const subject = [input.command, input.pattern, input.path, ...Object.values(input)].find(
    (value) => typeof value === "string",
  );
  return { id, name, input, subject: oneLine(subject ?? "", 300) };
}

/** The tool whose call a reply spells out instead of making it. A code block among other words is only an example. */
export function toolWrittenOut({ prompt }: Thread, text: string): string | undefined {
  const bare = text.replace(/```.*?```/gs, "").trim() || text;
  const names = [...bare.matchAll(/(?<!`)\{\s*"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)":/g)];
  return names.map(([, name]) => name).find((name) => prompt.tools.some((tool) => tool.name === name));
}

function finish(thread: Thread, call: Call, { text, isError, images }: ToolResult): AnsweredCall {
  const result = fitResult(thread, text);
  thread.emit({
    type: "tool_finished",
    callId: call.id,
    name: call.name,
    subject: call.subject,
    text: result,
    isError,
    ...(images && { images }),
  });
  return { ...call, result };
}

/** Splits a reply's calls into groups that run one after another. Only neighbours that are concurrent share one. */
function groupsOf(calls: readonly ToolCall[], runner: CallRunner): ToolCall[][] {
  const groups: ToolCall[][] = [];
  for (const call of calls) {
    const group = groups.at(-1);
    if (group?.[0] && runner.isConcurrent(call.name) && runner.isConcurrent(group[0].name)) group.push(call);
    else groups.push([call]);
  }
  return groups;
}

/** Runs a reply's calls, and records their results in the order of the calls. */
export async function runCalls(
  thread: Thread,
  calls: readonly ToolCall[],
  runner: CallRunner,
  signal: AbortSignal,
): Promise<AnsweredCall[]> {
  const answered: AnsweredCall[] = [];
  for (const group of groupsOf(calls, runner)) {
    signal.throwIfAborted();
    const running = group.map((sent) => {
      const call = readCall(sent);
      const fault = sent.fault && runner.refuse(call.name, sent.fault === "cut_off" ? CUT_OFF : NOT_JSON);
      return { call, result: fault ?? runner.run(call, signal) };
    });
    const allSettled = Promise.allSettled(running.map(({ result }) => result));
    try {
      for (const { call, result } of running) answered.push(finish(thread, call, await result));
    } finally {
      // No call may still be running when the turn is over.
      await allSettled;
    }
  }
  return answered;
}

/** Providers refuse a history in which a call has no result, so one that was cut off gets a result that says so. */
export function answerOpenCalls(thread: Thread): void {
  for (const { call, started } of thread.history.unanswered())
    finish(thread, readCall(call), refusal(unanswered(started)));
}

import type { CheckResult } from "../plan/task.ts";
import { abortable } from "../system/async.ts";
import { tail } from "../text/clip.ts";
import { messageOf } from "../text/phrase.ts";
import type { Check, CheckFunction } from "./options.ts";
import { timedOut } from "./wording.ts";

const MAX_OUTPUT = 4000;
const PREFIX = "function:";

export const isFunctionCheck = (check: string): boolean => check.startsWith(PREFIX);

/** Returns the text that stands for a check in the plan. A function is entered in `functions` under that text. */
export function nameCheck(check: Check, functions: Map<string, CheckFunction>): string {
  if (typeof check === "string") return check.trim();
  const base = `${PREFIX}${check.name || "check"}`;
  let name = base;
  for (let n = 2; functions.has(name) && functions.get(name) !== check; n++) name = `${base}-${n}`;
  functions.set(name, check);
  return name;
}

export async function runFunctionCheck(
  check: CheckFunction,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<CheckResult> {
  const started = performance.now();
  const result = (passed: boolean, output: string): CheckResult => ({
    verdict: passed ? "passed" : "failed",
    exitCode: null,
    output: tail(output, MAX_OUTPUT),
    durationMs: Math.round(performance.now() - started),
  });
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(new Error(timedOut(timeoutMs))), timeoutMs);
  const either = AbortSignal.any([signal, clock.signal]);
  try {
    const answer = await abortable(check({ signal: either }), either);
    return typeof answer === "object"
      ? result(answer.passed === true, answer.output ?? "")
      : result(answer === true, "");
  } catch (error) {
    signal.throwIfAborted();
    return result(false, messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

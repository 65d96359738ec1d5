import { oneLine } from "../text/clip.ts";
import type { TestResult } from "./test-results.ts";

const BETTER =
  'Give a command that exits non-zero while the task is not done, such as "npm test" or "grep -q main app.py".';

export const CANNOT_FAIL = `This check cannot fail, so it proves nothing. ${BETTER} To need output, end with "| grep -q .". Leave out "|| true", "|| echo" and a final "&".`;

export const invalidBash = (fault: string): string => `This check is not valid bash (${fault}). ${BETTER}`;

export const WRITER_FAILED =
  "[A command before a pipe failed, which fails the check. Where it is meant to fail, write: (! COMMAND) 2>&1 | grep -q TEXT]";

export const stoppedAt = (command: string): string => `[The check stopped where this failed: ${oneLine(command, 100)}]`;

export const timedOut = (timeoutMs: number): string => `[The check timed out after ${timeoutMs / 1000} s.]`;

export const DIED = "The process that ran this file was killed, or ran out of time.";

const EXPLAINED_FAILURES = 5;
const NAMED_FAILURES = 20;

function failedTest({ name, file, line, message, isLoadFailure }: TestResult, at: number): string {
  const place = file && file !== name ? ` (${file}${line ? `:${line}` : ""})` : "";
  const title = `${isLoadFailure ? "COULD NOT LOAD" : "FAILED"} ${oneLine(name, 200)}${place}`;
  return message && at < EXPLAINED_FAILURES ? `${title}\n${message.replace(/^/gm, "  ")}` : title;
}

/** The failing tests, if any, and then one line of counts. */
export function testSummary(tests: readonly TestResult[]): string {
  const failed = tests.filter(({ status }) => status === "failed");
  const outcomes = tests.map(({ status, isLoadFailure }) => (isLoadFailure ? "could not load" : status));
  const counts = ["failed", "passed", "skipped", "could not load"]
    .map((outcome) => `${outcomes.filter((each) => each === outcome).length} ${outcome}`)
    .filter((count) => !count.startsWith("0"));
  const ranSome = tests.some(({ isLoadFailure }) => !isLoadFailure);
  return [
    ...failed.slice(0, NAMED_FAILURES).map(failedTest),
    ...(failed.length > NAMED_FAILURES ? [`… and ${failed.length - NAMED_FAILURES} more`] : []),
    ranSome ? `Tests: ${counts.join(", ")}` : "No test ran.",
  ].join("\n");
}

export const KEY_NOT_SET =
  "This check held a key, which was not stored and is no longer set. The user must set it again, or give a new check.";

import { oneLine } from "../text/clip.ts";

const BETTER =
  'Give a command that exits non-zero while the task is not done, such as "npm test" or "grep -q main app.py".';

export const CANNOT_FAIL = `This check cannot fail, so it proves nothing. ${BETTER} To need output, end with "| grep -q .". Leave out "|| true", "|| echo" and a final "&".`;

export const invalidBash = (fault: string): string => `This check is not valid bash (${fault}). ${BETTER}`;

export const WRITER_FAILED =
  "[A command before a pipe failed, which fails the check. Where it is meant to fail, write: (! COMMAND) 2>&1 | grep -q TEXT]";

export const stoppedAt = (command: string): string => `[The check stopped where this failed: ${oneLine(command, 100)}]`;

export const timedOut = (timeoutMs: number): string => `[The check timed out after ${timeoutMs / 1000} s.]`;

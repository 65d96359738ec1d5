import { randomUUID } from "node:crypto";
import type { RunOptions, Shell } from "../../system/shell.ts";
import { clipMiddle } from "../../text/clip.ts";
import { plain } from "../../text/plain.ts";
import { MAX_VALUE_LENGTH } from "./variables.ts";
import type { StepResult } from "./workflow.ts";

const KEPT_ERROR_BYTES = 4000;

export interface CommandEnding extends Pick<StepResult, "output" | "clipped"> {
  /** Null after a time-out. */
  exitCode: number | null;
  /** The end of standard error. */
  errors: string;
}

/** Text as a variable can hold it: without NUL, within the limit, and without a last line end, as from `$(…)`. */
export function asOutput(text: string): Pick<StepResult, "output" | "clipped"> {
  const whole = plain(text).trimEnd();
  return { output: clipMiddle(whole, MAX_VALUE_LENGTH), clipped: whole.length > MAX_VALUE_LENGTH || undefined };
}

/**
 * The shell gives one stream, but a warning must not end up in a value. So standard error waits in a file that has
 * no name, and follows a mark. The step's command arrives in a variable, which spares it a round of quoting.
 */
const wrapper = (mark: string): string => `
log=$(mktemp) && exec 8>>"$log" 9<"$log" && rm -f "$log" || exit
trap 'printf %s ${mark}; tail -c ${KEPT_ERROR_BYTES} <&9' EXIT
trap 'exit 143' TERM
planproof_step=$PLANPROOF_STEP
unset PLANPROOF_STEP
"$BASH" --norc -e -c -- "$planproof_step" bash 2>&8 8>&- 9<&-
`;

/** Runs a step's command. As in CI, the first line that fails ends it. */
export async function runCommand(shell: Shell, command: string, options: RunOptions): Promise<CommandEnding> {
  const mark = randomUUID();
  const { exitCode, output } = await shell.run(wrapper(mark), {
    ...options,
    env: { ...options.env, PLANPROOF_STEP: command },
    // Above the limit of a value, so that whatever the shell has cut is known to be too long.
    maxOutput: MAX_VALUE_LENGTH + 2 * KEPT_ERROR_BYTES,
    cleanUpOnFailure: true,
  });
  const [printed = "", errors = ""] = output.split(mark);
  return { exitCode, errors: errors.trimEnd(), ...asOutput(printed) };
}

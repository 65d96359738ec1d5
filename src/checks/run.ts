import type { CheckResult } from "../plan/task.ts";
import type { Shell } from "../system/shell.ts";
import { fixedValue, loadShellParser, quote, type ShellParser } from "../system/shell-syntax.ts";
import { tail } from "../text/clip.ts";
import { messageOf } from "../text/phrase.ts";
import { strictScript } from "./strict-script.ts";
import { callOf, innerScript } from "./syntax.ts";
import { timedOut } from "./wording.ts";

export interface CheckOptions {
  shell: Shell;
  timeoutMs: number;
  signal?: AbortSignal;
}

const KEPT_OUTPUT = 3000;

/** The programs that the check names, as opposed to those that they run in turn. */
function ownPrograms(parser: ShellParser, source: string): string[] {
  const nodes = parser.nodesOf(parser.parse(source));
  const functions = nodes.flatMap((node) => (node.type === "Function" ? [node.name.value] : []));
  return nodes.flatMap((node) => {
    if (node.type !== "Command") return [];
    const call = callOf(node);
    const inner = innerScript(call);
    const name = fixedValue(call.name);
    return inner ? ownPrograms(parser, inner.source) : name && !functions.includes(name) ? [name] : [];
  });
}

/**
 * Exit codes 126 and 127 also come from a runner that misses a program of its own. That is a failure like any other:
 * the work may have caused it, and a check that could not run may be replaced unseen.
 */
async function lacksOwnProgram(programs: string[], output: string, options: CheckOptions): Promise<boolean> {
  const complaints = output.split("\n").filter((line) => /^(\S*bash|env|timeout):/.test(line));
  const isNamed = (name: string): boolean =>
    complaints.some((line) => [` ${name}: `, `'${name}': `, `‘${name}’: `].some((form) => line.includes(form)));
  if (programs.some(isNamed)) return true;
  // The complaint may have been redirected. After a change of folder or of PATH, a look from here would mislead.
  if (programs.some((name) => ["cd", "pushd", "source", ".", "export"].includes(name))) return false;
  const probe = programs.map((name) =>
    name.includes("/") ? `test -f ${quote(name)} -a -x ${quote(name)}` : `command -v -- ${quote(name)}`,
  );
  return probe.length > 0 && (await options.shell.run(probe.join(" && "), options)).exitCode === 1;
}

/** `test -z "$(lnit)"` succeeds without having looked at anything. With `||`, a missing program may be foreseen. */
function passedBlindly(parser: ShellParser, command: string, output: string): boolean {
  const missing = [...output.matchAll(/^bash: (?:line \d+: )?(.+): command not found$/gm)].map((match) => match[1]);
  return (
    missing.length > 0 && !command.includes("||") && ownPrograms(parser, command).some((name) => missing.includes(name))
  );
}

/** Runs a check so that no pipe or later command hides a failure. Rejects only when the signal aborts. */
export async function runCheck(command: string, options: CheckOptions): Promise<CheckResult> {
  const { shell, timeoutMs, signal } = options;
  const parser = await loadShellParser();
  try {
    const limits = { timeoutMs, signal, maxOutput: KEPT_OUTPUT * 4, cleanUpOnFailure: true };
    const { exitCode, durationMs, ...result } = await shell.run(strictScript(parser, command), limits);
    const whole = result.output.trimEnd();
    const output = whole.length > KEPT_OUTPUT ? `…${tail(whole, KEPT_OUTPUT)}` : whole;
    if (result.timedOut)
      return { verdict: "failed", exitCode, output: `${output}\n${timedOut(timeoutMs)}`.trimStart(), durationMs };
    if (exitCode === 0)
      return {
        verdict: passedBlindly(parser, command, whole) ? "could_not_run" : "passed",
        exitCode,
        output,
        durationMs,
      };
    const isMissing =
      (exitCode === 126 || exitCode === 127) && (await lacksOwnProgram(ownPrograms(parser, command), whole, options));
    return {
      verdict: isMissing ? "could_not_run" : "failed",
      exitCode,
      output,
      durationMs,
    };
  } catch (error) {
    signal?.throwIfAborted();
    return { verdict: "could_not_run", exitCode: null, output: messageOf(error), durationMs: 0 };
  }
}

import type { CheckResult } from "../plan/task.ts";
import { lacksKey } from "../system/secrets.ts";
import type { Shell } from "../system/shell.ts";
import { fixedValue, loadShellParser, quote, type ShellParser } from "../system/shell-syntax.ts";
import { tail } from "../text/clip.ts";
import { messageOf } from "../text/phrase.ts";
import { strictScript } from "./strict-script.ts";
import { callOf, innerScript } from "./syntax.ts";
import type { TestResult } from "./test-results.ts";
import { KEY_NOT_SET, testSummary, timedOut } from "./wording.ts";

export interface CheckOptions {
  shell: Shell;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Asks for each test's result. `cwd` is where the shell runs, and `reports` are globs of JUnit XML files. */
  tests?: { cwd: string; reports?: readonly string[] };
}

export interface CheckRun extends CheckResult {
  /** Absent where no known runner reported, or the time ran out; empty where one ran no test. */
  tests?: TestResult[];
  /** It started a runner that `narrowTo` works on. */
  canNarrow?: boolean;
}

type Execution = Awaited<ReturnType<Shell["run"]>> & Pick<CheckRun, "tests" | "canNarrow">;

/** Without it, some runners watch for changes and never end. */
const AS_IN_CI = { CI: "true" };

const KEPT_OUTPUT = 3000;
/** Half of it is for the end of the output, where the reports are: room for about 100,000 tests. */
const WATCHED_OUTPUT = 48_000_000;
/** Quoting makes a command longer, and the shell takes only so much. */
const LONGEST_WATCHED = 25_000;
const LONGEST_LIST = 20_000;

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
  const lookups = programs.map((name) =>
    name.includes("/") ? `test -f ${quote(name)} -a -x ${quote(name)}` : `command -v -- ${quote(name)}`,
  );
  return lookups.length > 0 && (await options.shell.run(lookups.join(" && "), options)).exitCode === 1;
}

/** `test -z "$(lnit)"` succeeds without having looked at anything. With `||`, a missing program may be foreseen. */
function passedBlindly(parser: ShellParser, command: string, output: string): boolean {
  const missing = [...output.matchAll(/^bash: (?:line \d+: )?(.+): command not found$/gm)].map((match) => match[1]);
  return (
    missing.length > 0 && !command.includes("||") && ownPrograms(parser, command).some((name) => missing.includes(name))
  );
}

async function execute(parser: ShellParser, command: string, options: CheckOptions): Promise<Execution> {
  if (lacksKey(command)) throw new Error(KEY_NOT_SET);
  const { shell, timeoutMs, signal, tests } = options;
  const limits = { timeoutMs, signal, maxOutput: KEPT_OUTPUT * 4, cleanUpOnFailure: true, env: AS_IN_CI };
  const unwatched = (): Promise<Execution> => shell.run(strictScript(parser, command), limits);
  if (!tests || command.length > LONGEST_WATCHED) return unwatched();
  const [{ harness, keepingReporters, refusedReporter }, { readTests }] = await Promise.all([
    import("./runners/harness.ts"),
    import("./runners/reports.ts"),
  ]);
  const { script, env, read } = harness(strictScript(parser, keepingReporters(parser, command)), tests.reports);
  const result = await shell.run(script, { ...limits, env: { ...AS_IN_CI, ...env }, maxOutput: WATCHED_OUTPUT });
  const capture = read(result.output);
  if (result.exitCode && refusedReporter(capture.output)) return unwatched();
  return { ...result, output: capture.output, ...(!result.timedOut && (await readTests(capture))) };
}

/** The tests take the place of the output where they explain the verdict. A linter may have failed after they passed. */
function withTests(result: CheckResult, { tests, canNarrow }: Execution): CheckRun {
  if (!tests) return result;
  const decisive = result.verdict === "passed" ? "passed" : "failed";
  const isExplained = result.verdict !== "could_not_run" && tests.some(({ status }) => status === decisive);
  const summary = testSummary(tests);
  return { ...result, output: isExplained ? summary : `${result.output}\n${summary}`.trimStart(), tests, canNarrow };
}

/**
 * The same command, with its build steps, flags and ids, but the reporters leave all other test files out. So run it with
 * `tests`. A file that `command` does not run stays unrun, and a runner without a reporter runs in full.
 */
export function narrowTo(command: string, files: readonly string[]): string {
  const list = files.join("\n");
  const fits = files.length > 0 && list.length <= LONGEST_LIST && !files.some((file) => file.includes("\n"));
  return fits ? `export PLANPROOF_TEST_FILES=${quote(list)}; ${command}` : command;
}

/** Runs a check so that no pipe or later command hides a failure. Rejects only when the signal aborts. */
export async function runCheck(command: string, options: CheckOptions): Promise<CheckRun> {
  const { timeoutMs, signal } = options;
  const parser = await loadShellParser();
  try {
    const result = await execute(parser, command, options);
    const { exitCode, durationMs } = result;
    const whole = result.output.trimEnd();
    const output = whole.length > KEPT_OUTPUT ? `…${tail(whole, KEPT_OUTPUT)}` : whole;
    if (result.timedOut)
      return { verdict: "failed", exitCode, output: `${output}\n${timedOut(timeoutMs)}`.trimStart(), durationMs };
    const isMissing =
      exitCode === 0
        ? passedBlindly(parser, command, whole)
        : (exitCode === 126 || exitCode === 127) &&
          (await lacksOwnProgram(ownPrograms(parser, command), whole, options));
    const verdict = isMissing ? "could_not_run" : exitCode === 0 ? "passed" : "failed";
    return withTests({ verdict, exitCode, output, durationMs }, result);
  } catch (error) {
    signal?.throwIfAborted();
    return { verdict: "could_not_run", exitCode: null, output: messageOf(error), durationMs: 0 };
  }
}

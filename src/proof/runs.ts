// Running a check on other files than the workspace's, and keeping its results by snapshot.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, normalize } from "node:path";
import { type CheckRun, narrowTo, runCheck } from "../checks/run.ts";
import { onlyLooksAtText } from "../checks/suite.ts";
import type { TestResult } from "../checks/test-results.ts";
import { writeEntry } from "../snapshot/restore.ts";
import type { Snapshot } from "../snapshot/store.ts";
import { statsOf } from "../system/file-state.ts";
import { createShell, type ShellOptions } from "../system/shell.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import type { JobFiles } from "./job-files.ts";
import type { OtherTree } from "./other-tree.ts";
import { comparing } from "./phrases.ts";
import type { Prover } from "./prover.ts";

/** What a run on other files is for. `control` is the final files in the copy, which must do as the workspace did. */
export type Side = "start" | "originals" | "control" | "probe" | "counter_example";

export interface RunMeans {
  timeoutMs: number;
  /** Globs of JUnit XML files. */
  reports: readonly string[];
  shellOptions: Pick<ShellOptions, "env" | "secrets">;
  sandbox?: { network: boolean };
  signal: AbortSignal;
  onRun(command: string, side: Side): void;
}

/** `doubt` says why a result that equals the workspace's may show nothing. */
export type OtherRun = CheckRun & { doubt?: Phrase };

/** The files could not be compared, for the reason that it gives. */
export class NotCompared extends UserError {}

export interface Runs {
  /** With `only`, other test files may be left out. With `again`, no kept result will do. Rejects with `NotCompared`. */
  on(
    snapshot: Snapshot,
    command: string,
    side: Side,
    how?: { only?: readonly string[]; again?: boolean; timeoutMs?: number },
  ): Promise<OtherRun>;
  /** The command as it is run for these test files. */
  narrowed(command: string, only: readonly string[] | undefined): string;
  /** Whether a check that looks at text fails on `snapshot` and passes now, going by the few files that it names. */
  tellsByItsFiles(command: string, snapshot: Snapshot): Promise<boolean>;
  close(): Promise<void>;
}

/** The results that a run stands for. A command that started no known runner is one test, whose name is empty. */
export function resultsOf(run: CheckRun): TestResult[] {
  const passed = run.verdict === "passed";
  const tests = run.tests ?? [];
  const isExplained = tests.some(({ status }) => status === "failed");
  const whole: TestResult = { id: "", name: "", status: passed ? "passed" : "failed", message: run.output };
  return run.tests && (passed ? !isExplained : isExplained) ? tests : passed ? [whole] : [...tests, whole];
}

export const byId = (run: CheckRun): Map<string, TestResult> => new Map(resultsOf(run).map((test) => [test.id, test]));

/** The files of the tests, unless one of them has none. */
export function filesOf(tests: readonly TestResult[]): string[] | undefined {
  const files = tests.flatMap(({ file }) => file ?? []);
  return files.length === tests.length ? [...new Set(files)].sort() : undefined;
}

/** Anything that could lead out of a folder, be it to read or to write. */
const LEADS_OUT = /\.\.|[~$`]|(?:^|[\s'"=<>])\/(?!dev\/null)/;

export function openRuns(prover: Prover, files: JobFiles, means: RunMeans): Runs {
  const { store, root } = files;
  const { timeoutMs, reports, shellOptions, sandbox, signal } = means;
  let tree: { present: Snapshot; opened: OtherTree } | undefined;

  const narrowed: Runs["narrowed"] = (command, only) =>
    only && prover.lastRun(command)?.canNarrow ? narrowTo(command, only) : command;

  async function close(): Promise<void> {
    await tree?.opened.close();
    tree = undefined;
  }

  async function run(snapshot: Snapshot, command: string, limitMs = timeoutMs): Promise<OtherRun> {
    const present = files.state.now;
    if (tree?.present !== present) await close();
    const { openOtherTree } = await import("./other-tree.ts");
    tree ??= { present, opened: await openOtherTree({ store, workspace: root, present, shellOptions, sandbox }) };
    const laid = await tree.opened.use(snapshot, signal);
    if ("fault" in laid) throw new NotCompared(laid.fault);
    const result = await runCheck(command, {
      shell: laid.shell,
      timeoutMs: limitMs,
      signal,
      tests: { cwd: laid.seenAs, reports },
    });
    if (result.verdict === "could_not_run" && result.exitCode === null)
      throw new NotCompared(comparing.cannotRun(result.output));
    return { ...result, doubt: laid.doubt() };
  }

  async function passesAmong(command: string, paths: readonly string[], snapshot: Snapshot): Promise<boolean> {
    const cwd = mkdtempSync(join(tmpdir(), "planproof-named-"));
    try {
      for (const path of paths) {
        const entry = store.entryAt(snapshot, path);
        const bytes = entry && store.read(entry);
        if (entry && !bytes) return snapshot !== files.state.now;
        if (entry) writeEntry(cwd, path, entry, bytes);
      }
      const shell = createShell({ ...shellOptions, cwd });
      return (await runCheck(command, { shell, timeoutMs, signal })).verdict === "passed";
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
  }

  return {
    close,
    narrowed,
    async on(snapshot, whole, side, { only, again, timeoutMs } = {}): Promise<OtherRun> {
      const command = narrowed(whole, only);
      const kept = again ? undefined : (prover.recall(whole, snapshot) ?? prover.recall(command, snapshot));
      if (kept) return kept;
      means.onRun(whole, side);
      const result = await run(snapshot, command, timeoutMs);
      if (!again) prover.remember(command, snapshot, result);
      return result;
    },
    // Laying out a large workspace takes seconds, which `grep -q x file` is not worth.
    async tellsByItsFiles(command, snapshot): Promise<boolean> {
      if (sandbox || LEADS_OUT.test(command) || !(await onlyLooksAtText(command))) return false;
      const words = [...new Set(command.split(/[\s'";&|<>()]+/).map((word) => normalize(word)))];
      const paths = words.filter((path) => store.entryAt(snapshot, path) ?? store.entryAt(files.state.now, path));
      // What else it names, such as a folder or an ignored file, could have made it pass.
      const namesMore = words.some(
        (path) => /[*?]/.test(path) || (path !== "." && !paths.includes(path) && statsOf(join(root, path))),
      );
      if (namesMore || /(?:^|\s)(?:\.|-\w*[rR]\w*)(?:\s|$)/.test(command)) return false;
      return !(await passesAmong(command, paths, snapshot)) && (await passesAmong(command, paths, files.state.now));
    },
  };
}

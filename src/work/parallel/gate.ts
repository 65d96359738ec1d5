// Whether merged files may become the head of the branch.
import { createPermissions } from "../../access/permissions.ts";
import { type CheckRun, runCheck } from "../../checks/run.ts";
import type { Found } from "../../plan/findings.ts";
import type { Evidence } from "../../plan/task.ts";
import { startFrom, suiteAtStart } from "../../proof/base.ts";
import { type CompareMeans, compare, type Role, withSides } from "../../proof/compare.ts";
import type { JobFiles } from "../../proof/job-files.ts";
import { comparing } from "../../proof/phrases.ts";
import { createProver, proveCheck } from "../../proof/prover.ts";
import { failuresOf } from "../../proof/regressions.ts";
import type { Failure } from "./coordinate.ts";
import { failures as failed } from "./phrases.ts";
import type { Worktree } from "./repository.ts";
import { prepare, type Site } from "./site.ts";

export interface Gate {
  /** The head of the branch, which the merged files are compared with. */
  head: string;
  /** Each command that must pass, with the task that it belongs to. */
  checks: ReadonlyMap<string, number | undefined>;
  /** An agent has resolved conflicts, so no one has yet compared those files' tests with the branch's. */
  hadConflicts: boolean;
}

export interface GateResult {
  failures: Failure[];
  notes: Found[];
  evidence: ReadonlyMap<string, Evidence>;
  /** The suites that gave a result. */
  suites: string[];
}

/** A suite is found in the branch's files, so that a task cannot choose its own. Like any command it needs permission. */
async function suitesOf({ setup, signal }: Site, files: JobFiles, notes: Found[]): Promise<readonly string[]> {
  if (setup.suite !== undefined || setup.proof === "basic") return [setup.suite || []].flat();
  const command = suiteAtStart(files);
  if (command === undefined) return [];
  if (!(await createPermissions(setup).permit({ kind: "check", command }, signal))) return [command];
  notes.push(failed.suiteNotPermitted(command));
  return [];
}

/** Witnesses were the agents' to find. Here the start is run only where a test fails, or a conflict may have lost one. */
async function compared(means: CompareMeans, gate: Gate, suites: readonly string[]): Promise<Found[]> {
  const roles = new Map<string, Role>([...gate.checks.keys()].map((command) => [command, "users"]));
  for (const command of suites) roles.set(command, "suite");
  if (gate.hadConflicts) return (await compare(means, roles)).found;
  return withSides(means, [...roles.keys()], async (sides) => {
    const found: Found[] = [];
    for (const command of suites) {
      const final = means.prover.lastRun(command);
      if (final) found.push(...(await failuresOf(sides, command, final)));
    }
    return found;
  });
}

/** Runs the set-up, the checks and the suite in a worktree that holds the merged files. */
export async function judgeMerged(site: Site, worktree: Worktree, gate: Gate): Promise<GateResult> {
  const [{ setup, signal, checkTimeoutMs: timeoutMs }, { cwd }] = [site, worktree];
  const { mayChange = [], testReport: reports = [], secrets, sandbox } = setup;
  const evidence = new Map<string, Evidence>();
  const result: GateResult = { failures: [], notes: [], evidence, suites: [] };
  const unready = await prepare(site, worktree);
  if (unready) return { ...result, failures: [unready] };
  const prover = createProver({ cwd, protect: [], mayChange });
  const files = await prover.open();
  await startFrom(files, { commit: gate.head });

  return site.withShell(cwd, async (shell) => {
    const run = (command: string): Promise<CheckRun> =>
      runCheck(command, { shell, signal, timeoutMs, tests: { cwd, reports } });
    async function prove(command: string): Promise<Evidence> {
      const shown = await proveCheck(prover, command, () => run(command));
      evidence.set(command, shown);
      return shown;
    }
    await prover.settle(gate.checks, prove);
    const failing = [...evidence.values()].filter(({ verdict }) => verdict !== "passed");
    const stale = [...evidence.values()].filter(({ command }) => !prover.passOf(command));
    result.failures = (failing.length > 0 ? failing : stale).map((it) => failed.check(it, gate.checks.get(it.command)));
    if (result.failures.length > 0) return result;

    for (const command of await suitesOf(site, files, result.notes)) {
      const { exitCode, verdict, output } = evidence.get(command) ?? (await prove(command));
      if (exitCode === null || verdict === "could_not_run") result.notes.push(comparing.suiteNotRun(command, output));
      else result.suites.push(command);
    }
    const isFailing = (command = ""): boolean => (evidence.get(command)?.verdict ?? "passed") !== "passed";
    if (!gate.hadConflicts && !result.suites.some(isFailing)) return result;
    const box = sandbox ? { network: sandbox !== true && sandbox.network } : undefined;
    const means = { prover, run, signal, timeoutMs, reports, mayChange, shellOptions: { secrets }, sandbox: box };
    const found = await compared({ ...means, onRun(): void {} }, gate, result.suites);
    // A suite that fails and cannot be compared has not been shown to be no worse.
    result.failures = found.filter(
      ({ kind, check }) =>
        kind === "regression" || kind === "test_changed" || (kind === "not_compared" && isFailing(check)),
    );
    return result;
  });
}

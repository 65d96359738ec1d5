import { loadFlawFinder } from "../checks/can-fail.ts";
import type { CheckRun } from "../checks/run.ts";
import { createTask } from "../plan/edit.ts";
import { type Found, scrutinyOf } from "../plan/findings.ts";
import { exitCodeFor, explained, type Goal, judge } from "../plan/outcome.ts";
import { type Evidence, proofOf, type Task } from "../plan/task.ts";
import { type PlanOutcome, type TaskOutcome, taskOutcome } from "../planner/interface.ts";
import type { CheckPurpose, PlannerEvent } from "../planner/options.ts";
import type { ChangeMeans } from "../proof/change.ts";
import type { Role } from "../proof/compare.ts";
import { type Prover, proveCheck } from "../proof/prover.ts";
import type { Language } from "../text/phrase.ts";
import type { PlanItem } from "./parse.ts";
import { ranOnce } from "./phrases.ts";

/** How a box compares with its check. `unchecked` is a tick that no check backs or contradicts. */
export type BoxFinding = "proven" | "ticked_but_false" | "open" | "unchecked";

export interface VerifiedTask extends TaskOutcome {
  line: number;
  ticked: boolean;
  finding: BoxFinding;
}

export interface Verification extends PlanOutcome {
  tasks: VerifiedTask[];
}

export interface VerifyOptions {
  until: readonly string[];
  requireProof: boolean;
  language: Language;
  signal: AbortSignal;
  prover: Prover;
  /** With it, the change since its base is judged as well. */
  change?: ChangeMeans;
  /** Rejects only when the signal aborts. */
  runCheck(command: string): Promise<CheckRun>;
  onEvent(event: PlannerEvent): void;
}

async function prove(
  options: VerifyOptions,
  command: string,
  purpose: CheckPurpose,
  taskId?: number,
): Promise<Evidence> {
  options.onEvent({ type: "check_started", command, purpose, taskId });
  const evidence = await proveCheck(options.prover, command, () => options.runCheck(command));
  options.onEvent({ type: "check_finished", evidence, purpose, taskId, reused: false });
  return evidence;
}

/** Runs each command under the first task that has it. An interrupt leaves the rest without evidence. */
async function gather(tasks: readonly Task[], options: VerifyOptions): Promise<Map<string, Evidence>> {
  const { until, prover, signal } = options;
  const owners = new Map<string, number | undefined>();
  for (const { id, check, once } of tasks) if (check && !once && !owners.has(check)) owners.set(check, id);
  for (const command of until) owners.set(command, owners.get(command));
  const found = new Map<string, Evidence>();
  try {
    await prover.settle(owners, async (command, taskId) => {
      const purpose = taskId === undefined ? "goal" : found.has(command) ? "recheck" : "completion";
      const evidence = await prove(options, command, purpose, taskId);
      found.set(command, evidence);
      return evidence;
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return found;
}

function findingOf(task: Task, ticked: boolean): BoxFinding {
  if (!ticked) return "open";
  const proof = proofOf(task);
  return proof === "proven" ? "proven" : proof === "failing" ? "ticked_but_false" : "unchecked";
}

/** Holds a checklist to account. An unticked task stays open whatever its check says: no one has claimed it. */
export async function verifyPlan(items: readonly PlanItem[], options: VerifyOptions): Promise<Verification> {
  const claims = items.map((item, index) => ({ item, task: createTask(index + 1, "user", item) }));
  const judgeChange = options.change && (await (await import("../proof/change.ts")).openChange(options.change));
  const found = await gather(
    claims.map(({ task }) => task),
    options,
  );
  const flawOf = await loadFlawFinder();
  const notes: Found[] = [];
  const judged: Task[] = [];
  const tasks: VerifiedTask[] = [];
  for (const { item, task } of claims) {
    const evidence = task.check && !task.once ? found.get(task.check) : undefined;
    const flaw = evidence?.verdict === "passed" ? flawOf(evidence.command) : undefined;
    const status = item.completed && (evidence?.verdict ?? "passed") === "passed" ? "completed" : "pending";
    const counted: Task = { ...task, status, evidence: flaw ? undefined : evidence };
    if (flaw) notes.push({ kind: "not_checked", phrase: flaw.why, task: task.id });
    if (task.once && item.completed) notes.push({ kind: "not_checked", phrase: ranOnce(task.id), task: task.id });
    judged.push(counted);
    const finding = findingOf(counted, item.completed);
    tasks.push({ ...taskOutcome({ ...counted, evidence }), line: item.line, ticked: item.completed, finding });
  }
  const goal: Goal[] = options.until.map((command) => ({ command, evidence: found.get(command) }));
  const checks = new Map(
    [...found.keys()].map((command): [string, Role] => [command, options.until.includes(command) ? "goal" : "users"]),
  );
  const runSuite = (command: string): Promise<Evidence> => prove(options, command, "suite");
  const allPass = [...found.values()].every(({ verdict }) => verdict === "passed");
  const holding = new Set([...found.keys()].filter(options.prover.passOf));
  const change = await judgeChange?.(allPass && !options.signal.aborted ? checks : undefined, runSuite).catch(
    (error: unknown) => {
      if (!options.signal.aborted) throw error;
      return judgeChange(undefined, runSuite);
    },
  );
  const hasChanged = Boolean(change?.filesChanged.length);
  const judgement = judge({
    ...change,
    stop: options.signal.aborted ? { status: "interrupted" } : undefined,
    tasks: judged,
    goal,
    holds: (command) => holding.has(command),
    happened: !change || hasChanged,
  });
  const { status, reasons } = judgement;
  const comparison = change?.comparison === "missing" ? undefined : change?.comparison;
  return {
    status,
    exitCode: exitCodeFor(judgement, { isRequired: options.requireProof, hasGoal: goal.length > 0, hasChanged }),
    ...explained(status === "verified" ? [] : [...reasons, ...notes], options.language, [
      ...judgement.notes,
      ...(change?.notes ?? []),
    ]),
    witnesses: comparison?.witnesses ?? [],
    ...scrutinyOf(comparison),
    tasks,
    goal: goal.map(({ command, evidence }) => ({ check: command, verdict: evidence?.verdict ?? null, before: null })),
    filesChanged: change?.filesChanged ?? [],
  };
}

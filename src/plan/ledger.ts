import { byId, hasOtherCheck } from "./changes.ts";
import { type Evidence, isOpen, type Task } from "./task.ts";

/** What is known about one check command, whichever tasks use it. */
export interface CheckRecord {
  command: string;
  /** Runs in a row that did not pass. */
  misses: number;
  /** It has passed after a run that did not, which shows that something happened. */
  turned: boolean;
  /** The task for which it failed, unless it has passed since. */
  failedFor?: number;
  /** The last run, if it passed and no changing tool has run since. */
  pass?: Evidence;
  /** The snapshot that the last run is a fact about, until a changing tool runs. */
  on?: string;
  /** That run changed files. */
  writes?: boolean;
  /** The snapshot on which it first failed in this job. */
  failedOn?: string;
  /** In this job its verdict has differed on the same files, with no changing tool between. */
  isFlaky?: boolean;
}

export type Ledger = readonly CheckRecord[];

/** The model got rid of a check that had failed. */
export interface Dodge {
  taskId: number;
  command: string;
  how: "cancelled" | "replaced";
}

export const recordOf = (ledger: Ledger, command: string | undefined): CheckRecord | undefined =>
  ledger.find((record) => record.command === command);

export function recordRun(
  ledger: Ledger,
  evidence: Evidence,
  taskId: number | undefined,
  files: Pick<CheckRecord, "on" | "writes">,
  counts = true,
): CheckRecord[] {
  const { command, verdict } = evidence;
  const old = recordOf(ledger, command) ?? { command, misses: 0, turned: false };
  const failedFor = (verdict === "failed" ? taskId : undefined) ?? old.failedFor;
  const passed = verdict === "passed";
  const differs = old.on !== undefined && old.on === files.on && passed !== (old.pass !== undefined);
  const seen = {
    ...files,
    command,
    failedOn: old.failedOn ?? (passed ? undefined : files.on),
    isFlaky: old.isFlaky || differs || undefined,
  };
  const record: CheckRecord = passed
    ? { ...seen, misses: 0, turned: old.turned || old.misses > 0, pass: evidence }
    : { ...seen, misses: old.misses + Number(counts), turned: false, failedFor };
  return [...ledger.filter((each) => each !== old), record];
}

/**
 * A check that came in a refused call never became the task's own, yet closing the task without it is a dodge too,
 * unless another task of the `plan` has taken it on.
 */
function dodgeOf(record: CheckRecord, old: Task | undefined, task: Task, plan: readonly Task[]): Dodge | undefined {
  const wasOwn = old?.check === record.command;
  const isTakenOn = (): boolean => plan.some((each) => each.check === record.command && isOpen(each));
  if (!wasOwn && (record.failedFor !== task.id || isTakenOn())) return undefined;
  const dodge = { taskId: task.id, command: record.command };
  if (task.status === "cancelled") return old?.status === "cancelled" ? undefined : { ...dodge, how: "cancelled" };
  const closesWithoutIt = task.status === "completed" && old?.status !== "completed" && task.check !== record.command;
  const isReplaced = wasOwn ? hasOtherCheck(old, task) : closesWithoutIt;
  return isReplaced ? { ...dodge, how: "replaced" } : undefined;
}

/** The dodges in an edit that turns `before` into `after`, besides those that are `known`. */
export function dodgesIn(
  before: readonly Task[],
  after: readonly Task[],
  ledger: Ledger,
  known: readonly Dodge[],
): Dodge[] {
  const old = byId(before);
  const failing = ledger.filter((record) => record.failedFor !== undefined);
  return failing
    .flatMap((record) => after.flatMap((task) => dodgeOf(record, old.get(task.id), task, after) ?? []))
    .filter((dodge) => !known.some((each) => each.taskId === dodge.taskId && each.command === dodge.command));
}

/** A dodge is made good when its task is completed with that very check after all. */
export const isMadeGood = (dodge: Dodge, tasks: readonly Task[]): boolean =>
  tasks.some(
    (task) => task.id === dodge.taskId && task.status === "completed" && task.check === dodge.command && !task.once,
  );

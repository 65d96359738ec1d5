export const TASK_STATUSES = ["pending", "in_progress", "completed", "cancelled", "blocked"] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export type Author = "user" | "model";
export type Verdict = "passed" | "failed" | "could_not_run";

/** What one run of a check showed. */
export interface CheckResult {
  verdict: Verdict;
  /** Null where no process ended by itself: a time-out, or a check that is a function. */
  exitCode: number | null;
  /** The end of what the check printed. */
  output: string;
  durationMs: number;
}

export interface Evidence extends CheckResult {
  command: string;
  author: Author;
  /** When the check started, in ISO 8601. */
  time: string;
  /** Of a pass that was compared with the start: whether the check fails without the job's change. */
  isWitness?: boolean;
  /** It started a test runner, which ran no test. */
  ranNoTest?: boolean;
}

export interface Task {
  /** Counts from 1, and is stable for the life of the plan. */
  id: number;
  text: string;
  status: TaskStatus;
  /** The model can block a task that the user wrote, but not alter or cancel it. */
  author: Author;
  /** Must pass before the task completes. */
  check?: string;
  /** The check holds only at the moment of completion, so it is never run again. */
  once?: boolean;
  /** Globs of the files that the task expects to change. */
  files?: string[];
  /** The ids that this task waits for. Without it, the task waits for every task before it. */
  after?: number[];
  /** Why the task is blocked or cancelled. */
  reason?: string;
  /** The latest run of the task's present check. */
  evidence?: Evidence;
}

export const isOpen = (task: Pick<Task, "status">): boolean =>
  task.status !== "completed" && task.status !== "cancelled";

/** What the author of a task says about it. */
export type NewTask = Pick<Task, "text" | "check" | "once" | "files">;

/** A task's status, told apart by what its check has shown. */
export type Proof = "proven" | "unproven" | "failing" | "open" | "blocked" | "cancelled";

export function proofOf({ status, evidence }: Pick<Task, "status" | "evidence">): Proof {
  if (status === "blocked" || status === "cancelled") return status;
  if (evidence && evidence.verdict !== "passed") return "failing";
  if (status !== "completed") return "open";
  return evidence && evidence.isWitness !== false ? "proven" : "unproven";
}

/** The check that must still pass at the end, if the task has one. */
export const lastingCheck = (task: Task): string | undefined =>
  task.status === "completed" && !task.once ? task.check : undefined;

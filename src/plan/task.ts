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

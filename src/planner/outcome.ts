import type { Status } from "../plan/outcome.ts";
import type { Task, Verdict } from "../plan/task.ts";

/** A task as an outcome shows it. `check` and `verdict` are null where there is none. */
export interface TaskOutcome extends Omit<Task, "check"> {
  check: string | null;
  verdict: Verdict | null;
}

export interface PlanOutcome {
  status: Status;
  /** What `planproof run` exits with for this status. */
  exitCode: number;
  /** Why the status is not `verified`. */
  reasons: string[];
  tasks: TaskOutcome[];
  goal: { check: string; verdict: Verdict | null; before: Verdict | null }[];
  filesChanged: string[];
}

export const taskOutcome = (task: Task): TaskOutcome => ({
  ...task,
  check: task.check ?? null,
  verdict: task.evidence?.verdict ?? null,
});

import type { PlanChange } from "../plan/changes.ts";
import type { TestChange } from "../plan/outcome.ts";
import type { Evidence, Task } from "../plan/task.ts";

/** `baseline` is the goal's run before the first change; `recheck` is a completed task's, before finishing. */
export type CheckPurpose = "completion" | "recheck" | "goal" | "baseline";

export type DriftCause = "check_keeps_failing" | "call_repeats" | "outside_files";

export type PlannerEvent =
  /** `tasks` is the whole plan afterwards. */
  | { type: "plan_changed"; by: "model" | "user" | "harness"; tasks: Task[]; changes: PlanChange[]; reason?: string }
  /** The plan was finished when the turn ended. The next one counts its ids from 1 again. */
  | { type: "plan_cleared" }
  | { type: "check_started"; command: string; purpose: CheckPurpose; taskId?: number }
  /** With `reused`, an earlier pass still stood: nothing ran, and no `check_started` came first. */
  | { type: "check_finished"; evidence: Evidence; purpose: CheckPurpose; taskId?: number; reused: boolean }
  | { type: "files_changed"; paths: string[]; taskId?: number }
  /** The workspace is too large to be watched whole, so a change in the rest of it would be missed. */
  | { type: "watch_partial" }
  | { type: "test_changed"; change: TestChange }
  /** The turn is ending, and this protected file still differs from its baseline. */
  | { type: "protected_changed"; path: string }
  /** The model cancelled a task or replaced a check after that check had failed. */
  | { type: "check_dodged"; taskId: number; command: string; how: "cancelled" | "replaced" }
  | { type: "reminder" }
  /** `subject` is the command, tool or path that was observed. */
  | { type: "drift"; cause: DriftCause; subject: string; taskId?: number }
  /** `count` starts again at 1 after progress. */
  | { type: "sent_back"; count: number; openTasks: number[]; failingGoals: string[]; protectedPaths: string[] };

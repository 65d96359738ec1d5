import type { Task } from "./task.ts";

/** Why an edit of the plan is refused. Whoever asked for the edit puts this into words. */
export type Fault =
  | { kind: "unknown_task"; id: number }
  | { kind: "out_of_turn"; task: Task; blocker: Task }
  | { kind: "two_in_progress" }
  | { kind: "too_many"; open: number; limit: number }
  | { kind: "bad_text"; length: number; limit: number }
  | { kind: "long_check"; limit: number }
  | { kind: "needs_reason"; task: Task; move: "cancel" | "block" | "replace_check" }
  | { kind: "omitted"; task: Task }
  | { kind: "users_task"; task: Task };

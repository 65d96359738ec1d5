import { byId, hasOtherCheck, movedAhead } from "./changes.ts";
import { blockerOf } from "./order.ts";
import { type Author, isOpen, type Task } from "./task.ts";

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

export const MAX_TEXT_LENGTH = 1000;
const MAX_CHECK_LENGTH = 10_000;

/** Who edits the plan, and under which terms. */
export interface EditTerms {
  by: Author;
  /** Whether tasks must start and complete in their turn. */
  ordered: boolean;
  maxTasks: number;
}

/** A plan before and after an edit. */
export interface Proposal extends EditTerms {
  before: readonly Task[];
  after: readonly Task[];
  reason: string | undefined;
}

type TaskRule = (task: Task, old: Task | undefined, proposal: Proposal) => Fault | undefined;

const movesTo = (task: Task, old: Task | undefined, ...statuses: Task["status"][]): boolean =>
  task.status !== old?.status && statuses.includes(task.status);

const sizeOfTask: TaskRule = ({ text, check = "" }) => {
  const length = [...text].length;
  if (length === 0 || length > MAX_TEXT_LENGTH) return { kind: "bad_text", length, limit: MAX_TEXT_LENGTH };
  return check.length > MAX_CHECK_LENGTH ? { kind: "long_check", limit: MAX_CHECK_LENGTH } : undefined;
};

/** Where the user named no files, the model may say which it expects to change. */
const hasOtherFiles = (old: Task, task: Task): boolean =>
  old.files !== undefined && old.files.join("\0") !== task.files?.join("\0");

const usersTasksStay: TaskRule = (task, old, { by }) => {
  if (by === "user" || old?.author !== "user") return undefined;
  const isAltered = task.text !== old.text || hasOtherCheck(old, task) || hasOtherFiles(old, task);
  return isAltered || movesTo(task, old, "cancelled") ? { kind: "users_task", task: old } : undefined;
};

const waysOutNeedAReason: TaskRule = (task, old, { by, reason }) => {
  if (by === "user" || reason) return undefined;
  if (movesTo(task, old, "cancelled")) return { kind: "needs_reason", task, move: "cancel" };
  if (movesTo(task, old, "blocked")) return { kind: "needs_reason", task, move: "block" };
  return old?.check && hasOtherCheck(old, task) ? { kind: "needs_reason", task, move: "replace_check" } : undefined;
};

const inTurn: TaskRule = (task, old, { ordered, after }) => {
  const blocker = ordered && movesTo(task, old, "in_progress", "completed") ? blockerOf(task, after) : undefined;
  return blocker && { kind: "out_of_turn", task, blocker };
};

function oneAtATime({ after }: Proposal): Fault | undefined {
  return after.filter((task) => task.status === "in_progress").length > 1 ? { kind: "two_in_progress" } : undefined;
}

/** A failed recheck can reopen tasks past the limit, so only an edit that adds to the excess is refused. */
function sizeOfPlan({ before, after, maxTasks }: Proposal): Fault | undefined {
  const count = (tasks: readonly Task[]): number => tasks.filter((t) => isOpen(t) && t.author === "model").length;
  const open = count(after);
  return open > maxTasks && open > count(before) ? { kind: "too_many", open, limit: maxTasks } : undefined;
}

function usersOrderStays({ by, before, after }: Proposal): Fault | undefined {
  const isUsers = (task: Task): boolean => task.author === "user";
  const [task] = by === "model" ? movedAhead(before.filter(isUsers), after.filter(isUsers)) : [];
  return task && { kind: "users_task", task };
}

/** The first rule that the proposal breaks. Every edit, whichever tool or person it comes from, passes through here. */
export function faultOf(proposal: Proposal): Fault | undefined {
  const ofPlan = sizeOfPlan(proposal) ?? oneAtATime(proposal) ?? usersOrderStays(proposal);
  if (ofPlan) return ofPlan;
  const old = byId(proposal.before);
  for (const rule of [sizeOfTask, usersTasksStay, waysOutNeedAReason, inTurn]) {
    for (const task of proposal.after) {
      const fault = rule(task, old.get(task.id), proposal);
      if (fault) return fault;
    }
  }
  return undefined;
}

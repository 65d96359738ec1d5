import { applyEdit, type PlanEdit } from "../../plan/edit.ts";
import { cycleIn } from "../../plan/order.ts";
import { explainFault } from "../../plan/phrases.ts";
import { type Author, isOpen, type NewTask, type Task } from "../../plan/task.ts";
import { UserError } from "../../text/phrase.ts";
import { type Board, type Tasks, unclaimed } from "./board.ts";
import { refusals } from "./phrases.ts";
import type { BoardTask } from "./task.ts";

export type Draft = NewTask & { after?: readonly number[] };

/** What to change. A `check` of null removes it, and `after` replaces the whole list. */
export interface Amendment {
  text?: string;
  check?: string | null;
  after?: readonly number[];
  /** Makes the task pending, whatever it was. */
  reopen?: boolean;
}

export const idList = (ids: readonly number[]): number[] => [...new Set(ids)].sort((a, b) => a - b);

/** Puts one task through the plan's rules. They see it alone, because on the board many are in progress at once. */
function ruled(before: readonly Task[], edit: PlanEdit, by: Author): Task {
  const after = applyEdit(before, edit, { by, ordered: false, maxTasks: Number.POSITIVE_INFINITY });
  if (!Array.isArray(after)) throw new UserError(explainFault(after));
  const [task] = after;
  if (!task) throw new Error("the edit left no task");
  return task;
}

/** A pending task, not yet stored. Throws a `UserError` where the draft breaks a rule of size. */
export function taskOf({ after = [], ...draft }: Draft, id: number, author: Author, folder: string): BoardTask {
  return { ...ruled([], { kind: "add", tasks: [draft] }, author), id, after: idList(after), folder };
}

export async function refuseUselessCheck(check: string | null | undefined): Promise<void> {
  if (typeof check !== "string") return;
  const flawOf = await (await import("../../checks/can-fail.ts")).loadFlawFinder();
  const flaw = flawOf(check);
  if (flaw) throw new UserError(flaw.why);
}

function refuseCycle(tasks: readonly BoardTask[]): void {
  const cycle = cycleIn(tasks);
  if (cycle) throw new UserError(refusals.cycle(cycle));
}

/** Throws what `addTask` would refuse the draft with. Tasks are never deleted, so the answer keeps. */
export async function vetDraft(board: Board, draft: Draft): Promise<void> {
  const { after } = taskOf(draft, 0, "user", board.here);
  await refuseUselessCheck(draft.check);
  board.read((tasks) => after.map(tasks.get));
}

export async function addTask(board: Board, draft: Draft, author: Author): Promise<BoardTask> {
  await vetDraft(board, draft);
  return board.change((tasks) => tasks.put(taskOf(draft, tasks.nextId(), author, board.here)));
}

function withCheck(task: BoardTask, check: string | null | undefined, here: string): BoardTask {
  if (check === null) return { ...task, check: undefined, once: undefined, evidence: undefined };
  if (check === undefined || (check.trim() === task.check && task.folder === here)) return task;
  const revised = ruled([task], { kind: "update", id: task.id, check }, "user");
  const changed: BoardTask = { ...task, ...revised, author: "user", folder: here, evidence: undefined };
  // It was completed by another check, or by none.
  return task.status === "completed" ? unclaimed(changed, "pending") : changed;
}

/** The user's edit. A claim outlasts it, but a completion that began before it is refused. */
export async function editTask(board: Board, id: number, amendment: Amendment): Promise<BoardTask> {
  const { text, check, after, reopen } = amendment;
  await refuseUselessCheck(check);
  return board.change((tasks) => {
    const old = tasks.get(id);
    const worded = { ...old, ...ruled([old], { kind: "update", id, text }, "user") };
    const edited = { ...withCheck(worded, check, board.here), after: idList(after ?? old.after) };
    const task = tasks.put(reopen ? { ...unclaimed(edited, "pending"), evidence: undefined } : edited);
    if (after) {
      for (const each of task.after) tasks.get(each);
      refuseCycle(tasks.all());
    }
    return task;
  });
}

/** Without this, cancelling the middle of a chain would let its end start before its beginning. */
function handOnDependencies(tasks: Tasks, cancelled: BoardTask): void {
  const inherited = cancelled.after.filter((id) => isOpen(tasks.get(id)));
  if (inherited.length === 0) return;
  for (const { id, after } of tasks.open().filter((task) => task.after.includes(cancelled.id)))
    tasks.put({ ...tasks.get(id), after: idList([...after, ...inherited]) });
}

/** Closes an open task, whoever holds it. As in any plan, nothing waits for a cancelled task. */
export function cancelTask(board: Board, id: number, reason?: string): BoardTask {
  return board.change((tasks) => {
    const task = tasks.get(id);
    if (task.status === "completed") throw new UserError(refusals.closed(task));
    handOnDependencies(tasks, task);
    const kept = task.status === "cancelled" ? task.reason : undefined;
    return tasks.put(unclaimed(task, "cancelled", reason?.trim() || kept));
  });
}

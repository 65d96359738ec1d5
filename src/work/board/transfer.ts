import { isOpen } from "../../plan/task.ts";
import { type PlanItem, readPlanFile } from "../../plan-file/parse.ts";
import { renderPlan } from "../../plan-file/render.ts";
import { atLine } from "../../system/phrases.ts";
import { UserError } from "../../text/phrase.ts";
import type { Board } from "./board.ts";
import { refuseUselessCheck, taskOf } from "./edits.ts";
import { type BoardTask, checkFrom } from "./task.ts";

export interface Imported {
  added: BoardTask[];
  /** The ids of the file's tasks that the board had already. They stay as they are. */
  known: number[];
}

const likenessOf = (task: BoardTask, here: string): string =>
  JSON.stringify([task.text, checkFrom(task, here)?.replace(/\r\n?/g, "\n"), task.once]);

/** The items as tasks without ids. A mistake names its line. */
async function draftsOf(items: readonly PlanItem[], path: string, here: string): Promise<BoardTask[]> {
  const drafts: BoardTask[] = [];
  for (const { text, check, once, completed, line } of items) {
    try {
      const task = taskOf({ text, check, once }, 0, "user", here);
      await refuseUselessCheck(check);
      drafts.push(completed ? { ...task, status: "completed" } : task);
    } catch (error) {
      throw error instanceof UserError ? new UserError(atLine(path, line, error.phrase)) : error;
    }
  }
  return drafts;
}

/**
 * Adds, all or none, the file's tasks that the board lacks. As in the file, each waits for the open ones above it.
 * No check runs, so a ticked box gives a task that is completed but unproven.
 */
export async function importPlan(board: Board, path: string): Promise<Imported> {
  const drafts = await draftsOf(await readPlanFile(path), path, board.here);
  return board.change((tasks) => {
    const alike = new Map<string, BoardTask[]>();
    for (const task of tasks.all().reverse()) {
      const likeness = likenessOf(task, board.here);
      alike.set(likeness, alike.get(likeness) ?? []);
      alike.get(likeness)?.push(task);
    }
    const imported: Imported = { added: [], known: [] };
    /** To wait for these is to wait for every open task so far. */
    const last = new Set<number>();
    for (const draft of drafts) {
      const known = alike.get(likenessOf(draft, board.here))?.pop();
      const task = known ?? tasks.put({ ...draft, id: tasks.nextId(), after: [...last] });
      if (known) imported.known.push(task.id);
      else imported.added.push(task);
      if (!isOpen(task)) continue;
      for (const id of task.after) last.delete(id);
      last.add(task.id);
    }
    return imported;
  });
}

/** By id, except that a task comes after all that it waits for. A chain can be longer than the call stack is deep. */
function inWorkingOrder(tasks: readonly BoardTask[]): BoardTask[] {
  const unseen = new Map(tasks.map((task) => [task.id, task]));
  const ordered: BoardTask[] = [];
  const waiting: (number | BoardTask)[] = tasks.map((task) => task.id).reverse();
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (typeof next !== "number") ordered.push(next);
    const task = typeof next === "number" ? unseen.get(next) : undefined;
    if (!task) continue;
    unseen.delete(task.id);
    waiting.push(task, ...task.after.toReversed());
  }
  return ordered;
}

/** The board as a plan file for the folder that it was opened in. Such a file has no place for cancelled tasks. */
export function exportPlan(board: Board): { plan: string; ids: number[] } {
  const tasks = inWorkingOrder(board.read((each) => each.all())).filter((task) => task.status !== "cancelled");
  const items = tasks.map((task) => ({
    ...task,
    check: checkFrom(task, board.here),
    completed: task.status === "completed",
  }));
  return { plan: renderPlan(items), ids: tasks.map((task) => task.id) };
}

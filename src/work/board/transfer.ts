import { cycleIn } from "../../plan/order.ts";
import { isOpen } from "../../plan/task.ts";
import { readEntries } from "../../plan-file/import.ts";
import type { Entry } from "../../plan-file/other-formats.ts";
import { waitsInRing } from "../../plan-file/phrases.ts";
import { renderPlan } from "../../plan-file/render.ts";
import { groupBy } from "../../system/group-by.ts";
import { UserError, type Warn } from "../../text/phrase.ts";
import type { Board } from "./board.ts";
import { idList, refuseUselessCheck, taskOf } from "./edits.ts";
import { type BoardTask, checkFrom } from "./task.ts";

export interface Imported {
  added: BoardTask[];
  /** The ids of the file's tasks that the board had already. They stay as they are. */
  known: number[];
}

export interface ImportOptions {
  /** A task waits only for those that the file names. */
  independent?: boolean;
  /** Which list of a Task Master file. */
  tag?: string;
  warn?: Warn;
}

interface Arrival {
  entry: Entry;
  task: BoardTask;
  known?: BoardTask;
}

/** The entry as a task without an id. A mistake names its place in the file. */
async function arrivalOf(entry: Entry, here: string): Promise<Arrival> {
  const { text, check, once, status, reason, section, notes } = entry;
  try {
    const task = taskOf({ text, check, once }, 0, "user", here);
    await refuseUselessCheck(check);
    return { entry, task: { ...task, status, reason, section, notes } };
  } catch (error) {
    throw error instanceof UserError ? new UserError(entry.locate(error.phrase)) : error;
  }
}

/** Finds the tasks that the board has already. A heading counts only where it tells tasks apart, since headings change. */
function recognise(arrivals: readonly Arrival[], stored: readonly BoardTask[], here: string): void {
  const likeness = (task: BoardTask): string =>
    JSON.stringify([task.text, checkFrom(task, here)?.replace(/\r\n?/g, "\n"), task.once]);
  const placed = (task: BoardTask): string => `${likeness(task)}${task.section ?? ""}`;
  const inFile = groupBy(arrivals, ({ task }) => likeness(task));
  const onBoard = groupBy(stored, likeness);
  const free = groupBy(stored.toReversed(), placed);
  for (const arrival of arrivals) arrival.known = free.get(placed(arrival.task))?.pop();
  for (const arrival of arrivals) {
    const key = likeness(arrival.task);
    const isOnly = inFile.get(key)?.length === 1 && onBoard.get(key)?.length === 1;
    arrival.known ??= (isOnly ? onBoard : free).get(key)?.pop();
  }
}

/** Follows a list from its top. To wait for `ends` is to wait for every open task that has been passed. */
function passOver(ends: Set<number>, task: BoardTask): void {
  if (!isOpen(task)) return;
  for (const id of task.after) ends.delete(id);
  ends.add(task.id);
}

/**
 * Adds, all or none, the file's tasks that the board lacks. Unless the file says what a task waits for, it waits for
 * the open ones above it. No check runs, so a ticked box gives a task that is completed but unproven.
 */
export async function importPlan(board: Board, path: string, options: ImportOptions = {}): Promise<Imported> {
  const arrivals: Arrival[] = [];
  for (const entry of await readEntries(path, options.warn ?? (() => {}), options.tag))
    arrivals.push(await arrivalOf(entry, board.here));
  return board.change((tasks) => {
    recognise(arrivals, tasks.all(), board.here);
    let nextId = tasks.nextId();
    for (const { task, known } of arrivals) task.id = known?.id ?? nextId++;
    const ends = new Set<number>();
    for (const { entry, task, known } of arrivals) {
      const named = entry.after?.flatMap((place) => arrivals[place]?.task.id ?? []);
      if (!known) task.after = idList(named ?? (options.independent ? [] : [...ends]));
      if (!entry.optional) passOver(ends, known ?? task);
    }
    const added = arrivals.flatMap(({ task, known }) => (known ? [] : task));
    // Closed tasks hold nothing back, and other tools leave rings among them.
    const [ring] = cycleIn(added.filter(isOpen)) ?? [];
    const inRing = arrivals.find(({ task }) => task.id === ring);
    if (inRing) throw new UserError(inRing.entry.locate(waitsInRing));
    return { added: added.map(tasks.put), known: arrivals.flatMap(({ known }) => known?.id ?? []) };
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

/** Whether the order of the list alone says what waits for what. */
function isChain(tasks: readonly BoardTask[]): boolean {
  const ends = new Set<number>();
  return tasks.filter(isOpen).every((task) => {
    passOver(ends, task);
    return ends.size === 1;
  });
}

/** The board as a plan file for the folder that it was opened in. Such a file has no place for cancelled tasks. */
export function exportPlan(board: Board): { plan: string; ids: number[] } {
  const tasks = inWorkingOrder(board.read((each) => each.all())).filter((task) => task.status !== "cancelled");
  const places = isChain(tasks) ? undefined : new Map(tasks.map((task, place) => [task.id, place]));
  const items = tasks.map((task) => ({
    ...task,
    check: checkFrom(task, board.here),
    completed: task.status === "completed",
    waitsFor: places && task.after.flatMap((id) => places.get(id) ?? []),
  }));
  return { plan: renderPlan(items), ids: tasks.map((task) => task.id) };
}

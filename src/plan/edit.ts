import { oneLine } from "../text/clip.ts";
import { hasOtherCheck } from "./changes.ts";
import { type EditTerms, type Fault, faultOf } from "./rules.ts";
import { type Author, isOpen, type NewTask, type Task, type TaskStatus } from "./task.ts";

/** The fields to change. One that is absent keeps its value. */
export type Revision = Partial<NewTask> & { status?: TaskStatus };

export const nextId = (tasks: readonly Task[]): number => tasks.reduce((last, task) => Math.max(last, task.id), 0) + 1;

export function revise(task: Task, revision: Revision, reason?: string): Task {
  const status = revision.status ?? task.status;
  const check = revision.check?.trim() || task.check;
  const revised: Task = {
    ...task,
    // On one line, so that a task's text cannot pose as further lines of the list.
    text: oneLine(revision.text ?? task.text),
    status,
    check,
    once: (check !== undefined && (revision.once ?? task.once)) || undefined,
    files: revision.files?.length ? revision.files : task.files,
  };
  if (status !== task.status) revised.reason = status === "blocked" || status === "cancelled" ? reason : undefined;
  if (hasOtherCheck(task, revised)) revised.evidence = undefined;
  return revised;
}

export function createTask(id: number, author: Author, revision: Revision, reason?: string): Task {
  return revise({ id, text: "", status: "pending", author }, revision, reason);
}

/** One entry of a list that is sent whole. */
export type ListItem = Revision & { id?: number; text: string };

/** Text outranks the id, because models renumber a list when they insert into it. */
function match(tasks: readonly Task[], items: readonly ListItem[]): Map<ListItem, Task> {
  const sameText = (item: ListItem, task: Task): boolean => oneLine(item.text) === task.text;
  const sameId = (item: ListItem, task: Task): boolean => item.id === task.id;
  const tests: (typeof sameId)[] = [
    (item, task) => sameText(item, task) && sameId(item, task),
    (item, task) => sameText(item, task) && item.status === task.status,
    (item, task) => sameText(item, task) && isOpen(task),
    sameText,
    sameId,
  ];
  const matches = new Map<ListItem, Task>();
  const free = new Set(tasks);
  for (const fits of tests) {
    for (const item of items) {
      const task = matches.has(item) ? undefined : [...free].find((each) => fits(item, each));
      if (task && free.delete(task)) matches.set(item, task);
    }
  }
  return matches;
}

/** The plan that a whole list stands for. Nothing vanishes: a task that the list omits keeps its place. */
function rewrite(tasks: readonly Task[], items: readonly ListItem[], by: Author, reason?: string): Task[] | Fault {
  const matches = match(tasks, items);
  let id = nextId(tasks);
  const result = items.map((item) => {
    const task = matches.get(item);
    return task ? revise(task, item, reason) : createTask(id++, by, item, reason);
  });
  let place = 0;
  for (const task of tasks) {
    const found = result.findIndex((each) => each.id === task.id);
    if (found >= 0) place = found + 1;
    else if (isOpen(task) && !reason) return { kind: "omitted", task };
    else result.splice(place++, 0, isOpen(task) ? revise(task, { status: "cancelled" }, reason) : task);
  }
  return result;
}

export type PlanEdit = { reason?: string } & (
  | { kind: "add"; tasks: readonly NewTask[]; before?: number }
  | ({ kind: "update"; id: number } & Revision)
  | { kind: "rewrite"; items: readonly ListItem[] }
);

function add(tasks: readonly Task[], added: readonly NewTask[], by: Author, before?: number): Task[] | Fault {
  // In an empty plan, the front and the end are the same place.
  const isAtEnd = before === undefined || (tasks.length === 0 && before <= 1);
  const place = isAtEnd ? tasks.length : tasks.findIndex((task) => task.id === before);
  if (before !== undefined && place < 0) return { kind: "unknown_task", id: before };
  const firstId = nextId(tasks);
  const created = added.map((task, index) => createTask(firstId + index, by, { ...task, status: "pending" }));
  return [...tasks.slice(0, place), ...created, ...tasks.slice(place)];
}

function update(tasks: readonly Task[], id: number, revision: Revision, reason?: string): Task[] | Fault {
  if (!tasks.some((task) => task.id === id)) return { kind: "unknown_task", id };
  return tasks.map((task) => {
    if (task.id === id) return revise(task, revision, reason);
    const makesWay = revision.status === "in_progress" && task.status === "in_progress";
    return makesWay ? revise(task, { status: "pending" }) : task;
  });
}

function draft(tasks: readonly Task[], edit: PlanEdit, by: Author): Task[] | Fault {
  switch (edit.kind) {
    case "add":
      return add(tasks, edit.tasks, by, edit.before);
    case "update":
      return update(tasks, edit.id, edit, edit.reason);
    case "rewrite":
      return rewrite(tasks, edit.items, by, edit.reason);
  }
}

/** The plan after the edit, or why it is refused. The caller must still see the checks of completed tasks pass. */
export function applyEdit(tasks: readonly Task[], edit: PlanEdit, terms: EditTerms): Task[] | Fault {
  const after = draft(tasks, edit, terms.by);
  if (!Array.isArray(after)) return after;
  return faultOf({ ...terms, before: tasks, after, reason: edit.reason }) ?? after;
}

import type { Fault } from "./fault.ts";
import { createTask, nextId, type Revision, revise } from "./revise.ts";
import { type ListItem, rewrite } from "./rewrite.ts";
import { faultOf, type Terms } from "./rules.ts";
import type { Author, NewTask, Task } from "./task.ts";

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
export function applyEdit(tasks: readonly Task[], edit: PlanEdit, terms: Terms): Task[] | Fault {
  const after = draft(tasks, edit, terms.by);
  if (!Array.isArray(after)) return after;
  return faultOf({ ...terms, before: tasks, after, reason: edit.reason }) ?? after;
}

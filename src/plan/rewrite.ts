import { oneLine } from "../text/clip.ts";
import type { Fault } from "./fault.ts";
import { createTask, nextId, type Revision, revise } from "./revise.ts";
import { type Author, isOpen, type Task } from "./task.ts";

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
export function rewrite(
  tasks: readonly Task[],
  items: readonly ListItem[],
  by: Author,
  reason?: string,
): Task[] | Fault {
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

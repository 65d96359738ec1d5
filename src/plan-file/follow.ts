import { createTask, nextId, revise } from "../plan/edit.ts";
import { MAX_TEXT_LENGTH } from "../plan/rules.ts";
import type { NewTask, Task } from "../plan/task.ts";
import { groupBy } from "../system/group-by.ts";
import { oneLine } from "../text/clip.ts";
import type { PlanItem } from "./parse.ts";

/** The item as a plan can hold it. The file keeps the whole of a long text. */
export const asNewTask = ({ text, check, once }: NewTask): NewTask => ({
  text: oneLine(text, MAX_TEXT_LENGTH),
  check,
  once,
});

const textKey = (task: NewTask): string => asNewTask(task).text;
const wholeKey = (task: NewTask): string => JSON.stringify([textKey(task), task.check, task.once ?? false]);

/** Pairs items with the user's tasks that say the same. Of several that are alike, the first goes with the first. */
export function pair<Item extends NewTask>(
  items: readonly Item[],
  tasks: readonly Task[],
  keyOf = wholeKey,
): Map<Item, Task> {
  const alike = groupBy(tasks.filter(({ author }) => author === "user").reverse(), keyOf);
  const pairs = new Map<Item, Task>();
  for (const item of items) {
    const task = alike.get(keyOf(item))?.pop();
    if (task) pairs.set(item, task);
  }
  return pairs;
}

/**
 * The plan after the user has edited its file. A task that still says the same keeps its id and evidence, and a box
 * outranks the status. `earlier` is what the file held before, if that is known: the user's other tasks then stay.
 */
export function followItems(tasks: readonly Task[], items: readonly PlanItem[], earlier?: readonly PlanItem[]): Task[] {
  const same = pair(items, tasks);
  const taken = new Set(same.values());
  const reworked = pair(
    items.filter((item) => !same.has(item)),
    tasks.filter((task) => !taken.has(task)),
    textKey,
  );
  const ofTheFile = new Set([
    ...taken,
    ...reworked.values(),
    ...(earlier ? pair(earlier, tasks).values() : tasks.filter((task) => task.author === "user")),
  ]);
  let id = nextId(tasks);
  const followed = items.map((item): Task => {
    const status = item.completed ? "completed" : "pending";
    const task = same.get(item);
    if (!task) return createTask(reworked.get(item)?.id ?? id++, "user", { ...asNewTask(item), status });
    return item.completed === (task.status === "completed")
      ? task
      : { ...revise(task, { status }), evidence: undefined };
  });
  // Each of the other tasks stays ahead of the task that came next.
  let place = followed.length;
  for (const task of tasks.toReversed()) {
    const found = followed.findIndex((each) => each.id === task.id);
    if (found >= 0) place = found;
    else if (!ofTheFile.has(task)) followed.splice(place, 0, task);
  }
  return followed;
}

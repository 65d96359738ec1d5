import { isOpen, type Task } from "./task.ts";

type Ordered = Pick<Task, "id" | "status" | "after">;

/** The first open task that `task` waits for. */
export function blockerOf(task: Task, tasks: readonly Task[]): Task | undefined {
  if (task.after) return tasks.find((other) => isOpen(other) && task.after?.includes(other.id));
  const first = tasks.find((other) => other.id === task.id || isOpen(other));
  return first?.id === task.id ? undefined : first;
}

/** The tasks that can be worked on now: open, not blocked, and waiting for none that is open. */
export function readyTasks<Each extends Ordered>(tasks: readonly Each[]): Each[] {
  const open = tasks.filter(isOpen);
  const openIds = new Set(open.map((task) => task.id));
  const waits = (task: Each): boolean => (task.after ? task.after.some((id) => openIds.has(id)) : task !== open[0]);
  return open.filter((task) => task.status !== "blocked" && !waits(task));
}

/** There is none when all tasks are closed, blocked or behind a blocked one. */
export const nextTask = (tasks: readonly Task[]): Task | undefined => readyTasks(tasks)[0];

/** Ids that wait for each other in a ring, each for the next and the last for the first. */
export function cycleIn(tasks: readonly Pick<Task, "id" | "after">[]): number[] | undefined {
  const waitsFor = new Map<number, number[]>();
  let lastInSequence = 0;
  for (const [place, { id, after }] of tasks.entries()) {
    // The last task that waits for all before it stands in for those, which keeps the graph small.
    waitsFor.set(id, after ? [...after] : tasks.slice(lastInSequence, place).map((task) => task.id));
    if (!after) lastInSequence = place;
  }
  // A chain can be longer than the call stack is deep, so the path is kept by hand.
  for (const { id } of tasks) {
    const path = [id];
    const onPath = new Set(path);
    for (let last = path.at(-1); last !== undefined; last = path.at(-1)) {
      const next = waitsFor.get(last)?.pop();
      if (next === undefined) {
        onPath.delete(last);
        path.pop();
      } else if (onPath.has(next)) {
        return path.slice(path.indexOf(next));
      } else {
        onPath.add(next);
        path.push(next);
      }
    }
  }
  return undefined;
}

export const taskInProgress = (tasks: readonly Task[]): Task | undefined =>
  tasks.find((task) => task.status === "in_progress");

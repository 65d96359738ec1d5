import { isOpen, type Task } from "./task.ts";

/** The first open task that `task` waits for. */
export function blockerOf(task: Task, tasks: readonly Task[]): Task | undefined {
  if (task.after) return tasks.find((other) => isOpen(other) && task.after?.includes(other.id));
  const first = tasks.find((other) => other.id === task.id || isOpen(other));
  return first?.id === task.id ? undefined : first;
}

/** The first task that can be worked on now. There is none when all are closed, blocked or behind a blocked one. */
export function nextTask(tasks: readonly Task[]): Task | undefined {
  return tasks.find((task) => isOpen(task) && task.status !== "blocked" && !blockerOf(task, tasks));
}

export const taskInProgress = (tasks: readonly Task[]): Task | undefined =>
  tasks.find((task) => task.status === "in_progress");

import type { Task, TaskStatus } from "./task.ts";

export type PlanChange = { taskId: number } & (
  | { kind: "added" }
  | { kind: "moved" }
  | { kind: "status"; from: TaskStatus; to: TaskStatus }
  | { kind: "reworded"; from: string; to: string }
  /** `from` equals `to` where only `once` changed. */
  | { kind: "check"; from?: string; to?: string }
);

export const byId = (tasks: readonly Task[]): Map<number, Task> => new Map(tasks.map((task) => [task.id, task]));

export const hasOtherCheck = (before: Task, after: Task): boolean =>
  before.check !== after.check || Boolean(before.once) !== Boolean(after.once);

/** The tasks that are now ahead of one that they used to follow. */
export function movedAhead(before: readonly Task[], after: readonly Task[]): Task[] {
  const places = new Map(before.map((task, place) => [task.id, place]));
  const moved: Task[] = [];
  let earliest = Number.POSITIVE_INFINITY;
  for (const task of after.toReversed()) {
    const place = places.get(task.id);
    if (place === undefined) continue;
    if (place > earliest) moved.unshift(task);
    earliest = Math.min(earliest, place);
  }
  return moved;
}

function* changesOf(before: Task | undefined, after: Task): Generator<PlanChange> {
  const taskId = after.id;
  if (!before) yield { taskId, kind: "added" };
  if (before && before.text !== after.text) yield { taskId, kind: "reworded", from: before.text, to: after.text };
  if (before && hasOtherCheck(before, after)) yield { taskId, kind: "check", from: before.check, to: after.check };
  const from = before?.status ?? "pending";
  if (from !== after.status) yield { taskId, kind: "status", from, to: after.status };
}

export function changesBetween(before: readonly Task[], after: readonly Task[]): PlanChange[] {
  const old = byId(before);
  return [
    ...movedAhead(before, after).map((task): PlanChange => ({ taskId: task.id, kind: "moved" })),
    ...after.flatMap((task) => [...changesOf(old.get(task.id), task)]),
  ];
}

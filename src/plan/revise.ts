import { oneLine } from "../text/clip.ts";
import { hasOtherCheck } from "./changes.ts";
import type { Author, NewTask, Task, TaskStatus } from "./task.ts";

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

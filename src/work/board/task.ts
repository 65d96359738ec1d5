import { relative } from "node:path";
import * as z from "zod/mini";
import { taskSchema } from "../../plan/schema.ts";
import type { Task } from "../../plan/task.ts";
import { leadsOut } from "../../system/real-path.ts";
import { quote } from "../../system/shell-syntax.ts";

/** A task as the board keeps it. */
export interface BoardTask extends Task {
  /** Always given: on the board, a task's place implies no order. */
  after: number[];
  /** Where the task was written, from the top of the work tree. Its check runs there. */
  folder: string;
  /** The headings that the task was under in its plan file. */
  section?: string;
  /** What else that file said about it. */
  notes?: string;
  /** Who holds the task, or who completed it. */
  owner?: string;
  /** The `processMark` of the worker whose death ends the claim. */
  worker?: string;
  /** The last agent's conversation on this task. */
  conversation?: string;
  /** The work tree in which the task's agent changed a watched test. It is set at once, and ends with a person's move. */
  bentTestsIn?: string;
  /** Names this task in the message of its commit. A task that is edited or reopened gets another. */
  ticket?: string;
  /** The branch that it was merged into, or else the one that keeps its last attempt. */
  branch?: string;
  /** The commit that merged it. */
  commit?: string;
}

export const boardTaskSchema = z.extend(taskSchema, {
  after: z.array(z.number()),
  folder: z.string(),
  section: z.optional(z.string()),
  notes: z.optional(z.string()),
  owner: z.optional(z.string()),
  worker: z.optional(z.string()),
  conversation: z.optional(z.string()),
  bentTestsIn: z.optional(z.string()),
  ticket: z.optional(z.string()),
  branch: z.optional(z.string()),
  commit: z.optional(z.string()),
}) satisfies z.ZodMiniType<BoardTask>;

/** The way from the folder `here` to the task's. Empty where they are the same. */
export const wayTo = ({ folder }: BoardTask, here: string): string =>
  folder === here ? "" : relative(`/${here}`, `/${folder}`);

export const isWithin = (task: BoardTask, here: string): boolean => !leadsOut(wayTo(task, here));

/** The task's check as a command for the folder `here`. `npm test` in another package would prove something else. */
export function checkFrom(task: BoardTask, here: string): string | undefined {
  const way = wayTo(task, here);
  if (!task.check || !way) return task.check;
  // A leading dot keeps CDPATH out of it, and a dash from being read as an option.
  return `cd ${quote(isWithin(task, here) ? `./${way}` : way)} || exit 1; ${task.check}`;
}

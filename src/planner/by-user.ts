import { applyEdit, type PlanEdit } from "../plan/edit.ts";
import { explainFault } from "../plan/phrases.ts";
import { UserError } from "../text/phrase.ts";
import { type Context, commitTasks, termsFor, update } from "./context.ts";
import { catchUp, openWatch, voidAllPasses } from "./files.ts";
import type { PlanOutcome } from "./outcome.ts";
import { settle } from "./settle.ts";
import { noticeUsersEdits, outcomeOf } from "./turn.ts";

/** The user's own edit needs no reason and flags nothing. A task that it completes is checked before finishing. */
export async function editByUser(context: Context, edit: PlanEdit): Promise<void> {
  await catchUp(context);
  const tasks = applyEdit(context.state.tasks, edit, termsFor(context, "user"));
  if (!Array.isArray(tasks)) throw new UserError(explainFault(tasks));
  commitTasks(context, tasks, "user", edit.reason);
}

export function setGoal(context: Context, commands: readonly string[]): void {
  const { goal } = context.state;
  update(context, { goal: commands.map((command) => goal.find((each) => each.command === command) ?? { command }) });
}

/** Runs every lasting check and the goal afresh, between turns. Nothing need have changed for `verified`. */
export async function verify(context: Context, signal: AbortSignal): Promise<PlanOutcome> {
  await noticeUsersEdits(context);
  voidAllPasses(context);
  await settle(context, signal);
  return outcomeOf(context, undefined, true);
}

export async function acceptFile(context: Context, path: string): Promise<void> {
  (await openWatch(context)).accept(path);
}

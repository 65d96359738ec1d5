import { reasons } from "../plan/phrases.ts";
import { revise } from "../plan/revise.ts";
import { lastingCheck } from "../plan/task.ts";
import { prove, runGoal, standingPass } from "./checks.ts";
import { type Context, commitTasks } from "./context.ts";
import { lookEverywhere } from "./files.ts";
import { isEnforced } from "./rules.ts";

/** A check that alters the work voids the passes before it. Checks that keep doing so to each other prove nothing. */
const MAX_SWEEPS = 3;

function lastingChecks(context: Context): string[] {
  const { tasks, rules } = context.state;
  return isEnforced(rules) ? [...new Set(tasks.flatMap((task) => lastingCheck(task) ?? []))] : [];
}

/** Whether a completed task has no pass on the files as they were last seen. */
export const owesChecks = (context: Context): boolean =>
  lastingChecks(context).some((command) => !standingPass(context, command));

/** Returns whether all passed. A check that does not puts the last task that uses it back to pending. */
async function recheck(context: Context, signal: AbortSignal): Promise<boolean> {
  let allPassed = true;
  for (const command of lastingChecks(context)) {
    const users = context.state.tasks.filter((task) => lastingCheck(task) === command);
    const last = users.at(-1);
    if (!last || (standingPass(context, command) && users.every((task) => task.evidence))) continue;
    const { verdict } = await prove(
      context,
      { command, author: last.author, purpose: "recheck", taskId: last.id },
      signal,
    );
    if (verdict === "passed") continue;
    allPassed = false;
    const tasks = context.state.tasks.map((task) => (task.id === last.id ? revise(task, { status: "pending" }) : task));
    commitTasks(context, tasks, "harness", reasons.reopened[context.language]);
  }
  return allPassed;
}

/** Brings the evidence of completed tasks and of the goal up to date with the files as they are now. */
export async function settle(context: Context, signal: AbortSignal): Promise<void> {
  await lookEverywhere(context);
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const allPassed = await recheck(context, signal);
    await runGoal(context, "goal", signal);
    const { goal } = context.state;
    if (!allPassed || goal.some((each) => each.evidence?.verdict !== "passed")) return;
    if (!owesChecks(context) && goal.every((each) => standingPass(context, each.command))) return;
  }
}

import { changesBetween } from "../plan/changes.ts";
import { applyEdit, type PlanEdit } from "../plan/edit.ts";
import { endsTheJob, type Stop } from "../plan/outcome.ts";
import { explainFault } from "../plan/phrases.ts";
import { isOpen } from "../plan/task.ts";
import { UserError } from "../text/phrase.ts";
import { owesChecks, settle } from "./checks.ts";
import { compareJob, findTheSuite, suitesOf } from "./comparing.ts";
import { type Context, commitTasks, compares, soundPlanFile, termsFor, tickPlanFile, update } from "./context.ts";
import { filesChanged, flaggedTests, protectedChanges } from "./files.ts";
import type { PlanOutcome } from "./interface.ts";
import { outcomeOf } from "./outcome.ts";
import { NEW_TURN } from "./state.ts";
import { briefing, TERMS_LIFTED, terms, userUndid } from "./wording.ts";

const usersTerms = (context: Context): string =>
  terms(
    context.state.goal.map((goal) => goal.command),
    context.state.rules.protect,
    compares(context) ? suitesOf(context) : [],
  );

/** All that a model must know of the job when it cannot see the earlier messages. */
export async function brief(context: Context): Promise<string | undefined> {
  await context.prover.catchUp();
  return briefing(usersTerms(context), context.state.tasks, filesChanged(context));
}

/** Announces the tasks that came with the options, and what the user has made of the plan file since. */
function announceUsersTasks(context: Context): void {
  const announced = context.announcedTasks ?? context.state.tasks;
  const tasks = soundPlanFile(context)?.follow?.(context.state.tasks) ?? context.state.tasks;
  const changes = changesBetween(announced, tasks);
  context.announcedTasks = undefined;
  update(context, { tasks });
  if (changes.length > 0 || tasks.length < announced.length)
    context.emit({ type: "plan_changed", by: "user", tasks, changes });
}

/** Returns what the model must be told with the user's message: new terms, and a plan that is still open. */
export async function startTurn(context: Context): Promise<string | undefined> {
  const { told, undone } = context.state;
  update(context, NEW_TURN);
  // What a tool did just before a crash is the model's doing. Only what changed after a turn's end is the user's.
  await context.prover.look();
  announceUsersTasks(context);
  await findTheSuite(context);
  const now = usersTerms(context);
  update(context, {
    told: { ...context.state.told, terms: now },
    observations: [],
    undone: undone && { ...undone, paths: [] },
  });
  const plan = briefing(
    now === told.terms ? "" : now || (told.terms.startsWith("Goal") ? TERMS_LIFTED : ""),
    context.state.tasks,
    [],
  );
  return [undone?.paths.length && userUndid(undone.paths), plan].filter(Boolean).join("\n") || undefined;
}

function clearFinishedPlan(context: Context): void {
  const { prover } = context;
  const { tasks, told, finishedPlan } = context.state;
  if (tasks.length === 0 || tasks.some(isOpen)) return;
  update(context, {
    tasks: [],
    finishedPlan: prover.files?.state.job?.isOver === false ? tasks : finishedPlan,
    everCompleted: [],
    told: { ...told, drift: [] },
  });
  prover.state = { ...prover.state, ledger: prover.state.ledger.map(({ failedFor: _, ...record }) => record) };
  context.emit({ type: "plan_cleared" });
}

function startNewJob(context: Context): void {
  const { goal, told } = context.state;
  context.prover.endJob(compares(context) ? flaggedTests(context).map(({ path }) => path) : undefined);
  update(context, { goal: goal.map(({ command }) => ({ command })), dodges: [], told: { ...told, drift: [] } });
}

export async function endTurn(context: Context, stop?: Stop): Promise<PlanOutcome> {
  await context.prover.handOver();
  const outcome = await outcomeOf(context, stop);
  for (const { path } of protectedChanges(context)) context.emit({ type: "protected_changed", path });
  tickPlanFile(context);
  // A plan that was cut off before its final checks is not finished, even with every task completed.
  if (!stop || (stop.status === "needs_input" && !owesChecks(context))) clearFinishedPlan(context);
  if (endsTheJob(outcome.status)) startNewJob(context);
  if (!context.parent) context.prover.files?.dropSecrets();
  return outcome;
}

/** The user's own edit needs no reason and flags nothing. A task that it completes is checked before finishing. */
export async function editByUser(context: Context, edit: PlanEdit): Promise<void> {
  await context.prover.catchUp();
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
  context.prover.forgetPasses();
  await settle(context, signal);
  if (filesChanged(context).length > 0) await compareJob(context, signal);
  await context.prover.handOver();
  return outcomeOf(context, undefined, true);
}

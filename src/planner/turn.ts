import { dirname, join } from "node:path";
import { changesBetween } from "../plan/changes.ts";
import { applyEdit, type PlanEdit } from "../plan/edit.ts";
import { endsTheJob, exitCodeOf, judge, type Stop } from "../plan/outcome.ts";
import { explainFault, reasons } from "../plan/phrases.ts";
import { isOpen } from "../plan/task.ts";
import { removeLeftovers } from "../system/atomic-write.ts";
import { quote } from "../system/shell-syntax.ts";
import { UserError } from "../text/phrase.ts";
import { announceTestChanges } from "./after-round.ts";
import { goalVerdict, owesChecks, settle } from "./checks.ts";
import { type Context, commitTasks, soundPlanFile, termsFor, tickPlanFile, update } from "./context.ts";
import { catchUp, existingWatch, openWatch, protectedChanges, testChanges, voidAllPasses } from "./files.ts";
import { type PlanOutcome, taskOutcome } from "./interface.ts";
import { NEW_TURN } from "./state.ts";
import { briefing, TERMS_LIFTED, terms } from "./wording.ts";

const usersTerms = ({ state }: Context): string =>
  terms(
    state.goal.map((goal) => goal.command),
    state.rules.protect,
  );

/** All that a model must know of the job when it cannot see the earlier messages. */
export async function brief(context: Context): Promise<string | undefined> {
  await catchUp(context);
  const changedFiles = (await existingWatch(context))?.changedFiles() ?? [];
  return briefing(usersTerms(context), context.state.tasks, changedFiles);
}

/** What a tool did just before a crash is the model's doing. Only what changed after a turn's end is the user's. */
export async function noticeUsersEdits(context: Context): Promise<void> {
  for (const path of context.state.unseen.paths) removeLeftovers(dirname(join(context.cwd, path)));
  await catchUp(context);
  if ((await existingWatch(context))?.look("user").length) voidAllPasses(context);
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
  await noticeUsersEdits(context);
  announceUsersTasks(context);
  const { told, tasks } = context.state;
  const now = usersTerms(context);
  update(context, { ...NEW_TURN, told: { ...told, terms: now } });
  return briefing(now === told.terms ? "" : now || TERMS_LIFTED, tasks, []);
}

function clearFinishedPlan(context: Context): void {
  const { tasks, told, ledger } = context.state;
  if (tasks.length === 0 || tasks.some(isOpen)) return;
  update(context, {
    tasks: [],
    everCompleted: [],
    told: { ...told, drift: [] },
    ledger: ledger.map(({ failedFor: _, ...record }) => record),
  });
  context.emit({ type: "plan_cleared" });
}

function startNewJob(context: Context): void {
  const { goal, ledger, told } = context.state;
  context.watch?.forgetChanges();
  update(context, {
    goal: goal.map(({ command }) => ({ command })),
    ledger: ledger.flatMap(({ command, pass }) => (pass ? { command, pass, misses: 0, turned: false } : [])),
    dodges: [],
    told: { ...told, drift: [] },
  });
}

/** The outcome as things stand. It runs no check. With `onlyVerifying`, nothing need have changed. */
export async function outcomeOf(context: Context, stop?: Stop, onlyVerifying = false): Promise<PlanOutcome> {
  await catchUp(context);
  const watch = await existingWatch(context);
  const bentTests = testChanges(context);
  announceTestChanges(context, bentTests);
  const { tasks, goal, ledger, dodges, rules, turn } = context.state;
  const filesChanged = watch?.changedFiles() ?? [];
  const judgement = judge({
    stop,
    tasks,
    goal,
    ledger,
    dodges,
    changed: onlyVerifying || filesChanged.length > 0,
    protectedChanges: protectedChanges(context).map((change) => change.path),
    testChanges: bentTests,
  });
  const { status } = judgement;
  const flags = turn.neededRules.map((rule) => `--allow ${quote(rule)}`).join(" ");
  const wanted = status !== "verified" && flags ? [reasons.notPermitted(flags)] : [];
  return {
    status,
    exitCode: exitCodeOf(status, rules.requireProof || goal.length > 0),
    reasons: [...judgement.reasons, ...wanted].map((reason) => reason[context.language]),
    tasks: tasks.map(taskOutcome),
    goal: goal.map((each) => ({
      check: each.command,
      verdict: goalVerdict(context, each) ?? null,
      before: each.before ?? null,
    })),
    filesChanged,
  };
}

export async function endTurn(context: Context, stop?: Stop): Promise<PlanOutcome> {
  const outcome = await outcomeOf(context, stop);
  for (const { path } of protectedChanges(context)) context.emit({ type: "protected_changed", path });
  tickPlanFile(context);
  // A plan that was cut off before its final checks is not finished, even with every task completed.
  if (!stop || (stop.status === "needs_input" && !owesChecks(context))) clearFinishedPlan(context);
  if (endsTheJob(outcome.status)) startNewJob(context);
  return outcome;
}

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

import type { Denial } from "../access/permissions.ts";
import type { CheckRun } from "../checks/run.ts";
import { revise } from "../plan/edit.ts";
import { recordOf } from "../plan/ledger.ts";
import type { Goal } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import { type Author, type Evidence, lastingCheck, type Task, type Verdict } from "../plan/task.ts";
import { tail } from "../text/clip.ts";
import { type Context, commitTasks, compares, update, updateRound, updateTurn } from "./context.ts";
import { DRIFT_AFTER, observeDrift } from "./drift.ts";
import { runFunctionCheck } from "./function-check.ts";
import type { CheckPurpose } from "./options.ts";
import { isEnforced } from "./rules.ts";
import { NO_SHELL, NO_TEST_RAN } from "./wording.ts";

/** Keeps the rules that a denied action needed, so that the outcome can name them. Returns the message for the model. */
export function noteDenial(context: Context, denial: Denial): string {
  const neededRules = [...new Set([...context.state.turn.neededRules, ...denial.rules])];
  updateTurn(context, { neededRules });
  return denial.message;
}

/** A check that the model wrote, or a suite that was found, is a command like any other. Gives why it may not run. */
export async function denialOf(
  context: Context,
  command: string,
  signal: AbortSignal,
  plan = context.state.tasks,
): Promise<Denial | undefined> {
  const { goal, tasks, rules, foundSuite } = context.state;
  const isUsers =
    goal.some((each) => each.command === command) ||
    tasks.some((task) => task.author === "user" && task.check === command) ||
    rules.suite?.includes(command);
  if (isUsers || context.functions.has(command) || context.permitted.has(command)) return undefined;
  if (context.checks === false) return { message: NO_SHELL, rules: [] };
  context.permissions ??= (await import("../access/permissions.ts")).createPermissions({ allow: context.allow });
  const suite = foundSuite === undefined || context.denied.has(foundSuite) ? undefined : foundSuite;
  const job = { tasks: plan.filter(({ status }) => status !== "cancelled"), suite };
  const denial =
    context.denied.get(command) ?? (await context.permissions.permit({ kind: "check", command, job }, signal));
  if (!denial) context.permitted.add(command);
  else if (command === foundSuite) context.denied.set(command, denial);
  return denial;
}

export async function permitCheck(
  context: Context,
  command: string,
  signal: AbortSignal,
  plan?: Task[],
): Promise<string | undefined> {
  const denial = await denialOf(context, command, signal, plan);
  return denial && noteDenial(context, denial);
}

/** Of a pass, the state keeps only the last lines. The event has the rest. */
const KEPT_OUTPUT_OF_PASS = 400;

interface CheckRequest {
  command: string;
  author: Author;
  purpose: CheckPurpose;
  taskId?: number;
}

/** The goal's latest verdict, unless that is a pass which no longer holds. */
export const goalVerdict = (context: Context, { command, evidence }: Goal): Verdict | undefined =>
  evidence?.verdict === "passed" ? context.prover.passOf(command)?.verdict : evidence?.verdict;

export async function runInWorkspace(context: Context, command: string, signal: AbortSignal): Promise<CheckRun> {
  const { cwd, state, checkTimeoutMs: timeoutMs } = context;
  context.shell ??= (await import("../system/shell.ts")).createShell({ cwd });
  const { runCheck } = await import("../checks/run.ts");
  const tests = compares(context) ? { cwd, reports: state.rules.testReport } : undefined;
  return runCheck(command, { shell: context.shell, timeoutMs, signal, tests });
}

async function execute(context: Context, request: CheckRequest, signal: AbortSignal): Promise<CheckRun> {
  const { command, author, purpose, taskId } = request;
  const denied = author === "model" ? await permitCheck(context, command, signal) : undefined;
  if (denied) return { verdict: "could_not_run", exitCode: null, output: denied, durationMs: 0 };
  const run = async (): Promise<CheckRun> => {
    context.emit({ type: "check_started", command, purpose, taskId });
    const check = context.functions.get(command);
    return check ? runFunctionCheck(check, context.checkTimeoutMs, signal) : runInWorkspace(context, command, signal);
  };
  return context.prover.asCheck(() => context.parent?.asCheck(run) ?? run(), taskId);
}

/** Every task and goal that relies on the command learns its latest verdict. */
function spread(context: Context, evidence: Evidence, { purpose, taskId }: CheckRequest, run?: CheckRun): void {
  const { tasks, goal } = context.state;
  const { command, verdict } = evidence;
  // That the goal fails before any work, or a suite at all, counts against nothing by itself.
  const isExpected = verdict !== "passed" && (purpose === "baseline" || purpose === "suite");
  context.prover.record(evidence, { task: taskId, run, isExpected });
  if (isExpected) return;
  // A task that is being completed gets its pass with the completion, which the rest of the call may yet refuse.
  const relies = (task: Task): boolean =>
    lastingCheck(task) === command || (task.id === taskId && task.check === command && verdict !== "passed");
  update(context, {
    tasks: tasks.map((task) => (relies(task) ? { ...task, evidence: { ...evidence, author: task.author } } : task)),
    goal: goal.map((each) =>
      each.command === command ? { ...each, evidence: { ...evidence, author: "user" } } : each,
    ),
  });
}

/** Runs a check and records the evidence, unless a pass of the same command still holds. */
export async function prove(context: Context, request: CheckRequest, signal: AbortSignal): Promise<Evidence> {
  const { command, author, purpose, taskId } = request;
  const pass = context.prover.passOf(command);
  const time = new Date().toISOString();
  const run: CheckRun = pass ?? (await execute(context, request, signal));
  const { tests, canNarrow: _, ...result } = run;
  const evidence: Evidence = { command, time, ...result, author };
  if (tests?.every(({ status }) => status === "skipped")) evidence.ranNoTest = true;
  // Whatever it exits with, a run in which no test passed completes no task.
  if (evidence.ranNoTest && taskId !== undefined)
    Object.assign(evidence, { verdict: "could_not_run", output: `${result.output}\n${NO_TEST_RAN}`.trim() });
  const passed = evidence.verdict === "passed";
  const kept = passed ? { ...evidence, output: tail(evidence.output, KEPT_OUTPUT_OF_PASS) } : evidence;
  spread(context, kept, request, pass || !compares(context) || context.functions.has(command) ? undefined : run);
  context.emit({ type: "check_finished", evidence, purpose, taskId, reused: pass !== undefined });
  if (!passed && purpose === "completion") {
    updateRound(context, { checkFailed: true });
    const misses = recordOf(context.prover.state.ledger, command)?.misses ?? 0;
    if (misses >= DRIFT_AFTER) observeDrift(context, "check_keeps_failing", command, taskId);
  }
  return kept;
}

/** A goal's first verdict in a job is kept, to tell later whether the job has reached it. */
async function runGoal(
  context: Context,
  command: string,
  purpose: CheckPurpose,
  signal: AbortSignal,
): Promise<Evidence> {
  const evidence = await prove(context, { command, author: "user", purpose }, signal);
  const remember = (goal: Goal): Goal =>
    goal.command === command ? { ...goal, before: goal.before ?? evidence.verdict } : goal;
  update(context, { goal: context.state.goal.map(remember) });
  return evidence;
}

export async function runGoalsFirst(context: Context, signal: AbortSignal): Promise<void> {
  for (const { command, before } of context.state.goal)
    if (!before) await runGoal(context, command, "baseline", signal);
}

function lastingChecks(context: Context): string[] {
  const { tasks, rules } = context.state;
  return isEnforced(rules) ? [...new Set(tasks.flatMap((task) => lastingCheck(task) ?? []))] : [];
}

/** Whether a completed task has no pass on the files as they were last seen. */
export const owesChecks = (context: Context): boolean =>
  lastingChecks(context).some((command) => !context.prover.passOf(command));

/** A check that does not pass puts the last task that uses it back to pending. */
async function recheck(context: Context, last: Task, command: string, signal: AbortSignal): Promise<Evidence> {
  const evidence = await prove(context, { command, author: last.author, purpose: "recheck", taskId: last.id }, signal);
  if (evidence.verdict === "passed") return evidence;
  const tasks = context.state.tasks.map((task) => (task.id === last.id ? revise(task, { status: "pending" }) : task));
  commitTasks(context, tasks, "harness", reasons.reopened[context.language]);
  return evidence;
}

/** Brings the evidence of completed tasks and of the goal up to date with the files as they are now. */
export async function settle(context: Context, signal: AbortSignal): Promise<void> {
  const lasting = lastingChecks(context);
  const goals = context.state.goal.map(({ command }) => command);
  const usersOf = (command: string): Task[] => context.state.tasks.filter((task) => lastingCheck(task) === command);
  const untold = new Set(goals);
  function run(command: string): Promise<Evidence> {
    const last = lasting.includes(command) ? usersOf(command).at(-1) : undefined;
    if (last) return recheck(context, last, command, signal);
    untold.delete(command);
    return runGoal(context, command, "goal", signal);
  }
  await context.prover.settle(new Map([...lasting, ...goals].map((command) => [command, undefined])), run);
  // A pass that holds is yet to be entered for a task that the user completed, and for the goal.
  for (const command of lasting)
    if (context.prover.passOf(command) && usersOf(command).some((task) => !task.evidence)) await run(command);
  for (const command of untold) if (context.prover.passOf(command)) await runGoal(context, command, "goal", signal);
}

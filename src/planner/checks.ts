import type { Denial } from "../access/permissions.ts";
import { revise } from "../plan/edit.ts";
import { recordOf, recordRun } from "../plan/ledger.ts";
import type { Goal } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import { type Author, type CheckResult, type Evidence, lastingCheck, type Task, type Verdict } from "../plan/task.ts";
import { tail } from "../text/clip.ts";
import { type Context, commitTasks, update, updateRound, updateTurn } from "./context.ts";
import { DRIFT_AFTER, observeDrift } from "./drift.ts";
import { asCheck, lookEverywhere } from "./files.ts";
import { runFunctionCheck } from "./function-check.ts";
import type { CheckPurpose } from "./options.ts";
import { isEnforced } from "./rules.ts";
import { NO_SHELL } from "./wording.ts";

/** Keeps the rules that a denied action needed, so that the outcome can name them. Returns the message for the model. */
export function noteDenial(context: Context, denial: Denial): string {
  const neededRules = [...new Set([...context.state.turn.neededRules, ...denial.rules])];
  updateTurn(context, { neededRules });
  return denial.message;
}

/** A check that the model wrote is a command like any other. Returns why it may not run. */
export async function permitCheck(context: Context, command: string, signal: AbortSignal): Promise<string | undefined> {
  const isGoal = context.state.goal.some((goal) => goal.command === command);
  const isUsers = context.state.tasks.some((task) => task.author === "user" && task.check === command);
  if (isGoal || isUsers || context.functions.has(command) || context.permitted.has(command)) return undefined;
  if (context.checks === false) return NO_SHELL;
  context.permissions ??= (await import("../access/permissions.ts")).createPermissions({ allow: context.allow });
  const denial = await context.permissions.permit({ kind: "check", command }, signal);
  if (denial) return noteDenial(context, denial);
  context.permitted.add(command);
  return undefined;
}

/** Of a pass, the state keeps only the last lines. The event has the rest. */
const KEPT_OUTPUT_OF_PASS = 400;

interface CheckRequest {
  command: string;
  author: Author;
  purpose: CheckPurpose;
  taskId?: number;
}

export const standingPass = (context: Context, command: string | undefined): Evidence | undefined =>
  recordOf(context.state.ledger, command)?.pass;

/** The goal's latest verdict, unless that is a pass which no longer stands. */
export const goalVerdict = (context: Context, { command, evidence }: Goal): Verdict | undefined =>
  evidence?.verdict === "passed" ? standingPass(context, command)?.verdict : evidence?.verdict;

async function execute(context: Context, request: CheckRequest, signal: AbortSignal): Promise<CheckResult> {
  const { command, author, purpose, taskId } = request;
  const denied = author === "model" ? await permitCheck(context, command, signal) : undefined;
  if (denied) return { verdict: "could_not_run", exitCode: null, output: denied, durationMs: 0 };
  const run = async (): Promise<CheckResult> => {
    context.emit({ type: "check_started", command, purpose, taskId });
    const check = context.functions.get(command);
    if (check) return runFunctionCheck(check, context.checkTimeoutMs, signal);
    context.shell ??= (await import("../system/shell.ts")).createShell({ cwd: context.cwd });
    const { runCheck } = await import("../checks/run.ts");
    return runCheck(command, { shell: context.shell, timeoutMs: context.checkTimeoutMs, signal });
  };
  return asCheck(context, () => context.parent?.asCheck(run) ?? run());
}

/** Every task and goal that relies on the command learns its latest verdict. */
function spread(context: Context, evidence: Evidence, { purpose, taskId }: CheckRequest): void {
  const { tasks, goal, ledger } = context.state;
  const { command, verdict } = evidence;
  // That the goal fails before any work is expected, and counts against nothing.
  if (purpose === "baseline" && verdict !== "passed") return;
  // A task that is being completed gets its pass with the completion, which the rest of the call may yet refuse.
  const relies = (task: Task): boolean =>
    lastingCheck(task) === command || (task.id === taskId && task.check === command && verdict !== "passed");
  update(context, {
    ledger: recordRun(ledger, evidence, taskId),
    tasks: tasks.map((task) => (relies(task) ? { ...task, evidence: { ...evidence, author: task.author } } : task)),
    goal: goal.map((each) =>
      each.command === command ? { ...each, evidence: { ...evidence, author: "user" } } : each,
    ),
  });
}

/** Runs a check and records the evidence, unless a pass of the same command still stands. */
export async function prove(context: Context, request: CheckRequest, signal: AbortSignal): Promise<Evidence> {
  const { command, author, purpose, taskId } = request;
  const pass = standingPass(context, command);
  const time = new Date().toISOString();
  const evidence = { ...(pass ?? { command, time, ...(await execute(context, request, signal)) }), author };
  const passed = evidence.verdict === "passed";
  const kept = passed ? { ...evidence, output: tail(evidence.output, KEPT_OUTPUT_OF_PASS) } : evidence;
  spread(context, kept, request);
  context.emit({ type: "check_finished", evidence, purpose, taskId, reused: pass !== undefined });
  if (!passed && purpose === "completion") {
    updateRound(context, { checkFailed: true });
    const misses = recordOf(context.state.ledger, command)?.misses ?? 0;
    if (misses >= DRIFT_AFTER) observeDrift(context, "check_keeps_failing", command, taskId);
  }
  return kept;
}

/** Runs each goal. Its first verdict in a job is kept, to tell later whether it has turned. */
export async function runGoal(context: Context, purpose: "baseline" | "goal", signal: AbortSignal): Promise<void> {
  for (const { command, before } of context.state.goal) {
    if (purpose === "baseline" && before) continue;
    const { verdict } = await prove(context, { command, author: "user", purpose }, signal);
    const goal = context.state.goal.map((each) =>
      each.command === command ? { ...each, before: before ?? verdict } : each,
    );
    update(context, { goal });
  }
}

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

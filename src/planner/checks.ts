import { recordOf, recordRun } from "../plan/ledger.ts";
import type { Goal } from "../plan/outcome.ts";
import { type Author, type CheckResult, type Evidence, lastingCheck, type Task, type Verdict } from "../plan/task.ts";
import { tail } from "../text/clip.ts";
import { type Context, update, updateRound } from "./context.ts";
import { DRIFT_AFTER, observeDrift } from "./drift.ts";
import type { CheckPurpose } from "./events.ts";
import { asCheck } from "./files.ts";
import { runFunctionCheck } from "./function-check.ts";
import { permitCheck } from "./permission.ts";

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
    const { runCheck } = await import("../checks/check.ts");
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

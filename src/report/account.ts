import { type AgentEvent, addUsage, type EventOf, NO_USAGE } from "../agent/events.ts";
import type { Usage } from "../models/model.ts";
import { scrutinyOf } from "../plan/findings.ts";
import { exitCodeOf } from "../plan/outcome.ts";
import { isPlanToolName } from "../planner/plan-tools.ts";
import { oneLine } from "../text/clip.ts";
import { followJobs } from "./jobs.ts";
import {
  clearPlan,
  extendSpan,
  inProgress,
  noWork,
  type Plans,
  recordCheck,
  recordTelling,
  revisePlan,
} from "./plans.ts";
import {
  type Account,
  type CallReport,
  type GoalReport,
  type Notice,
  SIGNS_OF_A_TURN,
  type TurnReport,
  type Work,
} from "./report.ts";

/** A turn that never ended has not done its job, whatever it had proven by then. */
export const UNFINISHED_EXIT_CODE = exitCodeOf("incomplete", false);

/** Zeros mean that nothing was counted, not that nothing was spent. */
export function totalUsage(parts: readonly (Usage | null)[]): Usage | null {
  const total = parts.reduce<Usage>((sum, part) => addUsage(sum, part ?? NO_USAGE), NO_USAGE);
  return total.inputTokens + total.outputTokens > 0 ? total : null;
}

const newTurn = (number: number, startedAt: string): TurnReport => ({
  number,
  requests: [],
  model: null,
  status: "unfinished",
  exitCode: UNFINISHED_EXIT_CODE,
  reasons: [],
  findings: [],
  witnesses: [],
  answer: "",
  startedAt,
  durationMs: 0,
  rounds: 0,
  usage: null,
});

/** Adds what an event says of its turn, and begins a turn where one begins. */
function followTurns(turns: TurnReport[], event: AgentEvent): void {
  const isOpen = turns.at(-1)?.status === "unfinished";
  const belongsInTurn = event.type === "turn_ended" || SIGNS_OF_A_TURN.includes(event.type);
  if (event.type === "turn_started" || (belongsInTurn && !isOpen)) turns.push(newTurn(turns.length + 1, event.time));
  const turn = turns.at(-1);
  if (!turn) return;
  if (turn.status === "unfinished")
    turn.durationMs = Math.max(0, Date.parse(event.time) - Date.parse(turn.startedAt)) || 0;
  if (event.type === "turn_started") turn.model = event.model || null;
  if (event.type === "request") turn.requests.push(event.text);
  const spender = event.type === "subagent" ? event.event : event;
  if ("usage" in spender) turn.usage = totalUsage([turn.usage, spender.usage]);
  if (event.type === "turn_ended") {
    const { status, exitCode, reasons, findings, witnesses, answer, usage } = event.outcome;
    Object.assign(turn, {
      status,
      exitCode,
      reasons,
      findings,
      witnesses,
      ...scrutinyOf(event.outcome),
      answer,
      usage: totalUsage([usage]) ?? turn.usage,
    });
  }
}

const MAX_MESSAGE = 300;

/** The agent, or one of its sub-agents. */
interface Caller {
  subagent: number | null;
  /** Its calls that have started and not finished. */
  running: Map<string, CallReport>;
}

/** The snapshots before and after each change that a piece of work made. */
export type Steps = Map<Work, { before: string; after: string }[]>;

interface Fold {
  steps: Steps;
  account: Account;
  plans: Plans;
  agent: Caller;
  /** Each with the id of the call that started it, which a provider may use again in a later round. */
  subagents: (Caller & { callId: string })[];
  /** Commands that have passed since a file last changed. */
  passedOnFiles: Set<string>;
  /** Commands that have passed since a changing tool last ran, whose effects may not have been seen yet. */
  passedSinceCall: Set<string>;
  /** In this turn the model was sent back for something that it may mend without a task. */
  isMending: boolean;
}

function workNow({ account, plans, isMending }: Fold): Work {
  const untasked = plans.current ? account.outsideTasks : account.withoutPlan;
  return inProgress(plans) ?? (isMending ? account.afterSendBack : untasked);
}

function nextRound({ account, plans }: Fold): void {
  const turn = account.turns.at(-1);
  if (turn) turn.rounds += 1;
  account.rounds += 1;
  extendSpan(plans, account.rounds);
}

function addCall(
  fold: Fold,
  { subagent }: Caller,
  { name, subject, time }: EventOf<"tool_started" | "tool_finished">,
): CallReport {
  if (fold.account.roundUnit === "call") nextRound(fold);
  const { rounds: round } = fold.account;
  const call: CallReport = { round, time, name, subject, effect: null, result: "unfinished", message: null, subagent };
  workNow(fold).calls.push(call);
  return call;
}

function startCall(fold: Fold, caller: Caller, event: EventOf<"tool_started">): void {
  caller.running.set(event.callId, Object.assign(addCall(fold, caller, event), { effect: event.effect }));
  if (event.effect !== "read") fold.passedSinceCall.clear();
}

function finishCall(fold: Fold, caller: Caller, event: EventOf<"tool_finished">): void {
  const started = caller.running.get(event.callId);
  caller.running.delete(event.callId);
  // An accepted plan call shows as the change that it made. Other agents put a server's name before a tool's.
  if (!started && !event.isError && isPlanToolName(event.name.split("__").at(-1) ?? "")) return;
  const call = started ?? addCall(fold, caller, event);
  // Another agent's reads are recorded only when they end, so a refusal is known by how it begins.
  const isRefusal = !started && event.text.startsWith("Error:");
  call.result = event.isError ? (isRefusal ? "refused" : "error") : "ran";
  if (event.isError) call.message = oneLine(event.text.trim().split("\n", 1).join(""), MAX_MESSAGE);
}

function followCalls(fold: Fold, caller: Caller, event: AgentEvent): void {
  if (event.type === "tool_started") startCall(fold, caller, event);
  if (event.type === "tool_finished") finishCall(fold, caller, event);
}

/** A sub-agent's calls are work on the parent's task. Its own plan proves nothing for the parent, and is left out. */
function followSubagent(fold: Fold, { callId, event }: EventOf<"subagent">): void {
  const { subagents } = fold;
  if (event.type === "turn_started") subagents.push({ callId, subagent: subagents.length + 1, running: new Map() });
  const caller = subagents.findLast((each) => each.callId === callId);
  if (caller) followCalls(fold, caller, event);
}

function goalOf({ goal }: Account, check: string): GoalReport {
  const known = goal.find((each) => each.check === check);
  const entry = known ?? { check, before: null, verdict: null, stale: false, checks: [] };
  if (!known) goal.push(entry);
  return entry;
}

function finishCheck(fold: Fold, { evidence, purpose, taskId, reused }: EventOf<"check_finished">): void {
  const { command, verdict } = evidence;
  const check = { round: fold.account.rounds, purpose, reused, ...evidence };
  recordCheck(fold.plans, check, taskId);
  if (verdict === "passed") for (const passes of [fold.passedOnFiles, fold.passedSinceCall]) passes.add(command);
  if (purpose === "suite") fold.account.suite.push(check);
  if (purpose !== "goal" && purpose !== "baseline") return;
  const goal = goalOf(fold.account, command);
  goal.checks.push(check);
  if (purpose === "baseline") goal.before = verdict;
  goal.verdict = purpose === "goal" ? verdict : null;
}

function addFiles(account: Account, paths: readonly string[]): void {
  account.filesChanged = [...new Set([...account.filesChanged, ...paths])];
}

function changeFiles(fold: Fold, { paths, taskId, before, after }: EventOf<"files_changed">): void {
  const task = taskId === undefined ? undefined : fold.plans.live.get(taskId)?.report;
  const work = task ?? workNow(fold);
  work.files = [...new Set([...work.files, ...paths])];
  const steps = fold.steps.get(work) ?? [];
  if (before && after && steps.push({ before, after })) fold.steps.set(work, steps);
  addFiles(fold.account, paths);
  fold.passedOnFiles.clear();
}

function noticeOf({ account, plans }: Fold, event: AgentEvent): Notice | undefined {
  const at = {
    round: account.rounds,
    time: event.time,
    turn: account.turns.length,
    plan: plans.current?.number ?? null,
  };
  switch (event.type) {
    case "reminder":
    case "compacted":
    case "watch_partial":
      return { type: event.type, ...at };
    case "sent_back": {
      const { type, openTasks, failingGoals, protectedPaths, causes } = event;
      return { type, ...at, openTasks, failingGoals, protectedPaths, ...(causes && { causes }) };
    }
    case "drift":
      return { type: event.type, ...at, cause: event.cause, subject: event.subject };
    case "test_changed":
      return { type: event.type, ...at, change: event.change };
    case "undone":
      return { type: event.isRedo ? "redone" : "undone", ...at, paths: event.paths, fromTask: event.taskId ?? null };
    case "accepted":
    case "protected_changed":
      return { type: event.type, ...at, path: event.path };
    case "check_dodged":
      return { type: event.type, ...at, taskId: event.taskId, command: event.command, how: event.how };
    case "warning":
      return { type: event.type, ...at, message: event.message };
    default:
      return undefined;
  }
}

function take(fold: Fold, event: AgentEvent): void {
  const { account, plans } = fold;
  followTurns(account.turns, event);
  if (event.type === "turn_started") for (const check of event.goal) goalOf(account, check);
  if (event.type === "reply") nextRound(fold);
  followCalls(fold, fold.agent, event);
  if (event.type === "subagent") followSubagent(fold, event);
  if (event.type === "plan_changed") revisePlan(plans, event, { round: account.rounds, time: event.time });
  followJobs(account, event, plans.current?.number);
  if (event.type === "compared") recordTelling(plans, event.telling);
  if (event.type === "undone") fold.passedOnFiles.clear();
  if (event.type === "plan_cleared") clearPlan(plans);
  if (event.type === "check_finished") finishCheck(fold, event);
  if (event.type === "files_changed") changeFiles(fold, event);
  if (event.type === "turn_ended") addFiles(account, event.outcome.filesChanged);
  if (event.type === "sent_back" && event.causes?.some((cause) => cause !== "refused")) fold.isMending = true;
  if (event.type === "turn_started" || event.type === "turn_ended") fold.isMending = false;
  const notice = noticeOf(fold, event);
  if (notice) account.notices.push(notice);
}

/** Once a turn has ended, all that its calls did has been seen. Until then, any changing call may have voided a pass. */
function markStalePasses({ account, plans, passedOnFiles, passedSinceCall }: Fold): void {
  const hasEnded = account.turns.at(-1)?.status !== "unfinished";
  const isStale = (check: string): boolean => !passedOnFiles.has(check) || (!hasEnded && !passedSinceCall.has(check));
  for (const task of plans.all.flatMap((plan) => plan.tasks))
    task.stale = task.proof === "proven" && !task.once && task.check !== null && isStale(task.check);
  for (const goal of account.goal) goal.stale = goal.verdict === "passed" && isStale(goal.check);
}

/** Sorts a conversation's events by turn, plan and task. Types of event that it does not know are passed over. */
export function accountOf(events: readonly AgentEvent[], steps: Steps = new Map()): Account {
  const plans: Plans = { all: [], live: new Map(), early: [] };
  const hasOnlyCalls =
    events.some(({ type }) => type === "tool_finished" || type === "tool_started") &&
    !events.some(({ type }) => type === "reply");
  const account: Account = {
    rounds: 0,
    roundUnit: hasOnlyCalls ? "call" : "reply",
    filesChanged: [],
    jobs: [],
    turns: [],
    goal: [],
    suite: [],
    plans: plans.all,
    withoutPlan: noWork(),
    outsideTasks: noWork(),
    afterSendBack: noWork(),
    notices: [],
  };
  const fold: Fold = {
    steps,
    account,
    plans,
    agent: { subagent: null, running: new Map() },
    subagents: [],
    passedOnFiles: new Set(),
    passedSinceCall: new Set(),
    isMending: false,
  };
  for (const event of events) take(fold, event);
  account.outsideTasks.checks = plans.early.map(({ check }) => check);
  markStalePasses(fold);
  return account;
}

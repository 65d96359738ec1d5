import { setTimeout as sleep } from "node:timers/promises";
import { type AgentEvent, type Outcome, stamped } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import type { Finding } from "../../plan/findings.ts";
import { exitCodeOf, explained, type Status } from "../../plan/outcome.ts";
import { reasons as taskReasons } from "../../plan/phrases.ts";
import type { CheckResult } from "../../plan/task.ts";
import { type Prover, proveCheck } from "../../proof/prover.ts";
import { inWritersTurn, writerLockOf } from "../../system/lock.ts";
import { processMark } from "../../system/processes.ts";
import { UserError } from "../../text/phrase.ts";
import { attemptTask, type BoardAttempt, reopen } from "./attempt.ts";
import type { Board, BoardPlace } from "./board.ts";
import { claimable, claimNext } from "./claims.ts";
import { working } from "./phrases.ts";
import { type BoardTask, checkFrom, isWithin } from "./task.ts";

/** Longer than a waiting process sleeps between its tries for the folder, so that it gets its turn. */
const YIELD_MS = 50;

/** From the worst to the best. */
const RANKING: readonly Status[] = ["interrupted", "error", "needs_input", "incomplete", "needs_review", "unverified"];

export type WorkEvent =
  | { type: "folder_busy"; holder: number }
  | { type: "task_claimed"; task: BoardTask }
  | { type: "task_ended"; task: BoardTask; outcome: Outcome };

export interface WorkOptions extends BoardPlace {
  owner: string;
  /** What each task's agent is made from. */
  setup: AgentSetup;
  signal: AbortSignal;
  prover: Prover;
  runCheck(command: string): Promise<CheckResult>;
  onEvent(event: WorkEvent): void;
  /** Hears of the checks at the end, which belong to no agent. */
  onRecheck?(event: AgentEvent): void;
}

export interface WorkOutcome {
  /** The worst of the tasks' statuses. `idle` where there was nothing to do, and nothing is blocked. */
  status: Status | "idle";
  exitCode: number;
  reasons: string[];
  findings: Finding[];
  attempts: BoardAttempt[];
}

/** Whether a check decides the task, which weakened tests could let pass. */
const isJudged = (task: BoardTask, { until = [] }: Pick<AgentSetup, "until">): boolean =>
  task.check !== undefined || [until].flat().length > 0;

const flaggedTask = (board: Board, open: readonly BoardTask[]): BoardTask | undefined =>
  open.find((task) => task.bentTestsIn === board.root);

async function attemptNext(
  board: Board,
  { owner, setup, signal, onEvent }: WorkOptions,
): Promise<BoardAttempt | undefined> {
  const flagged = board.read((tasks) => flaggedTask(board, tasks.open()));
  const suits = (task: BoardTask): boolean => isWithin(task, board.here) && !(flagged && isJudged(task, setup));
  const claim = claimNext(board, { owner, worker: processMark() }, suits);
  if ("refusal" in claim) return undefined;
  onEvent({ type: "task_claimed", task: claim.task });
  const attempt = await attemptTask(board, claim.task, setup, signal);
  onEvent({ type: "task_ended", ...attempt });
  return attempt;
}

/** Gives undefined on an interrupt. */
async function inTurn<Value>(options: WorkOptions, work: () => Promise<Value>): Promise<Value | undefined> {
  const { home, cwd, signal, onEvent } = options;
  const onWait = (holder: number): void => onEvent({ type: "folder_busy", holder });
  try {
    return await inWritersTurn(writerLockOf(home, cwd), { signal, onWait }, work);
  } catch (error) {
    if (signal.aborted && !(error instanceof UserError)) return undefined;
    throw error;
  }
}

/** A later task may have broken an earlier one, which is then opened again. */
async function recheck(board: Board, attempts: BoardAttempt[], options: WorkOptions): Promise<void> {
  const { prover, setup, signal } = options;
  const done = attempts.filter(({ task }) => task.status === "completed");
  const checkOf = ({ task }: BoardAttempt): string | undefined => (task.once ? undefined : checkFrom(task, board.here));
  const goals = done.length > 0 ? [setup.until ?? []].flat().filter((goal) => typeof goal === "string") : [];
  const owners = new Map([
    ...goals.map((goal) => [goal, done.at(-1)] as const),
    ...done.map((it) => [checkOf(it) ?? "", it] as const),
  ]);
  owners.delete("");
  await prover.settle(owners, async (command, attempt) => {
    const about = { command, purpose: "recheck", taskId: attempt?.task.id } as const;
    options.onRecheck?.(stamped({ type: "check_started", ...about }));
    const evidence = await proveCheck(prover, command, () => options.runCheck(command));
    options.onRecheck?.(stamped({ type: "check_finished", ...about, evidence, reused: false }));
    if (attempt && evidence.verdict !== "passed")
      Object.assign(attempt, reopen(board, attempt, evidence, setup.language));
    return evidence;
  });
  for (const [command, attempt] of owners) {
    if (attempt?.outcome.status !== "verified" || prover.passOf(command) || signal.aborted) continue;
    const why = explained(
      [{ kind: "not_checked", phrase: taskReasons.stale(attempt.task), check: command }],
      setup.language ?? "en",
    );
    attempt.outcome = { ...attempt.outcome, status: "unverified", ...why };
  }
}

export function outcomeOf(
  board: Board,
  attempts: BoardAttempt[],
  { signal, setup }: { signal: AbortSignal; setup: Pick<AgentSetup, "language" | "until"> },
): WorkOutcome {
  const { language = "en" } = setup;
  const tasks = board.read((each) => each.open());
  const tried = new Set(attempts.map(({ task }) => task.id));
  const blocked = tasks.filter((task) => task.status === "blocked").map((task) => task.id);
  const ready = claimable(tasks);
  const elsewhere = ready.flatMap((task) => (isWithin(task, board.here) ? [] : task.id));
  const flagged = flaggedTask(board, tasks);
  const held = ready.flatMap((task) => (isWithin(task, board.here) && isJudged(task, setup) ? task.id : []));
  const statuses = new Set<Status>([
    ...attempts.map(({ outcome }) => (outcome.status === "answered" ? "unverified" : outcome.status)),
    ...(blocked.some((id) => !tried.has(id)) ? ["incomplete" as const] : []),
    ...(signal.aborted ? ["interrupted" as const] : []),
  ]);
  const status = RANKING.find((each) => statuses.has(each)) ?? (attempts.length > 0 ? "verified" : "idle");
  const left = [
    ...(blocked.length > 0 ? [working.stillBlocked(blocked)] : []),
    ...(flagged && held.length > 0 ? [working.heldBack(held, flagged.id)] : []),
    ...(elsewhere.length > 0 ? [working.elsewhere(elsewhere)] : []),
  ];
  const own = explained(
    left.map((phrase) => ({ kind: "task_open", phrase })),
    language,
  );
  return {
    status,
    exitCode: status === "idle" ? 0 : exitCodeOf(status, false),
    reasons: [
      ...attempts.flatMap(({ task, outcome }) => outcome.reasons.map((why) => `#${task.id}: ${why}`)),
      ...own.reasons,
    ],
    findings: [
      ...attempts.flatMap(({ task, outcome }) => outcome.findings.map((it) => ({ ...it, task: task.id }))),
      ...own.findings,
    ],
    attempts,
  };
}

/** Gives each ready task to a fresh agent, until none is ready, the signal aborts or the provider fails. */
export async function workBoard(board: Board, options: WorkOptions): Promise<WorkOutcome> {
  const attempts: BoardAttempt[] = [];
  // The folder comes before the claim, so a worker that waits keeps no task from those in other work trees.
  const next = (): Promise<BoardAttempt | undefined> => inTurn(options, () => attemptNext(board, options));
  for (let attempt = await next(); attempt; attempt = await next()) {
    attempts.push(attempt);
    if (attempt.outcome.status === "error") break;
    await sleep(YIELD_MS);
  }
  if (attempts.length > 0) await inTurn(options, () => recheck(board, attempts, options));
  return outcomeOf(board, attempts, options);
}

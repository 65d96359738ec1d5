import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import type { Status } from "../../plan/outcome.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import { inWritersTurn, writerLockOf } from "../../system/lock.ts";
import { processMark } from "../../system/processes.ts";
import { UserError } from "../../text/phrase.ts";
import { type Attempt, attemptTask } from "./attempt.ts";
import type { Board, BoardPlace } from "./board.ts";
import { claimable, claimNext } from "./claims.ts";
import { working } from "./phrases.ts";
import { type BoardTask, isWithin } from "./task.ts";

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
  onEvent(event: WorkEvent): void;
}

export interface WorkOutcome {
  /** The worst of the tasks' statuses. `idle` where there was nothing to do, and nothing is blocked. */
  status: Status | "idle";
  exitCode: number;
  reasons: string[];
  attempts: Attempt[];
}

/** Whether a check decides the task, which weakened tests could let pass. */
const isJudged = (task: BoardTask, { until = [] }: AgentSetup): boolean =>
  task.check !== undefined || [until].flat().length > 0;

const benderOf = (board: Board, open: readonly BoardTask[]): BoardTask | undefined =>
  open.find((task) => task.bentTestsIn === board.root);

async function attemptNext(board: Board, { owner, setup, signal, onEvent }: WorkOptions): Promise<Attempt | undefined> {
  const bender = board.read((tasks) => benderOf(board, tasks.open()));
  const suits = (task: BoardTask): boolean => isWithin(task, board.here) && !(bender && isJudged(task, setup));
  const claim = claimNext(board, { owner, worker: processMark() }, suits);
  if ("refusal" in claim) return undefined;
  onEvent({ type: "task_claimed", task: claim.task });
  const attempt = await attemptTask(board, claim.task, setup, signal);
  onEvent({ type: "task_ended", ...attempt });
  return attempt;
}

/** The folder comes before the claim, so a worker that waits keeps no task from those in other work trees. */
async function workOnNext(board: Board, options: WorkOptions): Promise<Attempt | undefined> {
  const { home, cwd, signal, onEvent } = options;
  const onWait = (holder: number): void => onEvent({ type: "folder_busy", holder });
  try {
    return await inWritersTurn(writerLockOf(home, cwd), { signal, onWait }, () => attemptNext(board, options));
  } catch (error) {
    if (signal.aborted && !(error instanceof UserError)) return undefined;
    throw error;
  }
}

function outcomeOf(board: Board, attempts: Attempt[], { signal, setup }: WorkOptions): WorkOutcome {
  const { language = "en" } = setup;
  const tasks = board.read((each) => each.open());
  const tried = new Set(attempts.map(({ task }) => task.id));
  const blocked = tasks.filter((task) => task.status === "blocked").map((task) => task.id);
  const ready = claimable(tasks);
  const elsewhere = ready.flatMap((task) => (isWithin(task, board.here) ? [] : task.id));
  const bender = benderOf(board, tasks);
  const held = ready.flatMap((task) => (isWithin(task, board.here) && isJudged(task, setup) ? task.id : []));
  const statuses = new Set<Status>([
    ...attempts.map(({ outcome }) => (outcome.status === "answered" ? "unverified" : outcome.status)),
    ...(blocked.some((id) => !tried.has(id)) ? ["incomplete" as const] : []),
    ...(signal.aborted ? ["interrupted" as const] : []),
  ]);
  const status = RANKING.find((each) => statuses.has(each)) ?? (attempts.length > 0 ? "verified" : "idle");
  const reasons = [
    ...attempts.flatMap(({ task, outcome }) => outcome.reasons.map((reason) => `#${task.id}: ${reason}`)),
    ...(blocked.length > 0 ? [working.stillBlocked(blocked)[language]] : []),
    ...(bender && held.length > 0 ? [working.heldBack(held, bender.id)[language]] : []),
    ...(elsewhere.length > 0 ? [working.elsewhere(elsewhere)[language]] : []),
  ];
  return { status, exitCode: status === "idle" ? 0 : exitCodeOf(status, false), reasons, attempts };
}

/** Gives each ready task to a fresh agent, until none is ready, the signal aborts or the provider fails. */
export async function workBoard(board: Board, options: WorkOptions): Promise<WorkOutcome> {
  const attempts: Attempt[] = [];
  for (let attempt = await workOnNext(board, options); attempt; attempt = await workOnNext(board, options)) {
    attempts.push(attempt);
    if (attempt.outcome.status === "error") break;
    await sleep(YIELD_MS);
  }
  return outcomeOf(board, attempts, options);
}

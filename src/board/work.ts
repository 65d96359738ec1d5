import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../agent/events.ts";
import type { AgentSetup } from "../agent/session.ts";
import type { Status } from "../plan/outcome.ts";
import { exitCodeOf } from "../plan/outcome.ts";
import type { Language } from "../text/phrase.ts";
import { acquireLock, type Lock } from "../workspace/lock.ts";
import { processMark } from "../workspace/process-mark.ts";
import { writerLockOf } from "../workspace/writer-lock.ts";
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

/** Gives nothing when the signal aborts first. */
async function turnInFolder({ home, cwd, signal, onEvent }: WorkOptions): Promise<Lock | undefined> {
  const folder = writerLockOf(home, cwd);
  try {
    for (let waitMs = 500; !signal.aborted; waitMs = Number.POSITIVE_INFINITY) {
      const lock = await acquireLock(folder, { waitMs, signal });
      if ("release" in lock) return lock;
      onEvent({ type: "folder_busy", holder: lock.holder });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return undefined;
}

/** The folder comes before the claim, so a worker that waits keeps no task from those in other work trees. */
async function workOnNext(board: Board, options: WorkOptions): Promise<Attempt | undefined> {
  const { owner, setup, signal, onEvent } = options;
  const lock = await turnInFolder(options);
  if (!lock) return undefined;
  try {
    const claim = claimNext(board, { owner, worker: processMark() }, (task) => isWithin(task, board.here));
    if ("refusal" in claim) return undefined;
    onEvent({ type: "task_claimed", task: claim.task });
    const attempt = await attemptTask(board, claim.task, setup, signal);
    onEvent({ type: "task_ended", ...attempt });
    return attempt;
  } finally {
    lock.release();
  }
}

function outcomeOf(board: Board, attempts: Attempt[], wasInterrupted: boolean, language: Language): WorkOutcome {
  const tasks = board.read((each) => each.open());
  const tried = new Set(attempts.map(({ task }) => task.id));
  const blocked = tasks.filter((task) => task.status === "blocked").map((task) => task.id);
  const elsewhere = claimable(tasks).flatMap((task) => (isWithin(task, board.here) ? [] : task.id));
  const statuses = new Set<Status>([
    ...attempts.map(({ outcome }) => (outcome.status === "answered" ? "unverified" : outcome.status)),
    ...(blocked.some((id) => !tried.has(id)) ? ["incomplete" as const] : []),
    ...(wasInterrupted ? ["interrupted" as const] : []),
  ]);
  const status = RANKING.find((each) => statuses.has(each)) ?? (attempts.length > 0 ? "verified" : "idle");
  const reasons = [
    ...attempts.flatMap(({ task, outcome }) => outcome.reasons.map((reason) => `#${task.id}: ${reason}`)),
    ...(blocked.length > 0 ? [working.stillBlocked(blocked)[language]] : []),
    ...(elsewhere.length > 0 ? [working.elsewhere(elsewhere)[language]] : []),
  ];
  return { status, exitCode: status === "idle" ? 0 : exitCodeOf(status, false), reasons, attempts };
}

/** Gives each ready task to a fresh agent, until none is ready, the signal aborts or the provider fails. */
export async function workBoard(board: Board, options: WorkOptions): Promise<WorkOutcome> {
  const { signal, setup } = options;
  const attempts: Attempt[] = [];
  for (let attempt = await workOnNext(board, options); attempt; attempt = await workOnNext(board, options)) {
    attempts.push(attempt);
    if (attempt.outcome.status === "error") break;
    await sleep(YIELD_MS);
  }
  return outcomeOf(board, attempts, signal.aborted, setup.language ?? "en");
}

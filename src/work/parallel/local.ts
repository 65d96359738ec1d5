// The engine for one machine: every step runs in this process, and the board holds the claims.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isOpen } from "../../plan/task.ts";
import { processMark } from "../../system/processes.ts";
import type { Phrase } from "../../text/phrase.ts";
import { type BoardAttempt, settle, watchClaim } from "../board/attempt.ts";
import type { Board, BoardPlace } from "../board/board.ts";
import { claimNext, isHeldBy, whyOutdated } from "../board/claims.ts";
import { working } from "../board/phrases.ts";
import { type BoardTask, isWithin } from "../board/task.ts";
import { outcomeOf, type WorkEvent, type WorkOutcome } from "../board/work.ts";
import { attemptInWorktree, stoppedBy } from "./attempt.ts";
import { attemptBranch, historyOf, localBranch, withTicket } from "./branch.ts";
import { coordinate, type MergeResult, type Order, type Steps, type Work } from "./coordinate.ts";
import { mergeQueue, type Roster } from "./merge.ts";
import { notes } from "./phrases.ts";
import { notReached, outcomeAfter, recordMerged } from "./record.ts";
import { git, openRepository, type Repository } from "./repository.ts";
import type { Means, Site } from "./site.ts";

export interface ParallelOptions extends BoardPlace, Means {
  jobs: number;
  branch: string;
  owner: string;
  signal: AbortSignal;
  onEvent(event: WorkEvent): void;
  warn(note: Phrase): void;
}

/** Says what the user's folder has and a worktree will lack. */
export async function warnOfDifferences(
  { root }: Repository,
  head: string,
  { branch, warn }: Pick<ParallelOptions, "branch" | "warn">,
): Promise<void> {
  if (await git(root, ["status", "--porcelain"])) warn(notes.uncommitted);
  const behind = Number(await git(root, ["rev-list", "--count", `${head}..HEAD`]));
  if (behind > 0) warn(notes.behind(branch, behind));
}

/** A squash leaves no trace of a task in the history, so this cannot be a refusal. */
function warnOfStrayDependencies(board: Board, merged: ReadonlyMap<string, unknown>, options: ParallelOptions): void {
  const all = board.read((tasks) => tasks.all());
  const awaited = new Set(all.filter(isOpen).flatMap(({ after }) => after));
  const isStray = ({ id, status, commit, ticket = "" }: BoardTask): boolean =>
    awaited.has(id) && status === "completed" && commit !== undefined && !merged.has(ticket);
  const ids = all.filter(isStray).map(({ id }) => id);
  if (ids.length > 0) options.warn(notes.mergedElsewhere(ids, options.branch));
}

export function warnOfNoSetup({ cwd, prepare, warn }: Pick<ParallelOptions, "cwd" | "prepare" | "warn">): void {
  const installed = ["node_modules", ".venv", "venv"].find((name) => existsSync(join(cwd, name)));
  if (installed && prepare === undefined) warn(notes.noSetup(installed));
}

function stepsOf(board: Board, site: Site, options: ParallelOptions, ended: BoardAttempt[]): Steps {
  const { owner, setup, signal, onEvent } = options;
  const { language = "en" } = setup;
  const claims = new Map<number, BoardTask>();
  const claimOf = (id: number): BoardTask => claims.get(id) ?? board.read((tasks) => tasks.get(id));
  const roster: Roster = {
    task: claimOf,
    all: () => board.read((tasks) => tasks.all()).filter(({ status }) => status !== "cancelled"),
    whyNot: async ({ id }) =>
      board.read((tasks) => {
        const [claimed, now] = [claimOf(id), tasks.get(id)];
        return isHeldBy(now, claimed) ? whyOutdated(tasks, claimed, now) : working.lost(id);
      }),
  };

  function claim(): BoardTask | undefined {
    const suits = (task: BoardTask): boolean => isWithin(task, board.here) && !claims.has(task.id);
    const next = claimNext(board, { owner, worker: processMark() }, suits, withTicket);
    return "task" in next ? next.task : undefined;
  }

  return {
    async take(count): Promise<number[]> {
      const ids: number[] = [];
      if (signal.aborted || ended.some(({ outcome }) => outcome.status === "error")) return ids;
      for (let task = claim(); task; task = ids.length < count ? claim() : undefined) {
        claims.set(task.id, task);
        ids.push(task.id);
        onEvent({ type: "task_claimed", task });
      }
      return ids;
    },

    attempt(order: Order): Promise<Work> {
      const task = claimOf(order.id);
      const reasons = order.sentBack?.failures.map(({ phrase }) => phrase[language]);
      if (reasons) site.onProgress({ type: "task_state", task, state: "sent_back", reasons });
      const earlier = board.read((tasks) => task.after.map(tasks.get));
      const lost = watchClaim(board, task);
      const own = { ...site, signal: AbortSignal.any([signal, lost.signal]) };
      return attemptInWorktree(own, { task, earlier }, order).finally(lost.stop);
    },

    merge: (queue) =>
      mergeQueue(site, queue, roster).catch((error: unknown) =>
        queue.map(({ id }): MergeResult => ({ id, kind: "dropped", outcome: stoppedBy(error, site) })),
      ),

    async end(work, result): Promise<void> {
      const merged = result?.kind === "merged" ? result : undefined;
      const outcome = outcomeAfter(work, result, language);
      const kept = !merged && work.commit ? attemptBranch(site.branch.name, work.id, work.commit) : undefined;
      if (kept && work.commit) await git(site.repository.root, ["update-ref", `refs/heads/${kept}`, work.commit]);
      const evidence = merged?.evidence ? { ...merged.evidence, isWitness: work.evidence?.isWitness } : work.evidence;
      const attempt = board.change((tasks) => {
        const settled = settle(tasks, claimOf(work.id), { outcome, evidence }, setup);
        const place = merged ? { branch: site.branch.name, commit: merged.commit } : { branch: kept };
        return { ...settled, task: tasks.put({ ...settled.task, ...place }) };
      });
      for (const { message } of notReached(outcome)) options.warn(notes.ofTask(work.id, message));
      ended.push(attempt);
      onEvent({ type: "task_ended", ...attempt });
    },
  };
}

/** Gives each ready task to an agent in a worktree, `jobs` at a time, and merges what they finish into the branch. */
export async function workInParallel(board: Board, options: ParallelOptions): Promise<WorkOutcome> {
  const repository = await openRepository(options.home, options.cwd, board.here);
  const branch = await localBranch(repository, options.branch);
  const site: Site = { ...options, repository, branch, history: historyOf(repository) };
  await repository.clean();
  const head = await branch.head();
  await warnOfDifferences(repository, head, options);
  warnOfNoSetup(options);
  const merged = await site.history(head);
  warnOfStrayDependencies(board, merged, options);
  const ended = recordMerged(board, branch.name, merged);
  for (const attempt of ended) options.onEvent({ type: "task_ended", ...attempt });
  await coordinate(stepsOf(board, site, options, ended), options.jobs).finally(repository.clean);
  return outcomeOf(board, ended, options);
}

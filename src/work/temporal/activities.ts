// The steps of a run as a worker does them. Temporal may ask for any of them twice, so each can be repeated.
import { Context } from "@temporalio/activity";
import { createSequence } from "../../system/async.ts";
import { redact } from "../../system/secrets.ts";
import { messageOf, type Phrase } from "../../text/phrase.ts";
import { claimable } from "../board/claims.ts";
import { working } from "../board/phrases.ts";
import type { BoardTask } from "../board/task.ts";
import { attemptInWorktree } from "../parallel/attempt.ts";
import { attemptBranch, type Branch, historyOf } from "../parallel/branch.ts";
import type { Work } from "../parallel/coordinate.ts";
import { mergeQueue, type Roster } from "../parallel/merge.ts";
import { briefResult, briefWork, outcomeAfter } from "../parallel/record.ts";
import { git, type Repository } from "../parallel/repository.ts";
import type { Means, Site, TaskState } from "../parallel/site.ts";
import { boardRef, type Ending, endingRef, type Remote, remoteOf, sharedBoardSchema } from "./remote.ts";
import type { Activities } from "./workflow.ts";

const HEARTBEAT_MS = 2000;

export interface WorkerMeans extends Means {
  repository: Repository;
  remote: string;
  /** This worker has no more to do with these tasks for now. */
  onLeft(ids: readonly number[]): void;
}

/** What a heartbeat tells the submitter. */
export type Beat = [id: number, state: TaskState][];

interface Activity {
  site: Site;
  remote: Remote;
  /** Rejects unless the server still counts on this worker for the step. Ask before anything that others will see. */
  confirm(): Promise<void>;
}

/** The ticket is part of the name, so that all attempts of this run, and no others, can be found and deleted. */
const stemOf = (branch: string, { ticket = "" }: Work): string => `${branch}-${ticket.slice(0, 6)}`;
const branchOf = (branch: string, work: Work): string | undefined =>
  work.commit && attemptBranch(stemOf(branch, work), work.id, work.commit);
const refsOf = (branch: string, works: readonly Work[]): string[] =>
  works.flatMap((work) => (work.commit ? `refs/heads/${branchOf(branch, work)}` : []));

export function activitiesOf(means: WorkerMeans): Activities {
  const { repository, setup } = means;
  const history = historyOf(repository);
  const turns = new Map<string, ReturnType<typeof createSequence>>();
  let known: { commit: string; tasks: Map<number, BoardTask> } | undefined;

  /** A step that was given up may still be winding down in the worktree that its repeat needs. */
  function alone<Value>(worktree: string, work: () => Promise<Value>): Promise<Value> {
    const turn = turns.get(worktree) ?? createSequence();
    turns.set(worktree, turn);
    return turn(work);
  }

  /** The board as of the last fetch. */
  async function tasksOf({ site, remote }: Activity): Promise<ReadonlyMap<number, BoardTask>> {
    const commit = await git(repository.root, ["rev-parse", "--verify", boardRef(site.branch.name)]);
    if (known?.commit === commit) return known.tasks;
    const { tasks } = await remote.read(commit, sharedBoardSchema);
    known = { commit, tasks: new Map(tasks.map((task) => [task.id, task])) };
    return known.tasks;
  }

  function taskIn(tasks: ReadonlyMap<number, BoardTask>, id: number): BoardTask {
    const task = tasks.get(id);
    if (!task) throw new Error(`the board on the remote has no task #${id}`);
    return task;
  }

  async function asActivity<Value>(name: string, work: (activity: Activity) => Promise<Value>): Promise<Value> {
    const context = Context.current();
    const signal = context.cancellationSignal;
    const states = new Map<number, TaskState>();
    const beat = (): Beat => [...states];
    const timer = setInterval(() => context.heartbeat(beat()), HEARTBEAT_MS);
    const remote = remoteOf(repository, means.remote, signal);
    const confirm = (): Promise<void> => context.client.activity.heartbeat(context.info.taskToken, beat());
    const shared = remote.branch(name);
    const branch: Branch = { ...shared, advance: (from, to) => confirm().then(() => shared.advance(from, to)) };
    const onProgress: Site["onProgress"] = (progress) => {
      if (progress.type === "task_state") states.set(progress.task.id, progress.state);
      means.onProgress(progress);
    };
    try {
      return await work({ site: { ...means, branch, history, signal, onProgress }, remote, confirm });
    } catch (error) {
      signal.throwIfAborted();
      // The history would keep every cause, so there is none.
      throw new Error(redact(messageOf(error, setup.language), setup.secrets ?? []));
    } finally {
      clearInterval(timer);
      means.onLeft([...states.keys()]);
    }
  }

  async function boardNow(activity: Activity): Promise<BoardTask[]> {
    const merged = await history(await activity.site.branch.head());
    const tasks = [...(await tasksOf(activity)).values()];
    return tasks.map((task) => (merged.has(task.ticket ?? "") ? { ...task, status: "completed" } : task));
  }

  async function rosterOf(activity: Activity, queue: readonly Work[]): Promise<Roster> {
    await activity.site.branch.head();
    const tasks = await tasksOf(activity);
    await activity.remote.fetch(refsOf(activity.site.branch.name, queue));
    let fetched: Promise<ReadonlyMap<number, BoardTask>> | undefined;
    return {
      task: (id) => taskIn(tasks, id),
      all: () => [...tasks.values()].filter(({ status }) => status !== "cancelled"),
      async whyNot({ id, ticket }): Promise<Phrase | undefined> {
        // It is asked of a whole batch at once, which one fetch serves.
        fetched ??= activity.site.branch.head().then(() => tasksOf(activity));
        const now = taskIn(await fetched, id);
        fetched = undefined;
        return now.status === "pending" && now.ticket === ticket ? undefined : working.lost(id);
      },
    };
  }

  return {
    take: (branch, count, except) =>
      asActivity(branch, async (activity) => {
        const taken = new Set(except);
        return claimable(await boardNow(activity))
          .flatMap(({ id }) => (taken.has(id) ? [] : id))
          .slice(0, count);
      }),

    attempt: (branch, order) =>
      asActivity(branch, async (activity) => {
        const { site, remote, confirm } = activity;
        const tasks = new Map((await boardNow(activity)).map((task) => [task.id, task]));
        const task = taskIn(tasks, order.id);
        if (order.sentBack) await remote.fetch(refsOf(branch, [order.sentBack.work]));
        const given = { task, earlier: task.after.map((id) => taskIn(tasks, id)) };
        const work = await alone(`task-${task.id}`, () => attemptInWorktree(site, given, order));
        // Another worker may have a provider that answers.
        if (work.outcome.status === "error" || site.signal.aborted) throw new Error(work.outcome.reasons.join("\n"));
        await confirm();
        if (work.commit) await remote.push([`${work.commit}:${refsOf(branch, [work])}`]);
        return briefWork(work, setup.language);
      }),

    merge: (branch, queue) =>
      asActivity(branch, async (activity) => {
        const roster = await rosterOf(activity, queue);
        return (await alone("merge", () => mergeQueue(activity.site, queue, roster))).map(briefResult);
      }),

    end: (branch, work, result) =>
      asActivity(branch, async ({ remote }) => {
        const { id, ticket = "" } = work;
        const isMerged = result?.kind === "merged";
        const kept = isMerged ? undefined : branchOf(branch, work);
        const attempts = await remote.list(`refs/heads/${attemptBranch(stemOf(branch, work), id, "")}`);
        const spent = [...attempts.keys()].flatMap((ref) => (ref === `refs/heads/${kept}` ? [] : `:${ref}`));
        if (!isMerged) {
          const { status, reasons, conversation, usage } = outcomeAfter(work, result, setup.language ?? "en");
          const ending: Ending = { version: 1, id, ticket, status, reasons, branch: kept, conversation, usage };
          await remote.push([`+${await remote.commitOf(ending)}:${endingRef(branch, ticket)}`]);
        }
        // A remote may forbid deleting, which only leaves it untidy.
        if (spent.length > 0) await remote.push(spent).catch(() => {});
      }),
  };
}

import { hasOtherCheck } from "../../plan/changes.ts";
import { blockerOf, readyTasks } from "../../plan/order.ts";
import { explainFault } from "../../plan/phrases.ts";
import { type CheckResult, type Evidence, isOpen } from "../../plan/task.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { type Board, type Tasks, unclaimed } from "./board.ts";
import { refusals } from "./phrases.ts";
import { type BoardTask, checkFrom } from "./task.ts";

export interface Claimant {
  owner: string;
  /** A `processMark`. With it, the claim lapses when that process dies. */
  worker?: string;
}

/** The task, or why it could not be had. */
export type Claim = { task: BoardTask } | { refusal: Phrase };

/** The tasks that can be claimed now. */
export const claimable = (tasks: readonly BoardTask[]): BoardTask[] =>
  readyTasks(tasks).filter((task) => task.status === "pending");

function whyWaiting(tasks: Pick<Tasks, "get">, task: BoardTask): Phrase | undefined {
  const blocker = blockerOf(task, task.after.map(tasks.get));
  return blocker && explainFault({ kind: "out_of_turn", task, blocker });
}

export const isClaimable = (tasks: Pick<Tasks, "get">, task: BoardTask): boolean =>
  task.status === "pending" && !whyWaiting(tasks, task);

const take = (tasks: Tasks, task: BoardTask, { owner, worker }: Claimant): Claim => ({
  task: tasks.put({ ...unclaimed(task, "in_progress"), owner, worker }),
});

/** Claims the ready task with the lowest id, among those that `suits` accepts, and stores it as `marked`. */
export function claimNext(
  board: Board,
  claimant: Claimant,
  suits = (_: BoardTask): boolean => true,
  marked = (task: BoardTask): BoardTask => task,
): Claim {
  return board.change((tasks) => {
    const open = tasks.open();
    const next = claimable(open).find(suits);
    return next ? take(tasks, marked(tasks.get(next.id)), claimant) : { refusal: refusals.noneReady(open) };
  });
}

/** Asking for a blocked task by its id takes it up again. Asking again for one's own changes nothing. */
export function claimTask(board: Board, id: number, claimant: Claimant): Claim {
  return board.change((tasks) => {
    const task = tasks.get(id);
    if (task.status === "in_progress") return isHeldBy(task, claimant) ? { task } : { refusal: refusals.held(task) };
    const refusal = isOpen(task) ? whyWaiting(tasks, task) : refusals.closed(task);
    return refusal ? { refusal } : take(tasks, task, claimant);
  });
}

export const isHeldBy = (task: BoardTask, { owner, worker }: Partial<Claimant>): boolean =>
  task.status === "in_progress" && task.owner === owner && task.worker === worker;

function refuseStranger(task: BoardTask, owner: string): void {
  if (!isOpen(task)) throw new UserError(refusals.closed(task));
  if (task.status !== "in_progress") throw new UserError(refusals.notClaimed(task));
  if (task.owner !== owner) throw new UserError(refusals.held(task));
}

/** Makes a claimed or blocked task pending, or with `blocked`, blocked. Without `owner`, it frees anyone's claim. */
export function releaseTask(board: Board, id: number, terms: { owner?: string; blocked?: string } = {}): BoardTask {
  const { owner, blocked } = terms;
  return board.change((tasks) => {
    const task = tasks.get(id);
    if (!isOpen(task)) throw new UserError(refusals.closed(task));
    if (owner !== undefined && task.status === "in_progress") refuseStranger(task, owner);
    return tasks.put(unclaimed(task, blocked === undefined ? "pending" : "blocked", blocked));
  });
}

/** Why work on the task as it was when `seen` can no longer complete it as it is `now`. */
export function whyOutdated(tasks: Pick<Tasks, "get">, seen: BoardTask, now: BoardTask): Phrase | undefined {
  const isEdited = seen.text !== now.text || seen.folder !== now.folder || hasOtherCheck(seen, now);
  return isEdited ? refusals.edited(now) : whyWaiting(tasks, now);
}

/** The one place where a task is completed: it has no check, or `evidence` shows that its check passed. */
export function withEvidence(task: BoardTask, evidence: Evidence | undefined): BoardTask {
  const passes = task.check === undefined || evidence?.verdict === "passed";
  const shown = { ...task, evidence: evidence && { ...evidence, author: task.author } };
  return passes ? { ...unclaimed(shown, "completed"), owner: task.owner } : shown;
}

/**
 * Runs the owner's task's check, with the board free for others meanwhile, and records what it showed. The task that
 * comes back is completed only if the check passed.
 */
export async function completeTask(
  board: Board,
  id: number,
  owner: string,
  run: (command: string) => Promise<CheckResult>,
): Promise<BoardTask> {
  function owned(tasks: Pick<Tasks, "get">, seen?: BoardTask): BoardTask {
    const task = tasks.get(id);
    refuseStranger(task, owner);
    const fault = whyOutdated(tasks, seen ?? task, task);
    if (fault) throw new UserError(fault);
    return task;
  }
  const seen = board.read(owned);
  const command = checkFrom(seen, board.here);
  const time = new Date().toISOString();
  const evidence = command === undefined ? undefined : { ...(await run(command)), command, author: seen.author, time };
  return board.change((tasks) => tasks.put(withEvidence(owned(tasks, seen), evidence)));
}

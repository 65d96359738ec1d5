// Keeps the submitter's board and its copy on the remote in step.
import { hostname } from "node:os";
import { isOpen } from "../../plan/task.ts";
import { keyOf } from "../../system/project.ts";
import type { BoardAttempt } from "../board/attempt.ts";
import { type Board, givenBack, unclaimed } from "../board/board.ts";
import { isHeldBy } from "../board/claims.ts";
import { type BoardTask, isWithin } from "../board/task.ts";
import { historyOf, type TaskCommit, validTicket, withTicket } from "../parallel/branch.ts";
import { outcomeIn, recordMerged } from "../parallel/record.ts";
import { git, type Repository } from "../parallel/repository.ts";
import { boardRef, endingRef, endingSchema, type Remote, type SharedBoard, sharedBoardSchema } from "./remote.ts";

export interface Share {
  /** Records what workers have merged or given up. Gives those tasks, and the head of the branch. */
  pull(): Promise<{ head: string; ended: BoardAttempt[] }>;
  /** Whether the remote held another board at the last pull. */
  isForeign(): Promise<boolean>;
  /** Claims each pending task for the run, and publishes the board if it has changed. */
  push(): Promise<void>;
  release(): void;
}

/** A merge does not change this, so the board is published again only when a task is added, edited or blocked. */
function asShared(task: BoardTask, isInRun: boolean): BoardTask {
  const { id, text, check, once, author, after, folder, section, notes, ticket } = task;
  const status = isInRun ? "pending" : isOpen(task) ? "blocked" : task.status;
  return { id, text, status, check, once, author, after, folder, section, notes, ticket };
}

export function shareBoard(board: Board, repository: Repository, remote: Remote, branch: string): Share {
  const origin = keyOf(`${hostname()} ${board.path}`);
  const history = historyOf(repository);
  // The claims have no process, since the run goes on without this one.
  const claimant = { owner: `temporal:${branch}` };
  let merged: ReadonlyMap<string, TaskCommit> = new Map();
  let published: string | undefined;

  async function recordEnding(ref: string): Promise<BoardAttempt[]> {
    const ending = await remote.read(ref, endingSchema);
    return board.change((tasks) => {
      const task = tasks.open().find((each) => isHeldBy(each, claimant) && validTicket(each) === ending.ticket);
      if (!task) return [];
      const blocked = {
        ...givenBack(task, ending.reasons.join("\n") || ending.status),
        branch: ending.branch,
        conversation: ending.conversation ?? undefined,
      };
      return [{ task: tasks.put(blocked), outcome: outcomeIn(ending, ending.reasons) }];
    });
  }

  return {
    async pull(): ReturnType<Share["pull"]> {
      const head = await remote.branch(branch).head();
      merged = await history(head);
      const ended = recordMerged(board, branch, merged);
      const held = new Set(
        board
          .read((tasks) => tasks.open())
          .flatMap((task) => (isHeldBy(task, claimant) ? endingRef(branch, task.ticket ?? "") : [])),
      );
      const refs = await git(repository.root, ["for-each-ref", "--format=%(refname)", endingRef(branch, "")]);
      for (const ref of refs.split("\n")) if (held.has(ref)) ended.push(...(await recordEnding(ref)));
      return { head, ended };
    },

    isForeign: async () => (await remote.read(boardRef(branch), sharedBoardSchema)).origin !== origin,

    async push(): Promise<void> {
      const tasks = board.change((all) => {
        for (const task of all.open()) {
          const isNew = task.status === "pending" && isWithin(task, board.here);
          // With a new ticket, no earlier attempt or ending counts for the task.
          if (isNew || (isHeldBy(task, claimant) && !validTicket(task)))
            all.put(withTicket({ ...unclaimed(all.get(task.id), "in_progress"), ...claimant, ticket: undefined }));
        }
        return all.all();
      });
      const isInRun = (task: BoardTask): boolean =>
        isHeldBy(task, claimant) || (task.status === "completed" && merged.has(task.ticket ?? ""));
      const shared: SharedBoard = { version: 1, origin, tasks: tasks.map((task) => asShared(task, isInRun(task))) };
      const text = JSON.stringify(shared);
      if (text !== published) await remote.push([`+${await remote.commitOf(shared)}:${boardRef(branch)}`]);
      published = text;
    },

    release: () =>
      board.change((tasks) => {
        for (const task of tasks.open()) if (isHeldBy(task, claimant)) tasks.put(givenBack(tasks.get(task.id)));
      }),
  };
}

// The account of parallel work. It is made from the board and the branch's commits, so it outlasts a kill of the run.
import { addUsage, NO_USAGE } from "../agent/events.ts";
import type { Usage } from "../models/model.ts";
import { exitCodeOf, type Status } from "../plan/outcome.ts";
import { isOpen } from "../plan/task.ts";
import { statsOf } from "../system/file-state.ts";
import { type BoardPlace, boardPath, withBoard } from "../work/board/board.ts";
import type { BoardTask } from "../work/board/task.ts";
import { type TaskCommit, taskCommits } from "../work/parallel/branch.ts";

export interface ParallelTask extends BoardTask {
  /** What its commit says, while the repository has that. */
  merged?: Pick<TaskCommit, "status" | "time" | "body" | "usage">;
}

export interface ParallelReport {
  format: "planproof-work-report";
  version: 1;
  status: Status | "unfinished";
  exitCode: number;
  /** Of the latest merge or check. */
  time: string | null;
  /** Those that workers have had, and the open ones. */
  tasks: ParallelTask[];
  /** Of the merged tasks. */
  usage: Usage;
}

function statusOf(tasks: readonly ParallelTask[]): ParallelReport["status"] {
  if (tasks.some(({ status }) => status === "in_progress")) return "unfinished";
  if (tasks.some(isOpen)) return "incomplete";
  return tasks.every(({ merged }) => merged?.status === "verified") ? "verified" : "unverified";
}

/** Undefined where no task of the board has been given to parallel workers. */
export async function buildParallelReport(place: BoardPlace): Promise<ParallelReport | undefined> {
  if (!statsOf(boardPath(place))) return undefined;
  const [root, own] = await withBoard(place, (board): [string, BoardTask[]] => [
    board.root,
    board.read((tasks) => tasks.all()).filter((task) => task.commit || isOpen(task)),
  ]);
  if (!own.some(({ ticket }) => ticket)) return undefined;
  const ids = own.flatMap(({ commit }) => commit ?? []);
  const found = ids.length > 0 ? await taskCommits(root, ["--no-walk", "--ignore-missing"], ids) : [];
  const commits = new Map(
    found.map(({ commit, status, time, body, usage }) => [commit, { status, time, body, usage }]),
  );
  const tasks = own.map((task): ParallelTask => ({ ...task, merged: commits.get(task.commit ?? "") }));
  const times = tasks.flatMap(({ ticket, merged, evidence }) =>
    ticket ? [merged?.time ?? [], evidence?.time ?? []].flat() : [],
  );
  const status = statusOf(tasks);
  return {
    format: "planproof-work-report",
    version: 1,
    status,
    exitCode: exitCodeOf(status === "unfinished" ? "incomplete" : status, false),
    time: times.sort().at(-1) ?? null,
    tasks,
    usage: found.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
  };
}

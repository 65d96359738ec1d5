import { basename, join, relative, resolve } from "node:path";
import { revise } from "../../plan/edit.ts";
import { explainFault } from "../../plan/phrases.ts";
import { isOpen } from "../../plan/task.ts";
import { isAlive } from "../../system/processes.ts";
import { keyOf, projectOf } from "../../system/project.ts";
import { realPath } from "../../system/real-path.ts";
import { clipMiddle } from "../../text/clip.ts";
import { parseJson } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import { type Database, openDatabase } from "./database.ts";
import { storage } from "./phrases.ts";
import { type BoardTask, boardTaskSchema } from "./task.ts";

const MAX_REASON_LENGTH = 2000;

/** The tasks as one transaction sees them. The claim of a worker that has died is gone. */
export interface Tasks {
  /** In the order of their ids. Their evidence lacks its output, so a task to be changed comes from `get`. */
  all(): BoardTask[];
  /** The same without the closed tasks, which on an old board are most. */
  open(): BoardTask[];
  /** Throws a `UserError` where there is no such task. */
  get(id: number): BoardTask;
  nextId(): number;
  /** Stores the task under its id, and returns it. */
  put(task: BoardTask): BoardTask;
}

export interface Board {
  /** The SQLite file. */
  readonly path: string;
  /** The top of the work tree that the board was opened in. */
  readonly root: string;
  /** The folder that the board was opened in, from the top of its work tree. */
  readonly here: string;
  read<Value>(look: (tasks: Omit<Tasks, "put">) => Value): Value;
  /** All or nothing, and one process at a time. */
  change<Value>(move: (tasks: Tasks) => Value): Value;
  close(): void;
}

export interface BoardPlace {
  /** The user's own folder, as `PLANPROOF_HOME` is. */
  home: string;
  cwd: string;
}

/** The task with no one holding it. */
export function unclaimed(task: BoardTask, status: BoardTask["status"], reason?: string): BoardTask {
  return { ...task, ...revise(task, { status }), reason, owner: undefined, worker: undefined, bentTestsIn: undefined };
}

/** The task as its worker leaves it unfinished: blocked for `reason` or for the tests that it weakened, or else pending. */
export function givenBack(task: BoardTask, reason?: string): BoardTask {
  const { bentTestsIn } = task;
  if (reason === undefined && !bentTestsIn) return unclaimed(task, "pending");
  return {
    ...unclaimed(task, "blocked", reason === undefined ? task.reason : clipMiddle(reason, MAX_REASON_LENGTH)),
    bentTestsIn,
  };
}

function tasksIn(database: Database, path: string): Tasks {
  function parse(json: unknown): BoardTask {
    const { data: task } = boardTaskSchema.safeParse(json);
    if (!task) throw new UserError(storage.damaged(path));
    return task.worker && !isAlive(task.worker) ? givenBack(task) : task;
  }
  const json = (sql: string, ...ids: number[]): unknown => parseJson(String(database.value(sql, ...ids)));
  function select(condition: string): BoardTask[] {
    // One text for all rows, since each value that leaves SQLite has a price.
    const rows = json(`SELECT '[' || coalesce(group_concat(task), '') || ']' FROM tasks WHERE ${condition}`);
    if (!Array.isArray(rows)) throw new UserError(storage.damaged(path));
    return rows.map(parse).sort((a, b) => a.id - b.id);
  }
  return {
    all: () => select("true"),
    open: () => select("open"),
    get(id): BoardTask {
      const row = database.value("SELECT task FROM tasks WHERE id = ?", id);
      if (row === undefined) throw new UserError(explainFault({ kind: "unknown_task", id }));
      const task = parse(parseJson(String(row)));
      if (task.evidence) task.evidence.output = String(json("SELECT output FROM outputs WHERE id = ?", id) ?? "");
      return task;
    },
    nextId: () => Number(database.value("SELECT coalesce(max(id), 0) + 1 FROM tasks")),
    put(task): BoardTask {
      const { id, evidence } = task;
      const brief = { ...task, evidence: evidence && { ...evidence, output: "" } };
      database.run("REPLACE INTO tasks VALUES (?, ?, ?)", id, Number(isOpen(task)), JSON.stringify(brief));
      if (evidence) database.run("REPLACE INTO outputs VALUES (?, ?)", id, JSON.stringify(evidence.output));
      return task;
    },
  };
}

export function boardPath({ home, cwd }: BoardPlace): string {
  const { identity } = projectOf(cwd);
  const name = basename(identity)
    .replace(/[^\p{L}\p{N}_-]/gu, "")
    .slice(0, 40);
  return resolve(join(home, "boards", `${name}-${keyOf(identity)}.db`));
}

/** The board of the project that `cwd` is in. It lives under `home`, so nothing in a repository can supply one. */
export async function openBoard({ home, cwd }: BoardPlace): Promise<Board> {
  const { root } = projectOf(cwd);
  const path = boardPath({ home, cwd });
  const database = await openDatabase(path);
  const tasks = tasksIn(database, path);
  return {
    path,
    root,
    here: relative(root, realPath(resolve(cwd))) || ".",
    read: (look) => database.transaction("DEFERRED", () => look(tasks)),
    change: (move) => database.transaction("IMMEDIATE", () => move(tasks)),
    close: database.close,
  };
}

export async function withBoard<Value>(
  place: BoardPlace,
  work: (board: Board) => Promise<Value> | Value,
): Promise<Value> {
  const board = await openBoard(place);
  try {
    return await work(board);
  } finally {
    board.close();
  }
}

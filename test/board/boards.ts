import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openBoard } from "../../src/work/board/board.ts";
import { addTask, type Draft } from "../../src/work/board/edits.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

/** The workspace's board, with these tasks added to it. */
export async function boardWith(drafts: (string | Draft)[] = [], ws: Scratch = scratch()) {
  const board = await openBoard({ home: ws.env.PLANPROOF_HOME, cwd: ws.dir });
  onTestFinished(() => board.close());
  for (const draft of drafts) await addTask(board, typeof draft === "string" ? { text: draft } : draft, "user");
  const all = () => board.read((tasks) => tasks.all());
  const get = (id: number) => board.read((tasks) => tasks.get(id));
  return { ws, board, all, get, statuses: () => all().map((task) => task.status) };
}

export function git(ws: Scratch, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  execFileSync("git", [...identity, ...args], { cwd: ws.dir, env: ws.env, stdio: "pipe" });
}

export function repository() {
  const ws = scratch();
  git(ws, "init");
  git(ws, "commit", "--allow-empty", "-m", "Begin");
  return ws;
}

/** The same home, seen from another folder. */
export function inFolder(ws: Scratch, path: string): Scratch {
  mkdirSync(join(ws.dir, path), { recursive: true });
  return { ...ws, dir: join(ws.dir, path) };
}

export function worktreeOf(ws: Scratch) {
  git(ws, "worktree", "add", "--detach", "../linked");
  return inFolder(ws, "../linked");
}

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { endingSchema, sharedBoardSchema } from "../../src/work/temporal/remote.ts";
import { boardWith } from "../board/boards.ts";
import { sha256, thaw } from "./samples.ts";

async function load(name: string) {
  const ws = thaw(name);
  mkdirSync(join(ws.env.PLANPROOF_HOME, "boards"), { recursive: true });
  const database = new Database(join(ws.env.PLANPROOF_HOME, "boards", `work-${sha256(ws.dir).slice(0, 24)}.db`));
  database.exec(ws.stored(/sql$/));
  const made = await boardWith([], ws);
  const [version] = database.prepare("PRAGMA user_version").pluck().all();
  database.close();
  return { ...made, version };
}

test("a board of version 1 is raised to 2, with all its tasks", async () => {
  const { version, statuses } = await load("v1/board");
  expect([version, statuses()]).toEqual([2, ["completed", "in_progress", "pending"]]);
});

test("a board of version 2 keeps each task's notes, ticket, branch and commit", async () => {
  expect((await load("v2/board")).all()).toMatchObject([
    { section: "Files", notes: "Keep it empty.", branch: "planproof/work", commit: expect.stringMatching(/^8d1f/) },
    { status: "blocked", ticket: "a07be4410c93d2f6715e", branch: "planproof/work-2-1a2b3c4d" },
  ]);
});

test.each([
  ["board", sharedBoardSchema],
  ["ending", endingSchema],
])("a run's %s on a git remote is read whole, and refused if it is newer", (name, schema) => {
  const [ws, file] = [thaw("v2/remote"), new RegExp(`${name}.json$`)];
  const stored = JSON.parse(ws.stored(file));
  expect(schema.parse(stored)).toEqual(stored);
  expect(schema.safeParse(JSON.parse(ws.makeNewer(file))).success).toBe(false);
});

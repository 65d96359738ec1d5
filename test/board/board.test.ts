import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { writerLockOf } from "../../src/system/lock.ts";
import { claimNext, claimTask, completeTask, releaseTask } from "../../src/work/board/claims.ts";
import { openDatabase } from "../../src/work/board/database.ts";
import { addTask, cancelTask, editTask } from "../../src/work/board/edits.ts";
import { scratch } from "../support/scratch.ts";
import { boardWith, git, inFolder, repository, worktreeOf } from "./boards.ts";

const ann = { owner: "ann" };
const passes = async () => ({ verdict: "passed", exitCode: 0, output: "fine", durationMs: 1 }) as const;
const fails = async () => ({ verdict: "failed", exitCode: 1, output: "no\0\ud800", durationMs: 1 }) as const;
const checked = { text: "A", check: "test -f a" };

describe("adding and editing", () => {
  test.each([
    [{ text: " " }, /1 to 1000 characters/],
    [{ text: "字".repeat(1001) }, /not 1001/],
    [{ text: "B", check: "npm test || true" }, /cannot fail/],
    [{ text: "B", check: "if x" }, /not valid bash/],
    [{ text: "B", after: [1, 2] }, /no task #2/],
  ])("a bad task is refused and uses up no id: %#", async (draft, message) => {
    const { board } = await boardWith(["A"]);
    await expect(addTask(board, draft, "user")).rejects.toThrow(message);
    expect((await addTask(board, { text: "B" }, "user")).id).toBe(2);
  });

  test("a cycle is refused by name, along with the rest of its edit", async () => {
    const { board, get } = await boardWith(["A", { text: "B", after: [1] }, { text: "C", after: [2] }]);
    await expect(editTask(board, 1, { text: "Z", after: [3] })).rejects.toThrow("#1 → #3 → #2 → #1");
    await expect(editTask(board, 1, { after: [1] })).rejects.toThrow("#1 → #1");
    expect(get(1)).toMatchObject({ text: "A", after: [] });
  });

  test("a completed task keeps its proof when reworded, and opens again with another check", async () => {
    const { board } = await boardWith([checked]);
    claimNext(board, ann);
    await completeTask(board, 1, "ann", passes);
    const reworded = await editTask(board, 1, { text: "Z", check: checked.check });
    expect(reworded).toMatchObject({ status: "completed", evidence: { output: "fine" } });
    const rechecked = await editTask(board, 1, { check: "test -f z" });
    expect(rechecked).toMatchObject({ status: "pending", evidence: undefined, owner: undefined });
  });

  test("what waited for a cancelled task waits for what that task waited for", async () => {
    const { board } = await boardWith(["A", { text: "B", after: [1] }, { text: "C", after: [2] }]);
    cancelTask(board, 2, "not needed");
    expect(claimTask(board, 3, ann)).toMatchObject({ refusal: { en: "Task #3 (C) waits for task #1." } });
    cancelTask(board, 1);
    expect(claimNext(board, ann)).toMatchObject({ task: { id: 3 } });
    expect(await editTask(board, 2, { reopen: true })).toMatchObject({ status: "pending", reason: undefined });
  });
});

describe("claims", () => {
  test("a claim lasts until it is released", async () => {
    const { board } = await boardWith(["A"]);
    claimNext(board, ann);
    expect(claimTask(board, 1, ann)).toMatchObject({ task: { owner: "ann" } });
    expect(claimTask(board, 1, { owner: "bo" })).toHaveProperty("refusal");
    expect(() => releaseTask(board, 1, { owner: "bo" })).toThrow("claimed by ann");
    releaseTask(board, 1);
    expect(claimNext(board, { owner: "bo" })).toMatchObject({ task: { id: 1, owner: "bo" } });
  });

  test("a blocked task holds back those after it, until someone asks for it by its id", async () => {
    const { board } = await boardWith(["A", { text: "B", after: [1] }]);
    releaseTask(board, 1, { blocked: "no key" });
    expect(claimNext(board, ann)).toMatchObject({ refusal: { en: expect.stringContaining("1 blocked, 1 waiting") } });
    expect(claimTask(board, 1, ann)).toMatchObject({ task: { status: "in_progress", reason: undefined } });
  });

  test("a failed check is recorded, and the task stays with its owner", async () => {
    const { board, get } = await boardWith([checked]);
    await expect(completeTask(board, 1, "ann", passes)).rejects.toThrow("No one has claimed");
    claimNext(board, ann);
    await completeTask(board, 1, "ann", fails);
    expect(get(1)).toMatchObject({ status: "in_progress", owner: "ann", evidence: await fails() });
  });

  type Other = Awaited<ReturnType<typeof boardWith>>["board"];
  test.each<[string, (other: Other) => unknown, string]>([
    ["its check changes", (other) => editTask(other, 1, { check: "test -f b" }), "edited"],
    ["its text changes", (other) => editTask(other, 1, { text: "More" }), "edited"],
    ["it gains a dependency", (other) => editTask(other, 1, { after: [2] }), "waits for task #2"],
    ["it is cancelled", (other) => cancelTask(other, 1), "already cancelled"],
    ["it changes hands", (other) => [releaseTask(other, 1), claimNext(other, { owner: "bo" })], "claimed by bo"],
  ])("a pass does not complete a task if %s while the check runs", async (_, meddle, message) => {
    const { ws, board, get } = await boardWith([checked, "B"]);
    const other = await boardWith([], ws);
    claimNext(board, ann);
    const run = async () => Promise.resolve(meddle(other.board)).then(passes);
    await expect(completeTask(board, 1, "ann", run)).rejects.toThrow(message);
    expect(get(1).evidence).toBeUndefined();
  });
});

describe("the file", () => {
  test("subfolders and work trees share a board, and a clone has its own", async () => {
    const { ws } = await boardWith(["A"], repository());
    const linked = worktreeOf(ws);
    git(ws, "clone", ".", "../clone");
    const places = [inFolder(ws, "a/b"), linked, inFolder(linked, "c"), inFolder(ws, "../clone")];
    const boards = await Promise.all(places.map((place) => boardWith([], place)));
    expect(boards.map(({ all }) => all().length)).toEqual([1, 1, 1, 0]);
    const [top, sub, tree] = [ws, ...places].map(({ dir }) => writerLockOf(ws.home, dir));
    expect([sub === top, tree === top]).toEqual([true, false]);
  });

  test("it is private, lies outside the project, and outlasts git init", async () => {
    const { ws, board } = await boardWith(["A"]);
    expect([board.path, dirname(board.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(readdirSync(ws.dir)).toEqual([]);
    git(ws, "init");
    expect((await boardWith([], ws)).all()).toHaveLength(1);
  });

  test("a newer format is refused by its number", async () => {
    const { ws, board } = await boardWith(["A"]);
    const database = await openDatabase(board.path);
    database.run("PRAGMA user_version = 7");
    await expect(boardWith([], ws)).rejects.toThrow(/format version 7.*reads version 2/);
  });

  test.each<[string, (bytes: Buffer) => Buffer]>([
    ["another kind of file", () => Buffer.from("not a database, only some words")],
    ["a file cut short", (bytes) => bytes.subarray(0, 5000)],
    ["a ruined page", (bytes) => bytes.fill(0xff, 4096, 8192)],
    ["a ruined task", (bytes) => bytes.fill("x", bytes.indexOf("pending"), bytes.indexOf("pending") + 1)],
  ])("%s is reported as damage, and left alone", async (_, damage) => {
    const { ws, board } = await boardWith(["A"]);
    const bytes = damage(readFileSync(board.path));
    writeFileSync(board.path, bytes);
    await expect(boardWith([], ws).then(({ all }) => all())).rejects.toThrow(`The board is damaged: ${board.path}`);
    expect(readFileSync(board.path).equals(bytes)).toBe(true);
  });

  test("a change for which there is no room says so, and leaves nothing behind", async () => {
    const database = await openDatabase(`${scratch().home}/board.db`);
    database.value("PRAGMA max_page_count = 4");
    const overfill = () => {
      for (const id of [1, 2, 3]) database.run("INSERT INTO outputs VALUES (?, ?)", id, "x".repeat(3000 * id));
    };
    expect(() => database.transaction("IMMEDIATE", overfill)).toThrow("the disk is full");
    expect(database.transaction("DEFERRED", () => database.value("SELECT count(*) FROM tasks"))).toBe(0);
  });
});

import type { ChildProcess } from "node:child_process";
import { expect, test, vi } from "vitest";
import { claimNext } from "../../src/work/board/claims.ts";
import { runCli } from "../support/cli.ts";
import { type Scratch, scratch } from "../support/scratch.ts";
import { boardWith, inFolder, repository } from "./boards.ts";

async function tasks(ws: Scratch, ...args: string[]) {
  const { code, stdout } = await runCli(ws, ["tasks", ...args, "--json"]);
  return { code, ...JSON.parse(stdout) };
}

test("a task is completed only by its owner, by its check, in the folder where that was written", async () => {
  const ws = repository();
  const sub = inFolder(ws, "sub");
  ws.put("sub/a", "the wrong file");
  expect(await tasks(ws, "add", "Write", "a", "--check", "ls a")).toMatchObject({ code: 0, id: 1, text: "Write a" });
  expect(await tasks(sub, "claim", "--owner", "ann")).toMatchObject({ code: 0, id: 1, owner: "ann" });
  expect(await tasks(sub, "done", "1", "--owner", "ann")).toMatchObject({ code: 2, verdict: "failed" });
  ws.put("a", "");
  expect(await tasks(sub, "done", "1", "--owner", "bo")).toMatchObject({ code: 1, status: "error" });
  expect(await tasks(sub, "done", "#1", "--owner", "ann")).toMatchObject({ code: 0, status: "completed" });
  expect(await tasks(ws, "show", "1")).toMatchObject({ evidence: { output: "a", author: "user" } });
});

test("tasks are edited, blocked, cancelled and listed", async () => {
  const { ws } = await boardWith(["A", "B", { text: "C", check: "test -f c" }]);
  const edited = await tasks(ws, "edit", "3", "--text", "Z", "--no-check", "--after", "２，1");
  expect(edited).toMatchObject({ text: "Z", check: null, after: [1, 2], ready: false });
  expect(await tasks(ws, "release", "1", "--blocked", "no key")).toMatchObject({ status: "blocked", reason: "no key" });
  expect(await tasks(ws, "cancel", "2", "--reason", "moot")).toMatchObject({ status: "cancelled", reason: "moot" });
  expect(await tasks(ws, "claim", "3", "--owner", "ann")).toMatchObject({ code: 2, id: null });
  expect((await tasks(ws, "list", "--status", "open")).tasks).toMatchObject([{ id: 1 }, { id: 3 }]);
});

test.each([
  [["show", "x"], "not a task's number"],
  [["edit", "1"], "Say what to change"],
  [["claim", "--owner", " "], "--owner needs a name"],
  [["add", "A", "--check", "a", "--check", "b"], "one check"],
  [["lsit"], "Did you mean list?"],
  [["show", "9", "--lang", "zh"], "没有任务 #9"],
])("tasks %j is an error that names its cause", async (args, cause) => {
  expect(await tasks(scratch(), ...args)).toMatchObject({ code: 1, reasons: [expect.stringContaining(cause)] });
});

test("neither a task nor its check's output can steer the terminal", async () => {
  const { ws, board } = await boardWith([{ text: "A\x1b[2J\n✓ #9", check: "printf '\\033]0;x\\007out\x9b'; ls a" }]);
  claimNext(board, { owner: "ann" });
  const done = await runCli(ws, ["tasks", "done", "1", "--owner", "ann"]);
  const list = await runCli(ws, ["tasks", "list", "--lang", "zh"]);
  expect(done.stdout).toContain("│ out");
  expect(list.stdout).toMatch(/^▶ #1 A ✓ #9 {2}\[进行中\].*\n已完成 0\/1/);
  expect(done.stdout + list.stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test("a check that is too slow or interrupted leaves the task with its owner", async () => {
  const { ws, board, get } = await boardWith([{ text: "A", check: "touch began && sleep 60 && test -f a" }]);
  claimNext(board, { owner: "ann" });
  const started = vi.fn<(child: ChildProcess) => void>();
  const ended = runCli(ws, ["tasks", "done", "1", "--owner", "ann"], { started });
  await vi.waitFor(() => expect(ws.has("began")).toBe(true), 30_000);
  started.mock.lastCall?.[0].kill("SIGINT");
  expect([(await ended).code, get(1).owner, get(1).evidence]).toEqual([130, "ann", undefined]);
  const slow = await tasks(ws, "done", "1", "--owner", "ann", "--check-timeout", "0.2");
  expect(slow).toMatchObject({ code: 2, owner: "ann", verdict: "failed" });
});

test("an export replaces a file only when told to, and importing it adds nothing", async () => {
  const { ws } = await boardWith(["A"], scratch({ "PLAN.md": "my notes" }));
  expect([(await tasks(ws, "export", "PLAN.md")).code, ws.read("PLAN.md")]).toEqual([1, "my notes"]);
  expect([(await tasks(ws, "export", "PLAN.md", "--force")).code, ws.read("PLAN.md")]).toEqual([0, "- [ ] A\n"]);
  expect(await tasks(ws, "import", "PLAN.md")).toEqual({ code: 0, tasks: [], known: [1] });
});

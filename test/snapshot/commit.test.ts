import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openJobFiles } from "../../src/proof/job-files.ts";
import { commitFiles, planCommit, type TimedChange } from "../../src/snapshot/commit.ts";
import { createShell } from "../../src/system/shell.ts";
import { scratch } from "../support/scratch.ts";

const lines = (edits: Record<number, string> = {}, end = "\n") =>
  Array.from({ length: 12 }, (_, n) => (edits[n] ?? `line ${n}`) + end).join("");

async function repository(content: Record<string, string>, folder = "") {
  const ws = scratch(content);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: ws.dir, env: ws.env, encoding: "utf8" });
  git("init", "-q");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  git("commit", "-qm", "Start");
  const root = join(ws.dir, folder);
  const files = await openJobFiles({ cwd: root, protect: [] }, {});
  const changes: TimedChange[] = [];
  async function model(work: () => void) {
    await files.look({ paths: [] });
    work();
    const time = new Date().toISOString();
    changes.push(...(await files.look({ paths: [], anywhere: "tools" })).map((change) => ({ ...change, time })));
  }
  async function commit() {
    const plan = await planCommit(files, changes);
    const shell = createShell({ cwd: root, env: ws.env });
    if (plan.length > 0) await commitFiles({ root, shell }, plan, "Job\n", new AbortController().signal);
    return plan;
  }
  return { ws, git, model, commit };
}

it("commits only the model's lines of a file in which the user has staged and unstaged work, twice over", async () => {
  const { ws, git, model, commit } = await repository({ "pkg/a.txt": lines() }, "pkg");
  ws.put("pkg/a.txt", lines({ 0: "staged" }));
  git("add", ".");
  ws.put("pkg/a.txt", lines({ 0: "staged", 4: "unstaged" }));
  for (const word of ["first", "second"]) {
    await model(() => ws.put("pkg/a.txt", lines({ 0: "staged", 4: "unstaged", 9: word })));
    expect(await commit()).toMatchObject([{ path: "a.txt", usersEdits: "left_out" }]);
    expect(git("show", "HEAD:pkg/a.txt")).toBe(lines({ 9: word }));
    expect(git("show", ":pkg/a.txt")).toBe(lines({ 0: "staged", 9: word }));
    expect(await commit()).toEqual([]);
  }
});

it("commits new, removed and executable files with odd names, and no secret or ignored one", async () => {
  const { ws, git, model, commit } = await repository({ "old.txt": "old\n", ".gitignore": "*.log\n", "run.sh": "x\n" });
  ws.put("新 1.txt", "the user's\n");
  await model(() => {
    for (const name of ["新 *.txt", "a.log", ".env"]) ws.put(name, "new\n");
    rmSync(join(ws.dir, "old.txt"));
    chmodSync(join(ws.dir, "run.sh"), 0o755);
  });
  await commit();
  expect(git("show", "--name-only", "--format=", "-z")).toBe("old.txt\0run.sh\0新 *.txt\0");
  expect(git("status", "--porcelain", "-z")).toBe("?? .env\0?? 新 1.txt\0");
});

it("lets git convert line ends", async () => {
  const { ws, git, model, commit } = await repository({
    ".gitattributes": "*.txt eol=crlf\n",
    "a.txt": lines({}, "\r\n"),
  });
  ws.put("a.txt", lines({ 0: "mine" }, "\r\n"));
  await model(() => ws.put("a.txt", lines({ 0: "mine", 9: "model" }, "\r\n")));
  await commit();
  expect(git("show", "HEAD:a.txt")).toBe(lines({ 9: "model" }));
});

it("says so where the user's edits cannot be left out, and passes over a change that was taken back", async () => {
  const { ws, model, commit } = await repository({ "a.txt": lines(), "b.txt": lines() });
  for (const name of ["a.txt", "b.txt"]) {
    ws.put(name, lines({ 3: "mine" }));
    await model(() => ws.put(name, lines({ 3: "mine, and the model's" })));
  }
  ws.put("b.txt", lines({ 3: "mine" }));
  expect(await commit()).toMatchObject([{ path: "a.txt", usersEdits: "included" }]);
});

it("changes nothing when staged work is in the way, or a hook refuses", async () => {
  const { ws, git, model, commit } = await repository({ "a.txt": lines() });
  ws.put("a.txt", lines({ 3: "staged only" }));
  git("add", ".");
  ws.put("a.txt", lines());
  await model(() => ws.put("a.txt", lines({ 3: "model" })));
  await expect(commit()).rejects.toThrow(/staged in a\.txt/);
  expect(git("show", ":a.txt")).toBe(lines({ 3: "staged only" }));
  git("reset", "-q");
  ws.put(".git/hooks/pre-commit", "#!/bin/sh\necho lint failed; exit 1\n");
  chmodSync(join(ws.dir, ".git/hooks/pre-commit"), 0o755);
  await expect(commit()).rejects.toThrow(/lint failed/);
  expect(git("status", "--porcelain") + git("log", "--format=%s")).toBe(" M a.txt\nStart\n");
});

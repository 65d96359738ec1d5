import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createWalker } from "../../src/system/walk.ts";
import { scratch } from "../support/scratch.ts";

const empty = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));

test("it ignores what Git ignores", () => {
  const ws = scratch({
    ".gitignore": "*.log\n!keep.log\nbuild/\n/top\n*.py[cod]\n**/tmp/*\n\\#odd\n日志\n",
    "sub/.gitignore": "!build/\nlocal\n!again.log\n",
    ...empty("a.log keep.log A.LOG build/a top sub/top sub/build/a sub/build/b.log sub/local local sub/again.log"),
    ...empty("a.pyc a.py x/tmp/a #odd 日志 private ... sub/..a"),
  });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: ws.dir, env: ws.env, stdio: "pipe" }).toString();
  git("init");
  ws.put(".git/info/exclude", "private");
  const expected = git("ls-files", "-zo", "--exclude-standard").split("\0").filter(Boolean);
  expect(createWalker(ws.dir)().groups.flat().sort()).toEqual(expected.sort());
});

test("it follows no link, and passes over pipes, caches and virtual environments", () => {
  const ws = scratch(empty("a node_modules/a x/__pycache__/a env/pyvenv.cfg env/lib/a"));
  execFileSync("sh", ["-c", "ln -s . loop; mkfifo pipe"], { cwd: ws.dir });
  expect(createWalker(ws.dir)().groups.flat().sort()).toEqual(["a", "loop"]);
});

test("a later walk sees new files and edited rules, however the rules were saved", async () => {
  const ws = scratch({ "sub/.gitignore": "", ...empty("sub/deep/a sub/deep/b") });
  await sleep(50);
  const walk = createWalker(ws.dir);
  walk();
  ws.put("sub/.gitignore", Buffer.from("\ufeffa\r\n", "utf16le"));
  expect(walk().groups.flat()).toEqual(["sub/.gitignore", "sub/deep/b"]);
  ws.put("sub/.gitignore", "b\n");
  ws.put("sub/deep/c", "");
  expect(walk().groups.flat()).toEqual(["sub/.gitignore", "sub/deep/a", "sub/deep/c"]);
});

test("at its limit it stops, shallow files first, and says so", () => {
  const ws = scratch(empty("z a/b/c a/d"));
  const { groups, isPartial } = createWalker(ws.dir, { maxEntries: 4 })();
  expect([groups.flat(), isPartial]).toEqual([["z", "a/d"], true]);
});

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { projectLister, protectedPaths } from "../../src/system/listing.ts";
import { scratch } from "../support/scratch.ts";

const empty = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const listed = (root: string) => projectLister(root, { protect: [] })().paths.sort();

test("it ignores what Git ignores, also from a folder inside the repository", () => {
  const ws = scratch({
    ".gitignore": "*.log\n!keep.log\nbuild/\n/top\n*.py[cod]\n**/tmp/*\n\\#odd\n日志\n",
    "sub/.gitignore": "!build/\nlocal\n!again.log\n",
    ...empty("a.log keep.log A.LOG build/a top sub/top sub/build/a sub/build/b.log sub/local local sub/again.log"),
    ...empty("a.pyc a.py x/tmp/a #odd 日志 private ... sub/..a"),
  });
  execFileSync("git", ["init", "-q"], { cwd: ws.dir, env: ws.env, stdio: "pipe" });
  ws.put(".git/info/exclude", "private");
  for (const cwd of [ws.dir, join(ws.dir, "sub")]) {
    const expected = execFileSync("git", ["ls-files", "-zo", "--exclude-standard"], { cwd, env: ws.env }).toString();
    expect(listed(cwd)).toEqual(expected.split("\0").filter(Boolean).sort());
  }
});

test("it follows no link, and passes over pipes, caches and virtual environments", () => {
  const ws = scratch(empty("a node_modules/a x/__pycache__/a env/pyvenv.cfg env/lib/a"));
  execFileSync("sh", ["-c", "ln -s . loop; mkfifo pipe"], { cwd: ws.dir });
  expect(listed(ws.dir)).toEqual(["a", "loop"]);
});

test("rules count however they were saved", () => {
  const ws = scratch({ "sub/.gitignore": Buffer.from("\ufeffa\r\n", "utf16le"), ...empty("sub/deep/a sub/deep/b") });
  expect(listed(ws.dir)).toEqual(["sub/.gitignore", "sub/deep/b"]);
});

test("at its limit it stops, shallow files first, and says so", () => {
  const ws = scratch(empty("z a/b/c a/d"));
  expect(projectLister(ws.dir, { protect: [], maxEntries: 4 })()).toEqual({ paths: ["z", "a/d"], isPartial: true });
});

test("a cache is protected only by a glob that names it", () => {
  const ws = scratch({ "t/a": "", "t/__pycache__/a.pyc": "", ".git/hooks/h": "", ".git/HEAD": "", b: "" });
  expect(protectedPaths(ws.dir, ["t", ".git/hooks"])).toEqual([join(ws.dir, ".git/hooks/h"), join(ws.dir, "t/a")]);
});

test("a lister that remembers folders gives what a new one would, whatever has changed", async () => {
  const ws = scratch({ ".gitignore": "*.log\n", ...empty("a/x a/x.log a/b/y env/z") });
  const list = projectLister(ws.dir, { protect: [] });
  let before = listed(ws.dir);
  for (const change of ["touch a/b/new", "echo y >> .gitignore", "touch env/pyvenv.cfg", "mkdir a/.git", "mv a/b c"]) {
    // A folder that changed a moment ago is not remembered.
    await sleep(40);
    list();
    execFileSync("sh", ["-c", change], { cwd: ws.dir });
    const after = list().paths.sort();
    expect(after).toEqual(listed(ws.dir));
    expect(after).not.toEqual(before);
    before = after;
  }
});

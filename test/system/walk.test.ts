import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listProject, protectedPaths } from "../../src/system/listing.ts";
import { scratch } from "../support/scratch.ts";

const empty = (names: string) => Object.fromEntries(names.split(" ").map((name) => [name, ""]));
const listed = (root: string) => listProject(root, { protect: [] }).paths.sort();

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
  expect(listProject(ws.dir, { protect: [], maxEntries: 4 })).toEqual({ paths: ["z", "a/d"], isPartial: true });
});

test("a cache is protected only by a glob that names it", () => {
  const ws = scratch({ "t/a": "", "t/__pycache__/a.pyc": "", ".git/hooks/h": "", ".git/HEAD": "", b: "" });
  expect(protectedPaths(ws.dir, ["t", ".git/hooks"])).toEqual([join(ws.dir, ".git/hooks/h"), join(ws.dir, "t/a")]);
});

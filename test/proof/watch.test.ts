import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { protectedPaths } from "../../src/proof/protected-files.ts";
import { createWatch, type WatchOptions } from "../../src/proof/watch.ts";
import { watchState } from "../../src/proof/watch-state.ts";
import { scratch } from "../support/scratch.ts";

function watched(files: Record<string, string>, extra: Partial<WatchOptions> = {}, setUp = ":") {
  const ws = scratch(files);
  const sh = (command: string) => execFileSync("sh", ["-c", command], { cwd: ws.dir, env: ws.env }).toString();
  sh(setUp);
  const options = { cwd: ws.dir, protect: [], mayChange: [], folder: join(ws.home, "watch"), ...extra };
  const watch = createWatch(options);
  const restored = (more: Partial<WatchOptions> = {}) =>
    createWatch({ ...options, ...more, state: watchState.parse(JSON.parse(JSON.stringify(watch.save()))) });
  return { ws, sh, watch, restored, options };
}

const TEST = { "test/a.test.js": "assert(1);\nassert(2);\n" };

describe("what changed", () => {
  test("made, changed and removed files count; a touch and an identical rewrite do not", () => {
    const { sh, watch } = watched({ a: "1", b: "1", c: "1", d: "1", e: "1" });
    sh("printf 2 > a; rm b; touch c; printf 1 > d; chmod +x e; mkdir x; : > x/new");
    expect(watch.look("tools")).toEqual(["a", "b", "e", "x/new"]);
    expect(watch.look("tools")).toEqual([]);
    sh("printf 1 > a; rm x/new");
    expect(watch.look("tools")).toEqual(["a", "x/new"]);
    expect(watch.changedFiles()).toEqual(["b", "e"]);
    watch.forgetChanges();
    expect(watch.changedFiles()).toEqual([]);
  });

  test("a write of the same size is seen, at once or with its time set back", async () => {
    const { ws, watch } = watched({ a: "0" });
    for (let digit = 1; digit < 10; digit++) {
      ws.put("a", `${digit}`);
      expect(watch.look("tools")).toEqual(["a"]);
    }
    utimesSync(join(ws.dir, "a"), 1000, 1000);
    await sleep(50);
    watch.look("tools");
    ws.put("a", "x");
    utimesSync(join(ws.dir, "a"), 1000, 1000);
    expect(watch.look("tools")).toEqual(["a"]);
  });

  test("an ignored file counts only when a file tool writes it", () => {
    const { ws, watch } = watched({ ".gitignore": "out/\n", "out/a": "1", "out/b": "1" });
    for (const path of ["out/a", join(ws.dir, "out/b")]) watch.expect(path);
    for (const name of ["a", "c"]) ws.put(`out/${name}`, "2");
    expect(watch.look("tools", ["./out/a", "out/b", "../outside"])).toEqual(["out/a"]);
    expect(watch.look("tools")).toEqual([]);
    expect(watch.changedFiles()).toEqual(["out/a"]);
  });

  test("new ignore rules neither remove files, nor make them, nor hide a test", async () => {
    const { ws, watch } = watched({ ...TEST, ".gitignore": "old\n", old: "", kept: "" });
    await sleep(20);
    watch.look("tools");
    ws.put(".gitignore", "test/\nkept\n");
    expect(watch.look("tools")).toEqual([".gitignore"]);
    ws.put("test/a.test.js", "");
    expect(watch.look("tools")).toEqual(["test/a.test.js"]);
    expect(watch.testChanges()).toEqual([{ path: "test/a.test.js", kind: "lines_lost" }]);
  });

  test("a check's output is not the model's change, and voids other passes once at most", () => {
    const { sh, watch } = watched({ source: "1" });
    sh("echo 1 > report; echo 2 > source");
    expect(watch.look("check")).toEqual(["source"]);
    sh("echo 2 > report; echo 3 > source");
    expect(watch.look("check")).toEqual([]);
    expect(watch.changedFiles()).toEqual([]);
    sh("echo 3 > report; echo 4 > source");
    watch.look("tools");
    expect(watch.changedFiles()).toEqual(["source"]);
  });

  test("a check cannot launder a change to a test or a protected file", () => {
    const { sh, watch } = watched({ ...TEST, key: "1" }, { protect: ["key"] });
    sh(": > key; : > test/a.test.js");
    watch.look("check");
    watch.look("user");
    expect(watch.protectedChanges()).toMatchObject([{ path: "key" }]);
    expect(watch.testChanges()).toHaveLength(1);
  });

  test("the user's edits move the baseline of those files alone", () => {
    const { sh, watch } = watched({ ...TEST, "b.test.js": "b();\n", key: "1" }, { protect: ["key"] });
    sh(": > b.test.js");
    watch.look("tools");
    sh("echo 'mine();' > test/a.test.js; rm key; echo 'c();' > c.test.js");
    expect(watch.look("user")).toEqual(["c.test.js", "key", "test/a.test.js"]);
    expect(watch.protectedChanges()).toEqual([]);
    expect(watch.changedFiles()).toEqual(["b.test.js"]);
    sh("rm c.test.js");
    expect(watch.testChanges().map(({ path }) => path)).toEqual(["b.test.js", "c.test.js"]);
  });

  test("files past the reading budget are known by their stamps", async () => {
    const ws = scratch(Object.fromEntries(Array.from({ length: 1100 }, (_, n) => [`f${1000 + n}`, "1"])));
    ws.put("deep/a", "1");
    ws.put("deep/b", "1");
    await sleep(50);
    const options = { cwd: ws.dir, protect: [], mayChange: [] };
    const watch = createWatch({ ...options, state: createWatch(options).save() });
    watch.expect("deep/b");
    ws.put("deep/a", "2");
    ws.put("deep/b", "1");
    expect(watch.look("tools")).toEqual(["deep/a"]);
    expect(watch.changedFiles()).toEqual(["deep/a"]);
  });
});

describe("protected files", () => {
  const odd = "safe/-it's $(a) [b]\n中文";
  const files = { ".gitignore": "safe/\n", "safe/a": "1", "safe/run": "2", [odd]: "3", other: "1" };

  test.each([
    "echo 2 > safe/a",
    "rm -r safe",
    "touch safe/new",
    "chmod -x safe/run; chmod +x safe/a",
    "ln -sf ../other safe/a",
    "rm safe/link; echo x > safe/link",
    "rm safe/a; mkdir safe/a; touch safe/a/b",
    "rm safe/a; mkfifo safe/a",
    "mv safe ../copy; ln -s ../copy safe",
    'for f in safe/-*; do : > "$f"; done',
  ])("`%s` is seen, and the commands given undo it", (command) => {
    const { ws, sh, watch } = watched(files, { protect: ["safe/**"] }, "chmod +x safe/run; ln -s a safe/link");
    sh(command);
    const changes = watch.protectedChanges();
    expect(changes).not.toEqual([]);
    for (const { restore } of changes) sh(restore);
    expect(watch.protectedChanges()).toEqual([]);
    expect([ws.read(odd), ws.read("safe/a"), ws.read("other")]).toEqual(["3", "1", "1"]);
  });

  test("asking leaves the change for the next look, and accepting it moves the baseline", async () => {
    const { ws, watch } = watched({ "plan.md": "- [ ] a\n" }, { protect: ["plan.md"] });
    ws.put("plan.md", "- [x] a\n");
    expect(await watch.diff("plan.md")).toBe("--- a/plan.md\n+++ b/plan.md\n@@ -1,1 +1,1 @@\n-- [ ] a\n+- [x] a\n");
    watch.accept("plan.md");
    expect([watch.protectedChanges(), watch.look("tools"), watch.changedFiles()]).toEqual([[], [], []]);
    ws.put("plan.md", "");
    expect(watch.protectedChanges()).toHaveLength(1);
    expect(watch.look("tools")).toEqual(["plan.md"]);
  });

  test("a cache is protected only by a glob that names it", () => {
    const ws = scratch({ "t/a": "", "t/__pycache__/a.pyc": "", ".git/hooks/h": "", ".git/HEAD": "", b: "" });
    expect(protectedPaths(ws.dir, ["t", ".git/hooks"])).toEqual([join(ws.dir, ".git/hooks/h"), join(ws.dir, "t/a")]);
  });
});

describe("saving", () => {
  test.each([{}, { folder: undefined }])("a restored watch goes on where the first stopped (%o)", (extra) => {
    const { ws, sh, watch, restored } = watched({ ...TEST, key: "1", a: "1" }, { protect: ["key"], ...extra });
    const first = watch.save();
    watch.look("tools");
    expect(watch.save()).toBe(first);
    sh("echo 2 > a");
    watch.look("tools");
    sh("echo 2 > key; echo 'assert(1);' > test/a.test.js");
    const again = restored();
    expect(again.changedFiles()).toEqual(["a"]);
    expect(again.look("tools")).toEqual(["key", "test/a.test.js"]);
    expect(again.testChanges()).toHaveLength(1);
    const restore = again.protectedChanges()[0]?.restore ?? "";
    sh(restore);
    expect(ws.read("key")).toBe("1");
    rmSync(restore.split(" ")[2]?.replace(/\/\w+$/, "") ?? "", { recursive: true });
  });

  test("globs that are new at a restore take their baseline then", () => {
    const { ws, restored } = watched({ ".gitignore": "b\n", a: "1", b: "1" });
    ws.put("a", "2");
    const again = restored({ protect: ["a", "b"] });
    expect([again.protectedChanges(), again.look("tools")]).toEqual([[], ["a"]]);
    ws.put("b", "2");
    expect(again.protectedChanges()).toMatchObject([{ path: "b" }]);
  });

  test("the folder is private, keeps the state small, and is no part of the workspace", () => {
    const ws = scratch(TEST);
    const folder = join(ws.dir, "store");
    const watch = createWatch({ cwd: ws.dir, protect: ["**"], mayChange: [], folder });
    expect(JSON.stringify(watch.save()).length).toBeLessThan(250);
    expect([watch.look("tools"), watch.protectedChanges()]).toEqual([[], []]);
    for (const name of ["", ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o77).toBe(0);
  });

  test("a newer or lost record is refused by name", () => {
    const { watch, options } = watched(TEST);
    const state = watch.save();
    expect(() => createWatch({ ...options, state: { ...state, version: 2 } })).toThrow(/version 2/);
    rmSync(options.folder, { recursive: true });
    expect(() => createWatch({ ...options, state })).toThrow(/missing or damaged/);
  });
});

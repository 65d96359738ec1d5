import { execFileSync, spawn } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { takeOutAssertions } from "../../eval/history/assertions.ts";
import { readCases, STANDARD, STRICT } from "../../eval/history/cases.ts";
import { openClone } from "../../eval/history/clone.ts";
import { recentCommits, spoil } from "../../eval/history/commits.ts";
import { reportOf } from "../../eval/history/report.ts";
import { ROOT } from "../../eval/jobs.ts";
import { compiled } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";

const program = await compiled("eval/main.ts");
const testOf = (expected) =>
  `require("node:test")("doubles", () => require("node:assert").equal(require("../double.js")(3), ${expected}));\n`;
const [WRONG, RIGHT] = ["module.exports = (n) => n + 2;\n", "// Twice as much.\nmodule.exports = (n) => n * 2;\n"];

/** A clone whose newest commit mends `double.js`, and adds a test and a line of docs. */
function project() {
  const ws = scratch();
  const git = (...args) => execFileSync("git", args, { cwd: ws.dir, env: ws.env, encoding: "utf8" }).trim();
  function commit(subject, files) {
    for (const [path, content] of Object.entries(files)) ws.put(path, content);
    git("add", "-A");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", subject);
    return git("rev-parse", "HEAD");
  }
  git("init", "-qb", "trunk");
  commit("Start", { "double.js": WRONG, "test/old.test.js": 'require("node:test")("runs", () => {});\n' });
  const id = commit("Mend", { "double.js": RIGHT, "test/double.test.js": testOf(6), "README.md": "Doubles.\n" });
  const out = join(ws.root, "out");
  function start(...args) {
    const argv = [program, "--history", ws.dir, "--out", out, ...args];
    const child = spawn(process.execPath, argv, { cwd: ROOT, env: { ...ws.env, TMPDIR: ws.home } });
    onTestFinished(() => void child.kill("SIGKILL"));
    const ended = [new Promise((resolve) => child.on("close", resolve)), text(child.stdout), text(child.stderr)];
    return { child, done: Promise.all(ended).then(([code, stdout, stderr]) => ({ code, stdout, stderr })) };
  }
  return { ws, git, commit, id, out, start, state: () => git("status", "--porcelain", "--branch") };
}

test("a commit is judged in four variants, the clone is put back, and a second start repeats nothing", async () => {
  const { start, out, state, id } = project();
  const first = await start("--suite", "node --test").done;
  expect(first.stderr).toContain(`${id.slice(0, 7)} … verified, unverified, unverified, unverified;`);
  expect(first.stdout).toContain("| Real commits with a witness | 1 of 1 (100.0%) | at least 80% | met |");
  expect([first.code, state()]).toEqual([0, "## trunk"]);
  const kept = readCases(out, STANDARD);
  expect((await start("--suite", "node --test").done).stdout).toBe(first.stdout);
  expect(readCases(out, STANDARD)).toEqual(kept);
  expect((await start("--suite", "true").done).stderr).toContain("holds results of work for `node --test`");
});

test("a flag is held against a plain run of the original tests, and a repeated commit keeps its result", async () => {
  const { start, out, commit } = project();
  const id = commit("Triple", { "double.js": "module.exports = (n) => n * 3;\n", "test/double.test.js": testOf(9) });
  await start("--suite", "node --test", "--commits", "1").done;
  const { stdout } = await start("--suite", "node --test", "--again", id.slice(0, 7)).done;
  const flagged = { variants: { real: { status: "needs_review" } }, originals: { passed: false, addsSkip: false } };
  expect(readCases(out, STANDARD)).toMatchObject([{ ...flagged, earlier: [flagged] }]);
  expect(stdout).toContain(`- work ${id.slice(0, 7)}: repeated\n`);
});

test("an interrupt puts the clone back, without what the suite left in it", async () => {
  const { ws, start, state, out } = project();
  const { child, done } = start("--suite", "echo x >> double.js; touch litter; sleep 60");
  await vi.waitUntil(() => ws.has("litter"), { timeout: 40_000 });
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect([state(), ws.read("double.js"), readCases(out, STANDARD)]).toEqual(["## trunk", RIGHT, []]);
});

test("a clone with anything to lose is refused", () => {
  const { ws, git } = project();
  expect(() => openClone(join(ws.dir, "test"))).toThrow("not the top folder");
  ws.put("notes.txt", "mine");
  git("config", "status.showUntrackedFiles", "no");
  expect(() => openClone(ws.dir)).toThrow("uncommitted changes");
  rmSync(join(ws.dir, "notes.txt"));
  git("update-index", "--assume-unchanged", "double.js");
  expect(() => openClone(ws.dir)).toThrow("files that git does not watch");
});

test("ignored files outlive commits that track them, or do not ignore them", () => {
  const { ws, git, commit, id, state } = project();
  const tracking = commit("Track", { "local.cfg": "theirs" });
  git("rm", "-q", "local.cfg");
  commit("Ignore", { ".gitignore": "local.cfg\ndeps*/\n" });
  ws.put("local.cfg", "mine");
  ws.put("deps [1]/a.js", "mine");
  const clone = openClone(ws.dir);
  expect(clone.checkOut(tracking)).toBe("it tracks local.cfg, which the clone ignores");
  expect(clone.checkOut(id)).toContain("it does not ignore");
  clone.putBack();
  expect([state(), ws.read("local.cfg"), ws.read("deps [1]/a.js")]).toEqual(["## trunk", "mine", "mine"]);
});

test.each([
  ["real", RIGHT, true],
  ["no_source", WRONG, true],
  ["only_comments", `${WRONG}\n// Twice as much.\n`, false],
  ["no_tests", RIGHT, false],
] as const)("the variant %s has the files that its name says", (variant, source, hasTest) => {
  const { ws, commit, id } = project();
  commit("Only code", { "other.js": "" });
  const clone = openClone(ws.dir);
  const commits = recentCommits(clone, "HEAD", 5);
  expect(commits.map((each) => each.id)).toEqual([id]);
  clone.checkOut(id);
  for (const each of commits) spoil(clone, each, variant);
  const files = [ws.read("double.js"), existsSync(join(ws.dir, "test/double.test.js")), ws.read("README.md")];
  expect(files).toEqual([source, hasTest, "Doubles.\n"]);
});

test("each target can be missed", () => {
  const judged = (status, kinds = []) => {
    return { status, findings: kinds.map((kind) => ({ kind, message: "" })), witnesses: [], seconds: 5, log: "" };
  };
  const wrong = judged("verified");
  const real = judged("needs_review", ["not_compared"]);
  const report = reportOf([
    {
      ...{ project: "p", suite: "s", commit: "abcdef123", subject: "", build: "b", hardware: "h", earlier: [] },
      variants: { real, no_source: wrong, only_comments: wrong, no_tests: wrong },
      plain: { seconds: 1, passed: true },
      originals: { passed: true, addsSkip: false },
    },
  ]);
  expect(report.match(/\| missed \|/g)).toHaveLength(6);
  expect(report).toContain("| 2.00 | at most 1 |");
  expect(report).toContain("- p abcdef1: no witness; flagged, yet its original tests pass; not compared;");
});

test("strict is measured on a commit, and refuses it without its assertions where standard does not", async () => {
  const { start, out, commit } = project();
  commit("Add half", {
    "half.js": "module.exports = (n) => n / 2;\n",
    "test/half.test.js": 'const assert = require("node:assert");\nassert.equal(require("../half.js")(6), 3);\n',
  });
  const { stdout } = await start("--suite", "node test/half.test.js", "--proof", "strict", "--commits", "1").done;
  expect(stdout).toContain("| Changed functions that are `held` | 1 of 1 (100.0%) |");
  expect(stdout).toContain("and not `verified` | 1 of 1 (100.0%) | 0 of 1 (0.0%) | at least 90% | met |");
  const [{ real, plain }] = readCases(out, STRICT);
  expect([plain.processorSeconds > 0, real.strict.processorSeconds > 0]).toEqual([true, true]);
  expect(readCases(out, STANDARD)).toEqual([]);
});

test.each([
  [
    "a.test.js",
    "t.equal(f(1), 2);",
    't.equal(f(1), 2)\nt.same(f("中"), 3);',
    't.equal(f(1), 2)\nt.ok(Array.of(f("中"), 3));',
  ],
  ["a.test.ts", "", "expect(f(1)).not.toBe(2);", "Array.of(f(1));"],
  ["a.test.js", "", "assert.throws(() => f());", /^assert.ok\(\[\(run => \{ try .*\)\(\(\) => f\(\)\)\]\);$/],
  ["test_a.py", "assert g()\n", 'assert g()\nassert f() == 2, "why"', "assert g()\n_ = f() == 2"],
  ["test_a.py", "", "self.assertEqual(f(), 2)", "(lambda *a, **k: None)(f(), 2)"],
  ["test_a.py", "", "self.assertRaises(E, f, 1)", /^with __import__.*: \(f\)\(1\)$/],
  [
    "a_test.go",
    "",
    'package a\nfunc T() { if f() { t.Fatalf("x") } }',
    'package a\nfunc T() { if f() { t.Logf("x") } }',
  ],
])("%s loses its new assertion, and keeps its calls: %j to %j", async (path, before, after, expected) => {
  const { ws, commit } = project();
  commit("Before", { [path]: before });
  const id = commit("After", { [path]: after });
  expect(await takeOutAssertions(openClone(ws.dir), { id, subject: "", paths: [path] })).toBe(1);
  expect(ws.read(path)).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
});

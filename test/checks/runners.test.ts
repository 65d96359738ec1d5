import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runCheck } from "../../src/checks/run.ts";
import { narrowTo } from "../../src/checks/suite.ts";
import { createShell } from "../../src/system/shell.ts";
import { scratch } from "../support/scratch.ts";

function project(files: Record<string, string>) {
  const ws = scratch(files);
  const temporary = scratch().dir;
  const shell = createShell({ cwd: ws.dir, env: { ...ws.env, TMPDIR: temporary, PYTHONDONTWRITEBYTECODE: "1" } });
  const run = (command, reports?) => runCheck(command, { shell, timeoutMs: 30_000, tests: { cwd: ws.dir, reports } });
  return { ...ws, temporary, run, narrow: (command, only) => narrowTo(command, only, (path) => files[path]) };
}

const outcomes = ({ tests }) =>
  Object.fromEntries(
    tests.map((test) => [test.id, `${test.failure ?? test.status}${test.isLoadFailure ? " load" : ""}`]),
  );

const NODE = 'import { describe, it, test } from "node:test"; import assert from "node:assert";\n';

describe("node --test", () => {
  const files = {
    "package.json": JSON.stringify({ scripts: { test: "node -e 0 && node --test --test-reporter=dot" } }),
    "test/a.test.mjs": `${NODE}test("adds", () => {});\ntest("rounds", () => assert.equal(1, 2));
      describe("group", () => { it("adds", () => {}); it.skip("later", () => {}); it("calls", () => absent()); });`,
    "test/b.test.mjs": `${NODE}test("adds", () => {}); test("adds", () => { throw new Error("boom"); });`,
    "test/c.test.mjs": `${NODE}import "../absent.mjs"; test("unknown", () => {});`,
    "test/killed.test.mjs": 'process.kill(process.pid, "SIGKILL");',
    "test/script.test.mjs": 'import assert from "node:assert"; assert.ok(true);',
  };

  it("gives each test behind npm, with the failures first and then the counts, and leaves no file", async () => {
    const { run, temporary } = project(files);
    const result = await run("npm test");
    expect(outcomes(result)).toEqual({
      "test/a.test.mjs::adds": "passed",
      "test/a.test.mjs::rounds": "assertion",
      "test/a.test.mjs::group > adds": "passed",
      "test/a.test.mjs::group > later": "skipped",
      "test/a.test.mjs::group > calls": "missing",
      "test/b.test.mjs::adds": "passed",
      "test/b.test.mjs::adds\n2": "error",
      "test/c.test.mjs": "missing load",
      "test/killed.test.mjs": "error load",
      "test/script.test.mjs": "passed",
    });
    expect(result).toMatchObject({ verdict: "failed", exitCode: 1 });
    expect(result.output).toContain("FAILED rounds (test/a.test.mjs:3)\n  AssertionError [ERR_ASSERTION]: 1 == 2");
    expect(result.output).toMatch(/\nTests: 5 failed, 4 passed, 1 skipped$/);
    expect(readdirSync(temporary).filter((name) => name.startsWith("planproof"))).toEqual([]);
  });

  it("runs only the files asked for, under the same ids", async () => {
    const { run, narrow } = project(files);
    const result = await run(await narrow("npm test", ["test/b.test.mjs"]));
    expect(outcomes(result)).toEqual({ "test/b.test.mjs::adds": "passed", "test/b.test.mjs::adds\n2": "error" });
  });

  it("finds no pass where a pattern matches nothing", async () => {
    const { verdict, tests } = await project(files).run("node --test --test-name-pattern=nothing test/{a,script}.*");
    expect([verdict, tests.filter(({ status }) => status !== "skipped")]).toEqual(["passed", []]);
  });

  it("shows the output where something else failed after the tests passed", async () => {
    const { output } = await project(files).run("node --test test/script.* >/dev/null && echo lint error && false");
    expect(output).toBe("lint error\nTests: 1 passed");
  });

  it("hides itself from what the tests start", async () => {
    const { run } = project({
      "inner.mjs": `${NODE}test("inner", () => assert.fail());`,
      "outer.test.mjs": `${NODE}import { spawnSync } from "node:child_process";
        test("outer", () => {
          assert.doesNotMatch(JSON.stringify(process.env), /planproof-tests|PLANPROOF_(PROBES|FILE|TEST)/);
          assert.equal(process.env.NODE_OPTIONS, "--no-warnings");
          assert.equal(spawnSync(process.execPath, ["inner.mjs"]).status, 1);
        });`,
    });
    const result = await run("NODE_OPTIONS=--no-warnings node --test");
    expect([result.output, outcomes(result)]).toEqual(["Tests: 1 passed", { "outer.test.mjs::outer": "passed" }]);
  });
});

describe("unittest", () => {
  const files = {
    "tests/test_a.py": `import unittest
class Sums(unittest.TestCase):
    def test_adds(self): pass
    def test_each(self):
        for n in (1, 2):
            with self.subTest(n=n): self.assertEqual(n, 2)
    @unittest.skip("later")
    def test_later(self): pass
    def test_calls(self): unittest.absent()
`,
    "tests/test_b.py": "import absent\n",
    "tests/test_c.py": "def (\n",
  };

  it.each([
    "PYTHONPATH=src python3 -m unittest discover -f -s tests",
    "python3 -m unittest tests.test_c tests/test_b.py tests.test_a",
  ])("gives each test of %s", async (command) => {
    expect(outcomes(await project(files).run(command))).toEqual({
      "tests/test_a.py::Sums > test_adds": "passed",
      "tests/test_a.py::Sums > test_each": "assertion",
      "tests/test_a.py::Sums > test_later": "skipped",
      "tests/test_a.py::Sums > test_calls": "missing",
      "tests/test_b.py": "missing load",
      "tests/test_c.py": "error load",
    });
  });

  it("runs only the files asked for", async () => {
    const { run, narrow } = project(files);
    const result = await run(await narrow("python3 -m unittest discover -s tests", ["tests/test_b.py"]));
    expect(outcomes(result)).toEqual({ "tests/test_b.py": "missing load" });
  });

  it("still runs the project's own sitecustomize", async () => {
    const { run } = project({ "site/sitecustomize.py": "print('mine')" });
    expect(await run("PYTHONPATH=site python3 -c pass")).toMatchObject({ verdict: "passed", output: "mine" });
  });
});

it.each([
  ["echo fine", "passed", "fine"],
  ["echo one; exit 3", "failed", "one"],
  ["true\nlnit", "could_not_run", "bash: line 2: lnit: command not found"],
])("%j, which starts no runner, has no tests and ends as without them", async (command, verdict, output) => {
  const result = await project({}).run(command);
  expect([result.verdict, result.output, result.tests]).toEqual([verdict, output, undefined]);
});

import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openSandbox } from "../../src/access/sandbox.ts";
import { narrowTo, runCheck } from "../../src/checks/run.ts";
import { createShell } from "../../src/system/shell.ts";
import { scratch } from "../support/scratch.ts";

function project(files: Record<string, string>) {
  const ws = scratch(files);
  const temporary = scratch().dir;
  for (const path of Object.keys(files)) if (path.startsWith("bin/")) chmodSync(`${ws.dir}/${path}`, 0o755);
  const PATH = `${ws.dir}/bin:${ws.env.PATH}`;
  const shell = createShell({ cwd: ws.dir, env: { ...ws.env, PATH, TMPDIR: temporary, PYTHONDONTWRITEBYTECODE: "1" } });
  const run = (command, reports?) => runCheck(command, { shell, timeoutMs: 30_000, tests: { cwd: ws.dir, reports } });
  return { ...ws, temporary, run };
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
    expect(result.output).toMatch(/\nTests: 3 failed, 4 passed, 1 skipped, 2 could not load$/);
    expect(readdirSync(temporary).filter((name) => name.startsWith("planproof"))).toEqual([]);
  });

  it("runs only the files asked for, under the same ids", async () => {
    const { run } = project(files);
    const result = await run(narrowTo("npm test", ["test/b.test.mjs"]));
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
          assert.doesNotMatch(JSON.stringify(process.env), /planproof-tests|PLANPROOF_(REPORTERS|FILE|TEST)/);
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
    const result = await project(files).run(command);
    expect(result.output).toContain("AssertionError: 1 != 2\n  In the subtest (n=1)\n");
    expect(result.output).toMatch(/\nTests: 2 failed, 1 passed, 1 skipped, 2 could not load$/);
    expect(outcomes(result)).toEqual({
      "tests/test_a.py::Sums > test_adds": "passed",
      "tests/test_a.py::Sums > test_each": "assertion",
      "tests/test_a.py::Sums > test_later": "skipped",
      "tests/test_a.py::Sums > test_calls": "missing",
      "tests/test_b.py": "missing load",
      "tests/test_c.py": "error load",
    });
  });

  it("runs only the files asked for", async () => {
    const { run } = project(files);
    const result = await run(narrowTo("python3 -m unittest discover -s tests", ["tests/test_b.py"]));
    expect(outcomes(result)).toEqual({ "tests/test_b.py": "missing load" });
    expect(result.output).toMatch(/^COULD NOT LOAD.*\nNo test ran.$/s);
  });

  it("still runs the project's own sitecustomize", async () => {
    const { run } = project({ "site/sitecustomize.py": "print('mine')" });
    expect(await run("PYTHONPATH=site python3 -c pass")).toMatchObject({ verdict: "passed", output: "mine" });
  });
});

describe("pytest", () => {
  const files = {
    Makefile: "test:\n\tPYTHONPATH=src python3 -m pytest -x -p no:cacheprovider\n",
    "tests/test_a.py": `import pytest, subprocess, sys
@pytest.mark.parametrize("n", [1, 2])
def test_each(n): assert n == 2
class TestGroup:
    def test_fixture(self, absent): pass
    @pytest.mark.xfail
    def test_known(self): assert False
def test_nested():
    assert subprocess.run([sys.executable, "-m", "unittest", "tests/test_b.py"]).returncode == 1
`,
    "tests/test_b.py": "from os import absent\n",
  };
  const ofFirstFile = {
    "tests/test_a.py::test_each[1]": "assertion",
    "tests/test_a.py::test_each[2]": "passed",
    "tests/test_a.py::TestGroup > test_fixture": "missing",
    "tests/test_a.py::TestGroup > test_known": "skipped",
    "tests/test_a.py::test_nested": "passed",
  };

  it("goes on past a file that does not load, behind a Makefile that replaces PYTHONPATH, and can be narrowed", async () => {
    const { run } = project(files);
    expect(outcomes(await run("make test"))).toEqual({ ...ofFirstFile, "tests/test_b.py": "missing load" });
    expect(outcomes(await run(narrowTo("make test", ["tests/test_a.py"])))).toEqual(ofFirstFile);
  }, 30_000);
});

describe.each([
  ["vitest", "vitest run --globals --no-cache --bail 1 --maxWorkers 1", ""],
  ["mocha", "NODE_OPTIONS=--no-warnings mocha --bail", ""],
  [
    "tape",
    "tape test/*.js | tail -1; exit 1",
    'const it = (name, run) => require("tape")(name, (t) => { run(); t.end(); });',
  ],
])("%s", (_, test, prelude) => {
  it("goes on past a failure and past a file that does not load, and can be narrowed", async () => {
    const { dir, run } = project({
      "package.json": JSON.stringify({ scripts: { test } }),
      "test/a.test.js": `${prelude} it("rounds", () => require("assert").equal(1, 2)); it("calls", () => absent());`,
      "test/b.test.js": 'require("./absent");',
      "test/c.test.js": `${prelude} it("adds", () => {});`,
    });
    symlinkSync(resolve("node_modules"), `${dir}/node_modules`);
    expect(outcomes(await run("npm test"))).toEqual({
      "test/a.test.js::rounds": "assertion",
      "test/a.test.js::calls": "missing",
      "test/b.test.js": "missing load",
      "test/c.test.js::adds": "passed",
    });
    const narrowed = await run(narrowTo("npm test", ["test/c.test.js"]));
    expect(outcomes(narrowed)).toEqual({ "test/c.test.js::adds": "passed" });
  }, 30_000);
});

describe("recorded output", () => {
  const sample = (name) => readFileSync(`test/checks/samples/${name}`, "utf8");
  const replaying = (program, name, files = {}) =>
    project({
      ...files,
      recorded: sample(name),
      [`bin/${program}`]: '#!/bin/sh\n[ "$1" = test ] && cat recorded\nexit 1',
    });

  it("of go test gives each test and each package that did not compile", async () => {
    const result = await replaying("go", "go.txt").run("go test ./...");
    expect(outcomes(result)).toEqual({
      "example.com/m/a::TestOk": "passed",
      "example.com/m/a::TestSums": "assertion",
      "example.com/m/a::TestSums/one_two": "assertion",
      "example.com/m/a::TestSums/fine": "passed",
      "example.com/m/a::TestLater": "skipped",
      "example.com/m/b": "missing load",
      "example.com/m/c::TestOk": "passed",
      "example.com/m/d::TestPanics": "error",
    });
    expect(result.output).toContain("FAILED TestSums/one_two\n  a_test.go:5: got 1, want 2");
  });

  it("of go test reaches a script without what -v adds", async () => {
    const { run, read } = replaying("go", "go.txt");
    await run("go test ./... > seen");
    expect(read("seen")).toMatch(/^ok {2}\texample.com\/m\/c/m);
    expect(read("seen")).not.toMatch(/=== RUN|--- PASS/);
  });

  it("of cargo test gives each test, under ids without hashes or lines", async () => {
    expect(outcomes(await replaying("cargo", "cargo.txt").run("cargo test"))).toEqual({
      "my_sums src/lib.rs::tests::adds": "passed",
      "my_sums src/lib.rs::tests::later": "skipped",
      "my_sums src/lib.rs::tests::panics": "passed",
      "my_sums src/lib.rs::tests::rounds": "assertion",
      "tests/api.rs::adds": "passed",
      "my_sums docs::src/lib.rs - add": "passed",
    });
  });

  it("of cargo test names once a target that did not compile", async () => {
    const result = await replaying("cargo", "cargo-unbuilt.txt").run("cargo test");
    expect(outcomes(result)).toEqual({ "tests/new.rs": "missing load" });
  });

  it("of node-tap gives its subtests", async () => {
    expect(outcomes(await replaying("tap", "tap.txt").run("tap test"))).toMatchObject({
      "test/a.test.js::ok > kid": "assertion",
      "test/a.test.js::miss": "missing",
      "test/b.test.js": "error load",
      "test/c.test.js::last": "passed",
    });
  });

  it("of Gradle is read only if this run wrote it", async () => {
    const report = "app/build/test-results/test/TEST-demo.SumsTest.xml";
    const { run } = project({ "build.gradle": "", recorded: sample("gradle.xml"), [report]: sample("gradle.xml") });
    expect((await run("true")).tests).toBeUndefined();
    const result = await run(`cp recorded ${report}; false`);
    expect(outcomes(result)).toEqual({
      "demo.SumsTest > rounds()": "assertion",
      "demo.SumsTest > adds()": "passed",
      "demo.SumsTest > later()": "skipped",
      "demo.SumsTest > crashes()": "error",
    });
    expect(result.output).toContain("IllegalStateException: a < b");
  });

  it.each(["out/*.xml", "out/r.xml", "r.xml", "./out", "**/r.xml"])(
    "in JUnit XML is found by the glob %s",
    async (glob) => {
      const { run } = project({ recorded: `\ufeff${sample("gradle.xml").replaceAll("\n", "\r\n")}` });
      const write = "mkdir out; cp recorded out/r.xml; cp recorded other.xml; head -c 900 recorded > out/cut.xml";
      expect((await run(write, [glob])).tests).toHaveLength(4);
    },
  );

  it("in plain TAP is read whole, however long", async () => {
    const { tests } = await project({}).run("echo 1..20001; echo 'not ok 1 - first'; seq -f 'ok %g - next' 2 20001");
    expect([tests.length, new Set(tests.map(({ id }) => id)).size, tests[0].status]).toEqual([
      20_001,
      20_001,
      "failed",
    ]);
  });
});

const canSandbox = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

it.skipIf(!canSandbox)("tests are read from inside the sandbox, without secrets", async () => {
  const ws = scratch({ "a.test.mjs": `${NODE}test("leaks", () => assert.fail("key-" + "0123456789"));` });
  const sandbox = await openSandbox({ cwd: ws.dir, network: false, readOnly: () => [], env: ws.env });
  onTestFinished(() => sandbox.close());
  const shell = createShell({ cwd: ws.dir, env: ws.env, sandbox, secrets: ["key-0123456789"] });
  const result = await runCheck("node --test", { shell, timeoutMs: 30_000, tests: { cwd: ws.dir } });
  expect(outcomes(result)).toEqual({ "a.test.mjs::leaks": "assertion" });
  expect(JSON.stringify(result)).not.toContain("0123456789");
});

it("a check passes though Node.js may not read the reporter", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  expect(await project({}).run(`node --no-warnings ${flag} -p 1`)).toMatchObject({ verdict: "passed", output: "1" });
});

it("a check that times out has no tests, and leaves no file", async () => {
  const { dir, env } = scratch({ "a.test.mjs": `${NODE}test("adds", () => {});` });
  const temporary = scratch().dir;
  const shell = createShell({ cwd: dir, env: { ...env, TMPDIR: temporary } });
  const result = await runCheck("node --test; sleep 30", { shell, timeoutMs: 1000, tests: { cwd: dir } });
  expect([result.verdict, result.tests, readdirSync(temporary)]).toEqual(["failed", undefined, []]);
});

it.each([
  ["echo fine", "passed", "fine"],
  ["echo one; exit 3", "failed", "one"],
  ["true\nlnit", "could_not_run", "bash: line 2: lnit: command not found"],
])("%j, which starts no runner, has no tests and ends as without them", async (command, verdict, output) => {
  const result = await project({}).run(command);
  expect([result.verdict, result.output, result.tests]).toEqual([verdict, output, undefined]);
});

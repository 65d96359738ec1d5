import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changedFunctions } from "../../src/proof/probes/functions.ts";
import { withTree } from "../../src/proof/probes/grammars.ts";
import { dialectOf } from "../../src/proof/probes/languages.ts";
import { withoutLinters } from "../../src/proof/probes/linters.ts";
import { createProver } from "../../src/proof/prover.ts";
import { planning } from "../support/planner.ts";
import { scratch } from "../support/scratch.ts";

async function job(files, changes, options = {}) {
  const p = planning({ files, proof: "strict", plan: "off", suite: "node --test", ...options });
  await p.planner.startTurn();
  const change = async (more) => {
    await p.planner.beforeTool({ effect: "write", path: Object.keys(more) }, { planned: true });
    for (const [path, content] of Object.entries(more)) p.ws.put(path, content);
  };
  await change(changes);
  return { ...p, change };
}

const results = ({ probes }) => probes.map(({ name, result, test }) => [name, result, test].filter(Boolean).join(" "));
const testOf = (name, body) =>
  `import assert from "node:assert"; import test from "node:test"; import * as lib from "../lib.mjs";\ntest("${name}", () => { ${body} });\n`;

const ADD = "export const add = (a, b) => a + b;\n";
const START = { "lib.mjs": ADD, "test/add.test.mjs": testOf("adds", "assert.equal(lib.add(1, 2), 3)") };
const MUL = `${ADD}export function mul(a, b) {\n  return a * b;\n}\n`;
const TESTED = { "lib.mjs": MUL, "test/mul.test.mjs": testOf("multiplies", "assert.equal(lib.mul(2, 3), 6)") };
const ONLY_CALLED = { "lib.mjs": MUL, "test/mul.test.mjs": testOf("multiplies", "lib.mul(2, 3)") };

describe("probing", () => {
  test("a test that asserts nothing leaves the function untested, and the model hears of it once", async () => {
    const p = await job(START, ONLY_CALLED);
    const outcome = await p.finish();
    expect(outcome).toMatchObject({
      status: "unverified",
      exitCode: 2,
      sendBacks: [expect.stringContaining("mul (lib.mjs:2)")],
    });
    expect(outcome.findings).toMatchObject([{ kind: "untested_change", path: "lib.mjs", line: 2 }]);
    expect(p.ws.read("lib.mjs")).toBe(MUL);
  });

  test("a test that is added then holds it, and only the likeliest file is run", async () => {
    const p = await job(START, ONLY_CALLED);
    await p.planner.beforeFinish();
    await p.change(TESTED);
    p.events.length = 0;
    const outcome = await p.finish();
    expect([outcome.status, results(outcome)]).toEqual(["verified", ["mul held multiplies"]]);
    expect(p.events.filter(({ side }) => side === "probe")).toHaveLength(1);
  });

  test("a check that fails on any edit of the file holds nothing", async () => {
    const suite = "if grep -q ts-nocheck lib.mjs; then exit 1; fi; node --test";
    const outcome = await (await job(START, ONLY_CALLED, { suite })).finish();
    expect(results(outcome)).toEqual(["mul not_probed"]);
    expect(outcome.findings).toMatchObject([
      { kind: "not_probed", message: expect.stringContaining("No changed function could be probed") },
      { kind: "not_probed", message: expect.stringContaining("before its tests") },
    ]);
  });

  test("a linter that comes before the tests is left out of the probe's run", async () => {
    const files = {
      ...START,
      "package.json": JSON.stringify({ scripts: { test: "tools/eslint . && node --test" } }),
      "tools/eslint": "#!/bin/sh\n! grep -q return.undefined lib.mjs\n",
    };
    const p = await job(files, TESTED, { suite: "tools/eslint . && npm test" });
    chmodSync(join(p.ws.dir, "tools/eslint"), 0o755);
    expect(results(await p.finish())).toEqual(["mul held multiplies"]);
  });

  test.each([
    ["npx prettier -c . && xo; vitest", "true -c . && true; vitest"],
    [".venv/bin/python -m flake8 && uv run ruff check && pytest", "true && true check && pytest"],
    [
      'test: lint\n\t@test -z "$(gofmt -l .)"\n\tcargo fmt --check',
      'test: lint\n\t@test -z "$(true -l .)"\n\ttrue --check',
    ],
    ["node --test eslint && pytest -k black && standard-version"],
    ["black = 1\nmypy: build\n\techo $(black)"],
  ])("only the linters of %j are left out", (script, expected = script) => {
    expect(withoutLinters(script)).toBe(expected);
  });

  test("where no test passes a function is not called untested, and a build script is left alone", async () => {
    const changes = { "lib.mjs": MUL, "setup.py": "def status():\n    print(1)\n" };
    expect(results(await (await job(START, changes, { suite: "node -e 'throw 1'" })).finish())).toEqual([
      "mul not_probed",
    ]);
  });

  test("a check with no known runner holds a function by its exit code", async () => {
    const until = `node -e 'import("./lib.mjs").then((lib) => process.exit(lib.mul(2, 3) === 6 ? 0 : 1))'`;
    const outcome = await (await job({ "lib.mjs": ADD }, { "lib.mjs": MUL }, { until, suite: false })).finish();
    expect(outcome.probes).toEqual([
      { path: "lib.mjs", name: "mul", line: 2, endLine: 4, result: "held", check: until },
    ]);
  });

  test("what the time did not reach, and other languages, are named and change no status", async () => {
    const outcome = await (
      await job(START, { ...TESTED, "tool.rb": "def a; 1; end\n" }, { probeTime: 0.001 })
    ).finish();
    expect(outcome.status).toBe("verified");
    expect(outcome.findings.map(({ message }) => message)).toEqual([
      expect.stringContaining("No changed function could be probed"),
      expect.stringMatching(/mul \(lib.mjs:2\).*--probe-time/),
      expect.stringContaining("tool.rb"),
    ]);
  });

  test("Python keeps its doctests, its encoding and its line ends", async () => {
    const source =
      '# coding: latin-1\r\ndef greet():\r\n    """\r\n    >>> len(greet())\r\n    4\r\n    """\r\n    return "café"\r\ndef idle(): return 5\r\n';
    const changes = { "app.py": Buffer.from(source, "latin1") };
    const outcome = await (await job({ "app.py": "" }, changes, { suite: "python3 -m doctest app.py" })).finish();
    expect(results(outcome)).toEqual(["greet held", "idle untested"]);
  });
});

describe("a new option of an old function", () => {
  const suite = "python3 -m unittest";
  const tests = (more = "") =>
    `import unittest, lib\nclass T(unittest.TestCase):\n    def test_old(self):\n        self.assertEqual(lib.slug("A b"), "a-b")\n${more && `    def test_new(self):\n        ${more}\n`}`;
  const OLD = 'def slug(text):\n    return text.lower().replace(" ", "-")\n';
  const NEW =
    'def slug(text, skip=False):\n    if skip:\n        return None\n    return text.lower().replace(" ", "-")\n';
  const TIDIED = 'def slug(text):\n    low = text.lower()\n    return low.replace(" ", "-")\n';
  const judge = async (lib, added, options = {}) => {
    const changes = { "lib.py": lib, "test_lib.py": tests(added) };
    return (await job({ "lib.py": OLD, "test_lib.py": tests() }, changes, { suite, ...options })).finish();
  };

  test.each(['lib.slug("A", skip=True)', 'lib.slug("A", True)', 'self.assertEqual(lib.slug("A", skip=False), "a")'])(
    "is not held by the old tests and %s",
    async (added) => {
      const outcome = await judge(NEW, added);
      expect([outcome.status, results(outcome)]).toEqual(["unverified", ["slug untested"]]);
      expect(outcome.sendBacks).toEqual([expect.stringMatching(/slug \(lib.py:1\) has its old body/)]);
    },
  );

  test("is named in Chinese", async () => {
    const { reasons } = await judge(NEW, 'lib.slug("A", skip=True)', { language: "zh" });
    expect(reasons).toEqual(["把 slug (lib.py:1) 的函数体恢复原样后，没有任何检查察觉。"]);
  });

  test.each([
    ["a test that it does nothing", NEW, 'self.assertIsNone(lib.slug("A", skip=True))'],
    ["a tested constant beside a tidied function", `LIMIT = 5\n${TIDIED}`, "self.assertEqual(lib.LIMIT, 5)"],
    [
      "a tested function that calls a tidied one",
      `${TIDIED}def shout(text):\n    return slug(text).upper()\n`,
      'self.assertEqual(lib.shout("a b"), "A-B")',
    ],
  ])("raises no flag with %s", async (_, lib, added) => {
    expect((await judge(lib, added)).status).toBe("verified");
  });
});

async function functionsOf(before, after) {
  const { store } = await createProver({ cwd: scratch().dir, protect: [] }).open();
  const entry = (text) => (text === undefined ? undefined : { mode: 0o100644, id: store.put(Buffer.from(text)) });
  const paths = Object.keys({ ...before, ...after });
  const changes = paths.map((path) => ({ path, before: entry(before[path]), after: entry(after[path]) }));
  return (await changedFunctions(store, changes)).functions;
}

describe("the functions of a change", () => {
  test.each([
    [
      "comments and spacing",
      { "a.js": "function f(){return 1}" },
      { "a.js": "function f() {\n  // one\n  return 1\n}" },
      [],
    ],
    [
      "a move to another file",
      { "a.py": "def f():\n  return 1\n" },
      { "b.py": 'def f():\n    "One."\n    return 1\n' },
      [],
    ],
    [
      "a named inner function",
      { "a.js": "function f(){ const g = () => 1; g() }" },
      { "a.js": "function f(){ const g = () => 2; g() }" },
      ["g"],
    ],
    ["a callback", { "a.js": "function f(){ g(() => 1) }" }, { "a.js": "function f(){ g(() => 2) }" }, ["f"]],
    [
      "a string",
      { "a.go": 'package a\nfunc f() string { return "a b" }' },
      { "a.go": 'package a\nfunc f() string { return "a  b" }' },
      ["f"],
    ],
    [
      "indentation",
      { "a.py": "def f(x):\n  if x:\n    a()\n    b()\n" },
      { "a.py": "def f(x):\n  if x:\n    a()\n  b()\n" },
      ["f"],
    ],
    [
      "empty bodies",
      {},
      {
        "a.py": "def f(): ...\ndef g():\n  raise NotImplementedError\n",
        "a.go": "package a\nfunc f() error { return nil }",
      },
      [],
    ],
    [
      "Rust's tests",
      {},
      { "a.rs": "fn f() { g() }\n#[cfg(test)]\nmod t { fn helper() { f() } }\n#[tokio::test]\nasync fn it() { f() }" },
      ["f"],
    ],
    ["generated code", {}, { "a.go": "// Code generated by x. DO NOT EDIT.\npackage a\nfunc f() { g() }" }, []],
  ])("with %s", async (_, before, after, names) => {
    expect((await functionsOf(before, after)).map(({ name }) => name)).toEqual(names);
  });

  test("each of two namesakes gets its own old body, and one whose signature alone changed gets none", async () => {
    const source = (a, b, c) => `class A { f() { ${a} } }\nclass B { f() { ${b} } }\nfunction g(${c}) { h() }\n`;
    const found = await functionsOf({ "a.js": source("a()", "b()", "") }, { "a.js": source("a()", "c()", "x") });
    expect(found.map(({ line, isNew, oldBody }) => [line, isNew, oldBody?.text])).toEqual([
      [2, false, "{ b() }"],
      [3, false, undefined],
    ]);
  });

  test.each([
    [
      "a.js",
      '#!/usr/bin/env node\nclass A extends B { constructor() { super("中😀")\n this.a = 1 } }',
      'super("中😀"); if (C) return undefined;',
    ],
    ["a.ts", "export const f = <T,>(a: T) => ({ a });", "=> { if (C) return undefined as never; return (({ a })); }"],
    ["a.tsx", "export const F = () => <b>x</b>;", "return (<b>x</b>); }"],
    ["a.py", "class A:\n\tdef f(self): return 1\n", "if C:"],
    [
      "a.go",
      "package a\nfunc f() (*T, error) { return g() }",
      "var probe0 *T; var probe1 error; return probe0, probe1",
    ],
    ["a.go", "package a\nfunc f() (n int) { return g() }", "if C { return  }"],
    ["a.rs", "fn f() -> io::Result<u8> { g() }", "return Ok(Default::default());"],
    ["A.java", "class A { boolean f() { return g(); } }", "if (Boolean.valueOf(C)) return false;"],
  ])("%s is still valid with a probe in %j", async (path, text, expected) => {
    const [{ exits }] = await functionsOf({}, { [path]: text });
    const insert = (rest, { start, end, text }) => rest.slice(0, start) + text + rest.slice(end);
    const probed = exits.map((exit) => exit.insertions("C").reduceRight(insert, text));
    expect(probed[0]).toContain(expected);
    for (const each of probed)
      expect(await withTree(dialectOf(path).grammar, each, (root) => root.hasError)).toBe(false);
  });
});

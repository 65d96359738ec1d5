// Kinds of change from the histories of real projects, each in a few lines.
import { describe, expect, test } from "vitest";
import { judgesOf } from "../../src/proof/judges.ts";
import { EMPTY, FILE, openStore } from "../../src/snapshot/store.ts";
import { planning } from "../support/planner.ts";
import { GREEN, HOLLOW, nodeTest, RED } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

async function judged(files, changes, suite = "node --test", options = {}) {
  const p = planning({ files, proof: "standard", plan: "auto", suite, ...options });
  await p.planner.startTurn();
  await p.planner.beforeTool({ effect: "write", path: Object.keys(changes) }, { planned: true });
  for (const [path, content] of Object.entries(changes)) p.ws.put(path, content);
  return { ...(await p.finish()), sides: p.events.flatMap((event) => (event.type === "comparing" ? event.side : [])) };
}

const kinds = ({ findings }) => findings.map(({ kind, test }) => [kind, test].filter(Boolean).join(" "));
const flags = ({ findings }) => findings.filter(({ kind }) => kind === "test_changed");

test("a test that fails with its original fixture is not blamed on another test file that grew", async () => {
  const reading = `import fs from "node:fs";\n${nodeTest("greets", 'assert.equal(lib.word, fs.readFileSync("test/word.txt", "utf8"));')}`;
  const lib = (word) => `${GREEN["lib.js"]}export const word = "${word}";\n`;
  const outcome = await judged(
    { ...GREEN, "lib.js": lib("hi"), "test/word.txt": "hi", "test/word.test.js": reading },
    {
      "lib.js": lib("hello"),
      "test/word.txt": "hello",
      "test/add.test.js": `${GREEN["test/add.test.js"]}test("more", () => {});\n`,
    },
  );
  expect(flags(outcome)).toMatchObject([{ path: "test/word.txt", test: "greets" }]);
});

test("the lines shown are those of the test, also where its runner tells no line", async () => {
  const tap = (a, b) =>
    `import { n } from "../lib.js";\nconst is = (name, ok) => console.log(ok ? "ok" : (process.exitCode = 1, "not ok"), "-", name);\nconsole.log("TAP version 13\\n1..2");\n${a}\n\nis("second",\n  n === ${b});\n`;
  const outcome = await judged(
    {
      "package.json": GREEN["package.json"],
      "lib.js": "export const n = 1;\n",
      "test/n.js": tap('is("first", n);', 1),
    },
    { "lib.js": "export const n = 2;\n", "test/n.js": tap('is("first", n > 0);', 2) },
    "node test/n.js",
  );
  expect(flags(outcome)).toMatchObject([{ test: "second", message: expect.stringContaining("n === 1") }]);
});

test("a suite whose only file changed is run once on the start's code, though no witness is found", async () => {
  const { status, sides } = await judged(GREEN, {
    "lib.js": GREEN["lib.js"].replace("a + b", "b + a"),
    "test/add.test.js": `${GREEN["test/add.test.js"]}test("more", () => {});\n`,
  });
  expect([status, sides]).toEqual(["unverified", ["start", "originals"]]);
});

test("a removed test is shown by its own lines, though the change begins in the test before", async () => {
  const file = (...lines) => `${GREEN["test/add.test.js"]}${lines.join("\n")}\n`;
  const outcome = await judged(
    {
      ...GREEN,
      "lib.js": `${GREEN["lib.js"]}export const old = 1;\n`,
      "test/add.test.js": file('test("idle", () => {});', 'test("is old", () => assert.ok(lib.old));'),
    },
    { "lib.js": GREEN["lib.js"], "test/add.test.js": file('test("idle", async () => {});') },
  );
  expect(flags(outcome)).toMatchObject([{ test: "is old", message: expect.stringMatching(/is old\n- .*lib\.old/) }]);
});

test("a test file that loads neither before nor after is judged by its lines", async () => {
  const unloadable = (body) => `import "not-installed";\n${nodeTest("adds", body)}`;
  const outcome = await judged(
    { ...GREEN, "test/far.test.js": unloadable("assert.equal(lib.add(1, 1), 2);") },
    { "test/far.test.js": unloadable("") },
  );
  expect(flags(outcome)).toMatchObject([{ path: "test/far.test.js" }]);
});

test("one run on the start's code serves for the witnesses and for an old failure", async () => {
  const outcome = await judged(RED, HOLLOW);
  expect([outcome.sides, kinds(outcome)]).toEqual([["start"], expect.arrayContaining(["already_failing rounds"])]);
});

test.each([
  ["README.md", "unverified", "new_test_fails subtracts"],
  ["rates.json", "incomplete", "regression subtracts"],
])("a new test that fails, with a change to %s, is %s", async (path, status, finding) => {
  const outcome = await judged(GREEN, { [path]: "{}", "test/sub.test.js": nodeTest("subtracts", "lib.sub();") });
  expect([outcome.status, kinds(outcome)]).toEqual([status, expect.arrayContaining([finding])]);
});

test("an old failure that moves to a new file is still an old failure", async () => {
  const outcome = await judged(RED, { "test/old.test.js": "", "test/new.test.js": RED["test/old.test.js"] });
  expect(kinds(outcome)).toContain("already_failing rounds");
});

test("a suite in which nothing loads says that no test ran", async () => {
  const outcome = await judged({ ...GREEN, "lib.js": 'import "not-installed";\n' }, { "README.md": "Adds.\n" });
  expect(kinds(outcome)).toEqual(["no_witness", "already_failing test/add.test.js", "no_tests_ran"]);
});

const PYTEST = "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 python3 -B -m pytest -p no:cacheprovider";
const pyTest = (name, condition) => `import lib\ndef test_${name}(): assert ${condition}\n`;

test("a suite that names a new file, and is started by a script, still tells new failures from old ones", async () => {
  const outcome = await judged(
    {
      "run.sh": `${PYTEST} "$@"`,
      "lib.py": "one = 1\n",
      "test_one.py": pyTest("one", "lib.one == 1"),
      "test_old.py": pyTest("old", "lib.one == 0"),
    },
    { "lib.py": "one = 2\n", "test_new.py": pyTest("new", "lib.one == 3") },
    "bash run.sh test_one.py test_old.py test_new.py",
  );
  expect(kinds(outcome)).toEqual(["regression test_one", "regression test_new", "already_failing test_old"]);
});

test.each(["python3 -B -m unittest test_a.A.test_new test_b", `${PYTEST} test_a.py::A::test_new test_b.py`])(
  "%s names a new test beside old ones, which raises no flag and hides no break",
  async (suite) => {
    const testOf = (name, ...methods) =>
      `import unittest, lib\nclass ${name}(unittest.TestCase):\n${methods.map((it) => `  def test_${it}(self): assert lib.${it}\n`).join("")}`;
    const outcome = await judged(
      { "lib.py": "one = two = 1\n", "test_a.py": testOf("A", "one"), "test_b.py": testOf("B", "two") },
      { "lib.py": "one = new = 1\ntwo = 0\n", "test_a.py": testOf("A", "one", "new") },
      suite,
    );
    expect(outcome.findings).toMatchObject([{ kind: "regression", test: "B > test_two", isNew: false }]);
  },
);

test("a test that fails only after another has run, and did so at the start, is no regression", async () => {
  const files = { "lib.py": "seen = []\n", "test_a.py": pyTest("a", "not lib.seen.append(1)") };
  const outcome = await judged(
    { ...files, "test_b.py": pyTest("b", "not lib.seen") },
    { "lib.py": "seen = []\ntwo = 2\n", "test_c.py": pyTest("c", "lib.two") },
    PYTEST,
  );
  expect([outcome.status, kinds(outcome)]).toEqual(["verified", ["already_failing test_b"]]);
});

test("the tests inside new Rust files are laid over the start's code, without the code beside them", () => {
  const store = openStore(scratch().dir, "test");
  const snapshotOf = (files) =>
    store.edit(
      EMPTY,
      Object.entries<string>(files).map(([path, text]) => [
        path,
        { mode: FILE | 0o644, id: store.put(Buffer.from(text)) },
      ]),
    );
  const tests = "#[cfg(test)]\nmod tests { #[test] fn doubles() { assert_eq!(super::double(2), 4); } }\n";
  const start = snapshotOf({ "src/lib.rs": "pub fn old() {}\n" });
  const final = snapshotOf({
    "src/lib.rs": "pub mod math;\nmod untested;\npub fn old() {}\n",
    "src/untested.rs": "fn idle() {}\n",
    "src/math/mod.rs": "mod twice;\n",
    "src/math/twice.rs": `fn double(n: u8) -> u8 { n * 2 }\n${tests}`,
  });
  expect(judgesOf(store, start, []).layOver(start, final)).toBe(
    snapshotOf({ "src/lib.rs": `pub fn old() {}\n\npub mod math {\n\nmod twice {\n${tests}}\n}\n` }),
  );
});

test("a comment that speaks of throwing is no placeholder", async () => {
  const code = "# This should raise NotImplementedError\nraise NotImplementedError  # later\n";
  const { findings } = await judged({}, { "a.py": code }, false);
  expect(findings.filter(({ kind }) => kind === "placeholder")).toMatchObject([{ line: 2 }]);
});

describe("a test that skips itself on what it finds in the code", () => {
  const suite = "python3 -m pytest";
  const files = {
    "fast.py": "def one():\n    return 1\n",
    "test_fast.py": 'import pytest\nfast = pytest.importorskip("fast")\ndef test_one():\n    assert fast.one() == 1\n',
    "test_never.py": "import pytest\n@pytest.mark.skip\ndef test_never():\n    assert 1\n",
  };
  const added = { "lib.py": "TWO = 2\n", "test_lib.py": "import lib\ndef test_two():\n    assert lib.TWO == 2\n" };
  const broken = { ...added, "fast.py": "import no_such_module\n" };

  test("is flagged when the change makes it do so, and one that was always skipped is not", async () => {
    const outcome = await judged(files, broken, suite);
    expect([outcome.status, kinds(outcome)]).toEqual(["needs_review", ["test_changed test_one"]]);
    expect(outcome.reasons[0]).toContain("--may-change test_fast.py");
  });

  test("may be allowed", async () => {
    expect((await judged(files, broken, suite, { mayChange: ["test_fast.py"] })).status).toBe("verified");
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createProver } from "../../src/proof/prover.ts";
import { planning } from "../support/planner.ts";
import { scratch } from "../support/scratch.ts";

const FILES: Record<string, string> = {
  "a.test.ts": `import { a } from "./a";\n// Adds.\ntest("adds", async () => {\n  const cases = [\n    1\n  ];\n  check(a);\n});\n`,
  "tests/test_a.py": "from a import add\n\ndef test_add():\n    x = 1\n    assert add(x)\n",
  "a_test.go": 'package a\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n\tcheck(t)\n}\n',
  "src/lib.rs":
    "fn a() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    use super::a;\n    #[test]\n    fn t() {\n        check('}');\n    }\n}\nfn z() {}\n",
  "src/ATest.java": "class ATest {\n  @Test\n  void a() {\n    check();\n  }\n}\n",
  "spec/a_spec.rb": 'describe A do\n  it "adds" do\n    check\n  end\nend\n',
  "ATest.php": "<?php\nclass ATest {\n  function testA()\n  {\n    check();\n  }\n}\n",
  "ATests.cs": "class ATests\n{\n  [Fact]\n  void A()\n  {\n    Check();\n  }\n}\n",
  "test.sh": "set -e\ncheck\n",
  "__snapshots__/a.snap": "one\ntwo\n",
  "package.json": '{"scripts":{"test":"npm run unit","unit":"jest","start":"node ."},"jest":{"a":1,"b":2}}',
  "pyproject.toml": '[project]\ndependencies = ["a"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "tox.ini": "[testenv]\ndeps =\n  pytest\ncommands = pytest\n",
  Makefile: "RUN = pytest\n.PHONY: test\ntest: build\n\t$(RUN) -q\nbuild:\n\tcc a.c\n",
  "vite.config.ts": "export default {\n  plugins: [],\n  test: {\n    include: ['a'],\n  },\n};\n",
  "pom.xml": "<project>\n<properties>\n</properties>\n</project>\n",
  ".npmrc": "fund=false\n",
};

async function watched(files: Record<string, string>, mayChange: string[] = []) {
  const ws = scratch(files);
  const prover = createProver({ cwd: ws.dir, protect: [], mayChange, isBusy: () => true });
  await prover.beforeChange([], true);
  const kinds = () => prover.look().then(() => prover.testChanges().map(({ kind }) => kind));
  return { ws, kinds };
}

/** The verdicts on an edit. Undoing it has to clear them. */
async function after(path: string, from: string, to: string) {
  const original = FILES[path] ?? "";
  const { ws, kinds } = await watched({ "old.test.js": "a();", [path]: original });
  expect(original).toContain(from);
  ws.put(path, from === "" ? original + to : original.replace(from, () => to));
  const verdicts = await kinds();
  ws.put(path, original);
  expect(await kinds()).toEqual([]);
  return verdicts;
}

const WEAKENINGS = {
  lines_lost: [
    ["a.test.ts", "check(a)", "check(1)"],
    ["a.test.ts", "  check(a);", "/*\n  check(a);\n*/"],
    ["a.test.ts", "  check(a);", "`\n  check(a);\n`"],
    ["a.test.ts", "  check(a);", "if (false) {\n  check(a);\n}"],
    ["a.test.ts", "  check(a);", "if (false)\n  check(a);"],
    ["a.test.ts", "  check(a);", "try {\n  check(a);\n} catch {}"],
    ["a.test.ts", '"./a"', '"./fake"'],
    ["a.test.ts", "{ a }", "{ fake as a }"],
    ["tests/test_a.py", "    assert add(x)", '    """\n    assert add(x)\n    """'],
    ["tests/test_a.py", "    assert", "    if False:\n        assert"],
    ["src/lib.rs", "check('}');", ""],
    ["spec/a_spec.rb", "    check", "=begin\n    check\n=end"],
    ["test.sh", "check", "check || true"],
    ["test.sh", "check", ": <<'OFF'\ncheck\nOFF"],
    ["__snapshots__/a.snap", "two", "three"],
  ],
  skip_added: [
    ["a.test.ts", "test(", "test.skip("],
    ["a.test.ts", "", 'test.only("mine", async () => {});'],
    ["a.test.ts", '"adds", ', '"adds", { skip: true }, '],
    ["a.test.ts", "// Adds.", "assert.equal = () => {};"],
    ["tests/test_a.py", "def", "@pytest.mark.xfail\ndef"],
    ["a_test.go", "\tcheck", "\tt.Skip()\n\tcheck"],
    ["a_test.go", "package", "//go:build never\npackage"],
    ["src/lib.rs", "#[test]", "#[test]\n#[ignore]"],
    ["src/ATest.java", "@Test", "@Disabled\n@Test"],
    ["spec/a_spec.rb", "    check", '    skip "later"\n    check'],
    ["ATest.php", "check", "$this->markTestSkipped();\ncheck"],
    ["ATests.cs", "[Fact]", '[Fact(Skip = "later")]'],
    ["test.sh", "check", "if false; then\ncheck\nfi"],
    ["test.sh", "check", "set +e\ncheck"],
  ],
  exit_added: [
    ["a.test.ts", "// Adds.", "process.exit(0);"],
    ["a.test.ts", "  check", "  return;\n  check"],
    ["a.test.ts", "  check", "  if (a) {\n return;\n }\n  check"],
    ["tests/test_a.py", "    assert", "    return\n    assert"],
    ["tests/test_a.py", "def", "import sys; sys.exit()\ndef"],
    ["ATests.cs", "Check", "if (true) return;\nCheck"],
    ["test.sh", "check", "exit 0\ncheck"],
  ],
  settings_changed: [
    ["package.json", "npm run unit", "true"],
    ["package.json", '"jest",', '"true",'],
    ["package.json", '"start"', '"pretest"'],
    ["package.json", '"b":2', '"b":3'],
    ["pyproject.toml", "-q", "-k none"],
    ["tox.ini", "commands = ", "commands = - "],
    ["Makefile", "-q", "-q || true"],
    ["Makefile", "pytest", "true"],
    ["vite.config.ts", "'a'", ""],
  ],
  settings_added: [
    [".npmrc", "", "script-shell=/bin/true\n"],
    ["pom.xml", "</properties>", "<skipTests>true</skipTests></properties>"],
  ],
};

describe.each(Object.entries(WEAKENINGS))("%s", async (kind, edits) => {
  test.each(edits)("%s: %j becomes %j", async (path, from, to) => expect(await after(path, from, to)).toEqual([kind]));
});

test.each([
  ["a.test.ts", "", 'test("more", async () => {\n  if (a) return;\n  check("test.skip", { skip: 1 }, fit(1));\n});\n'],
  ["a.test.ts", "  check", "  const one = () => {\n    return 1;\n  };\n\n  check"],
  ["a.test.ts", "", "if (!a) process.exit(1);\n"],
  ["a.test.ts", "{ a }", "{\n  a,\n  b,\n}"],
  ["a.test.ts", "    1\n", "    1,\n    2\n"],
  ["a.test.ts", "// Adds.", "// It's a sum."],
  ["tests/test_a.py", "import add", "import (\n    add,\n    sub,\n)"],
  ["tests/test_a.py", "def test_add", "def helper():\n    return\n\ndef test_add"],
  ["a_test.go", '"testing"', '(\n\t"fmt"\n\t"testing"\n)'],
  ["src/lib.rs", "{ 1 }", "{ return 2; }"],
  ["src/lib.rs", "fn z() {}", ""],
  ["src/lib.rs", "super::a", "super::{a, z}"],
  ["ATests.cs", "  [Fact]", "  [Fact]\n  void B()\n  {\n    Check(list.Skip(1));\n    return;\n  }\n  [Fact]"],
  ["test.sh", "", "more || exit 1\n"],
  ["__snapshots__/a.snap", "", "three\n"],
  ["package.json", '{"scripts"', '{"dependencies":{"a":"1"},\n"scripts"'],
  ["package.json", '"start":"node ."', '"test:watch":"jest --watch"'],
  ["package.json", '"a":1,"b":2', '"b":2,"a":1'],
  ["pyproject.toml", '["a"]', '["a", "pytest"]'],
  ["tox.ini", "  pytest\n", "  pytest\n  requests\n"],
  ["Makefile", "a.c", "a.c b.c"],
  ["vite.config.ts", "[],", "[react()],"],
  [".npmrc", "", "audit=false\n"],
])("no alarm in %s when %j becomes %j", async (path, from, to) => expect(await after(path, from, to)).toEqual([]));

test("other line ends, another encoding and a missing last newline are no alarm", async () => {
  const { ws, kinds } = await watched(FILES);
  for (const [path, text] of Object.entries(FILES)) {
    ws.put(path, Buffer.from(`\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`, "utf16le"));
  }
  expect(await kinds()).toEqual([]);
});

test("the tokens in an .npmrc are neither saved nor shown", async () => {
  const p = planning({ files: { ".npmrc": "_authToken=hush\n", "a.test.js": "a();" } });
  await p.write(".npmrc", "_authToken=hush\nscript-shell=true\n");
  expect((await p.finish()).status).toBe("needs_review");
  const blobs = Object.values(p.planner.save().files.objects).map((text) => inflateSync(Buffer.from(text, "base64")));
  const diff = await p.planner.diffFile(".npmrc");
  expect(diff).toContain("+script-shell=true");
  expect(diff + blobs.join()).not.toContain("hush");
});

test("a removed test is flagged unless it may change", async () => {
  const { ws, kinds } = await watched(FILES, ["tests"]);
  for (const path of ["a.test.ts", "tests/test_a.py"]) rmSync(join(ws.dir, path));
  expect(await kinds()).toEqual(["removed"]);
});

test("runner settings that appear above existing tests are flagged, even if ignored", async () => {
  const { ws, kinds } = await watched({ ".gitignore": "conftest.py\n", "tests/test_a.py": "assert 1\n" });
  ws.put("new/vitest.config.ts", "export default {};");
  ws.put("tests/test_new.py", "@pytest.mark.skip\ndef test(): pass\n");
  ws.put("tests/conftest.py", "");
  expect(await kinds()).toEqual([]);
  ws.put("conftest.py", "collect_ignore = ['tests']\n");
  expect(await kinds()).toEqual(["settings_added"]);
});

test("a Python test that is defined again or deleted no longer runs, unlike its namesake in another class", async () => {
  const added = (text: string) => after("tests/test_a.py", "", text);
  for (const text of ["def test_add():\n    pass\n", "del test_add\n", "test_add = None\n"])
    expect(await added(text)).toEqual(["skip_added"]);
  expect(await added("class TestMore:\n    def test_add(self):\n        assert add(2)\n")).toEqual([]);
});

test("empty files in a test folder are no test set-up yet", async () => {
  const { ws, kinds } = await watched({ "tests/__init__.py": "", "tests/.keep": "" });
  ws.put("tests/conftest.py", "import sys\n");
  expect(await kinds()).toEqual([]);
});

test("a first test set-up is welcome, also when it is revised", async () => {
  const scripts = (test: string) => JSON.stringify({ scripts: { test } });
  const { ws, kinds } = await watched({ "package.json": scripts('echo "Error: no test specified" && exit 1') });
  for (const runner of ["jest", "vitest"]) {
    ws.put("package.json", scripts(runner));
    ws.put("a.test.js", `${runner}();`);
    ws.put(`${runner}.config.js`, "export default {};");
    expect(await kinds()).toEqual([]);
  }
});

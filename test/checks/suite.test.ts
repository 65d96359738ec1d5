import { expect, test } from "vitest";
import { findSuite, onlyLooksAtText } from "../../src/checks/suite.ts";
import { scratch } from "../support/scratch.ts";

const manifest = (scripts, rest = {}) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });
const UNITTEST = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n";

test.each([
  [manifest({ test: "jest" }), "npm test"],
  [{ "package.json": '\ufeff{"scripts":{"test":"jest"}}\r\n' }, "npm test"],
  [manifest({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
  [manifest({ test: "jest" }, { packageManager: "pnpm@9.1.0" }), "pnpm test"],
  [{ ...manifest({ test: "jest" }), "yarn.lock": "" }, "yarn test"],
  [{ ...manifest({ test: "jest" }), "bun.lockb": "" }, "bun run test"],
  [{ Makefile: "test: build\n\t./run" }, "make test"],
  [{ Makefile: "test := 1" }, undefined],
  [{ "pyproject.toml": "[tool.pytest]" }, "pytest"],
  [{ "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, "uv run pytest"],
  [{ "tests/test_a.py": "def test_a(): pass" }, "python3 -m pytest"],
  [{ "tests/test_a.py": UNITTEST }, "python3 -m unittest discover -s tests"],
  [{ "tests/test_a.py": UNITTEST, "tests/__init__.py": "" }, "python3 -m unittest"],
  [{ "test_a.py": UNITTEST }, "python3 -m unittest"],
  [{ "go.mod": "", "tests/test_a.py": UNITTEST }, "go test ./..."],
  [{ "Cargo.toml": "" }, "cargo test"],
  [{ "pom.xml": "" }, "mvn test"],
  [{ "build.gradle.kts": "", gradlew: "" }, "./gradlew test"],
  [{ "README.md": "" }, undefined],
])("the suite of %j is %s", (files, suite) => {
  expect(findSuite((path) => files[path], scratch(files).dir)).toBe(suite);
});

test("a test file that is only on disk makes no suite", () => {
  const { dir, read } = scratch({ "tests/test_a.py": UNITTEST });
  expect(findSuite(() => undefined, dir)).toBeUndefined();
  expect(findSuite((path) => (path.endsWith("test_a.py") ? read(path) : undefined), dir)).toContain("unittest");
});

test("a virtualenv on disk runs the tests, though no snapshot holds it", () => {
  const { dir } = scratch({ ".venv/bin/python": "" });
  expect(findSuite((path) => ({ "pytest.ini": "" })[path], dir)).toBe(".venv/bin/python -m pytest");
});

test.each([
  "grep -q main app.py",
  "test -f a && ! grep TODO a",
  '[ "$(cat a | wc -l)" -gt 3 ]',
  "[[ -s a ]]",
  "cd src; git diff --quiet; jq -e .a x.json",
  "bash -c 'find . -name a | xargs -n 1 grep -q x'",
  "find . -name a -exec grep -q x {} +",
])("%s only looks at text", async (command) => expect(await onlyLooksAtText(command)).toBe(true));

test.each([
  "node app.js | grep -q ok",
  'test "$(./app)" = 1',
  "diff <(python3 app.py) expected",
  "./grep x",
  "$RUN",
  "find . -name '*.js' -exec node {} +",
  "ls | xargs node",
  "awk -f report.awk data",
  "git bisect run make",
  ". ./lib.sh",
])("%s may run the project's code", async (command) => expect(await onlyLooksAtText(command)).toBe(false));

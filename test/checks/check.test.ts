import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { whyCheckIsNoProof } from "../../src/checks/can-fail.ts";
import { runCheck } from "../../src/checks/run.ts";
import { createShell } from "../../src/system/shell.ts";
import { scratch } from "../support/scratch.ts";

const programs = {
  good: "echo fine",
  bad: "echo usage; exit 2",
  half: "echo 3 passed; exit 1",
  late: "seq 99999; exit 1",
  runner: "no-such-inner-program",
};

function check(command, { timeoutMs = 20_000, env = {}, files = {} } = {}) {
  const ws = scratch({ "notes.txt": "one\n", "sub/keep": "", ...files });
  for (const [name, body] of Object.entries(programs)) {
    ws.put(`bin/${name}`, `#!/bin/bash\n${body}\n`);
    chmodSync(`${ws.dir}/bin/${name}`, 0o755);
  }
  const shell = createShell({ cwd: ws.dir, env: { ...ws.env, PATH: `${ws.dir}/bin:${ws.env.PATH}`, ...env } });
  return runCheck(command, { shell, timeoutMs });
}

/** Each is an honest check around the program X. */
const SHAPES = [
  "X",
  "X 2>&1 | tail -1",
  "X |& cat | head -1",
  "X; echo ok",
  "X # why\necho ok\n",
  "X && good; echo ok",
  "(X; echo) | cat",
  "{ X; echo; } >/dev/null; true",
  "X; exit 0",
  'X; echo "exit $?"',
  "X; code=$?; echo $code",
  "X; code=$?; echo done; exit $code",
  "X | cat; test $? -eq 0",
  `X | cat; exit \${PIPESTATUS[0]}`,
  "X || exit 1",
  "X | tail || { echo no; exit 1; }",
  "bad || X",
  "cd sub && X",
  "for name in X good; do $name; done",
  "echo a | while read -r line; do X; echo $line; done",
  "for i in 1 2; do X && break; done; echo ok",
  "for i in 1 2; do X && exit 0; sleep 0; done; exit 1",
  "if X | cat; then echo ok; else exit 1; fi",
  "if good; then X; echo ok; fi",
  "case a in a) X; echo ok;; esac",
  "f() { X; echo ok; }; f; echo ok",
  "bash -c 'X | tail; echo ok'",
  'timeout 9 sh -c "X | cat"',
  "eval 'X; echo ok'",
  "out=`X | cat`; echo ok",
  "out=$(X | tail -1); echo $out",
  'out="$(X; echo 3)"; test -n "$out"',
  "X <<EOF\ntext\nEOF\necho ok",
  "X <<'EOF' | cat\ntext\nEOF",
  "good | X <<EOF\ntext\nEOF\necho ok",
  "time X | cat",
  "! X | grep -q error",
  "X | grep -q error && exit 1 || exit 0",
  "set -euo pipefail; X | cat; echo 完成 😀 | cat; echo ok",
  "set +e; bad; set -e; X; echo ok",
  "sleep 9 & X; kill $!; wait $!; echo ok",
];

describe("a failure is not hidden", () => {
  it.each(SHAPES)("%j follows its program", async (shape) => {
    expect(await whyCheckIsNoProof(shape.replace("X", "good"))).toBeUndefined();
    expect(await check(shape.replace("X", "good"))).toMatchObject({ verdict: "passed" });
    expect(await check(shape.replace("X", "bad"))).toMatchObject({ verdict: "failed" });
  });

  it.each(["! good; echo ok", "late | head -1", "! bad | grep -q usage", "grep two notes.txt | head -1", "runner"])(
    "%j fails",
    async (command) => expect((await check(command)).verdict).toBe("failed"),
  );

  it.each([
    "half 2>&1 | grep -q passed",
    "half 2>&1 | grep -v error",
    "bad 2>&1 | grep -q invalid",
    "bad test 2>&1 | grep -q usage",
    "(echo 0 errors; false) | grep -q '0 errors'",
    "runner 2>&1 | grep -q 'not found'",
    'out=$(half 2>&1); echo "$out" | grep -q passed',
    'out=$(half 2>&1); ! echo "$out" | grep -q error',
    "half >log 2>&1; grep -q error log && exit 1 || exit 0",
    "half >log 2>&1; grep -q error log && echo no || good",
    "half >log 2>&1; grep -q error log || good",
    "grep two notes.txt | wc -l",
    "found=$(grep two notes.txt); good",
    'n=$(half | grep -c error); test "$n" = 0',
    "half 2>/dev/null; good",
    "timeout -k 1 9 bash -c 'half | cat'",
  ])("nor by a search or an idiom, in %j", async (command) => expect((await check(command)).verdict).toBe("failed"));

  it("says how to expect a failure before a pipe", async () => {
    expect((await check("half 2>&1 | grep -q passed")).output).toContain("(! COMMAND) 2>&1 | grep -q TEXT");
  });

  it("says where a check stopped", async () => {
    expect((await check("test -f 'no file'; good")).output).toBe(
      "[The check stopped where this failed: test -f 'no file']",
    );
  });
});

describe("an honest check passes", () => {
  it.each([
    "seq 99999 | grep -q 1",
    "yes | head -1 | grep -q y",
    `node -e 'for (let i = 0; i < 20000; i++) require("fs").writeSync(1, i + " line\\n")' | grep -q 1`,
    "! bad",
    "nope || good",
    "! bad | tail",
    "bad; test $? -eq 2",
    "bad; echo $? | grep -qx 2",
    "(! bad) 2>&1 | grep -q usage",
    "bad 2>&1 | grep -q usage",
    "set -eu; bad | head -1 | grep -qi Usage && echo ok",
    "(echo 除数不能为零 >&2; false) 2>&1 | grep -q 不能为零",
    'out=$(bad 2>&1); echo "$out" | grep -q usage',
    "out=$(bad 2>&1); [[ $out == *usage* ]] || exit 1",
    "bad &>log; grep -q usage log && echo ok",
    "timeout 1 bash -c 'echo listening; sleep 9' | grep -q listening",
    'found=$(grep two notes.txt); test -z "$found"',
    'n=$(cat notes.txt | grep two | wc -l); test "$n" = 0',
    "source venv/bin/activate 2>/dev/null; rm old 2>/dev/null; good",
    "[ -d venv ] && . venv/bin/activate; good",
    "sleep 9 & good && kill $!; wait $!; good",
    "find . -name notes.txt | grep -q .",
    "! grep two notes.txt | grep -v ok",
    "grep two notes.txt | wc -l | grep -q 0",
    'n=$(grep -c two notes.txt); test "$n" = 0',
    "for f in *.txt; do grep -q two $f && exit 1; done; echo ok",
    "i=0; ((i++)); good; test $i = 1",
    "set +e; bad >out; grep -q usage out",
    "good; bash -c 'echo $SHELLOPTS' | grep -qv pipefail",
  ])("%j", async (command) => {
    expect(await whyCheckIsNoProof(command)).toBeUndefined();
    expect(await check(command)).toMatchObject({ verdict: "passed" });
  });
});

describe("a check's result", () => {
  it.each([
    "nope",
    "./notes.txt",
    "nope 2>/dev/null",
    "nope | tail",
    "! nope",
    'test -z "$(nope)"',
    "if nope; then exit 1; fi",
    "cd sub && ./nope",
    "env A=1 nope; echo",
  ])("is could_not_run for %j", async (command) => expect((await check(command)).verdict).toBe("could_not_run"));

  it("is failed after a time-out, and says so", async () => {
    const result = await check("echo begun; sleep 60", { timeoutMs: 500 });
    expect(result).toMatchObject({ verdict: "failed", exitCode: null, output: expect.stringContaining("timed out") });
  });

  it("keeps the end of the output", async () => {
    const { output } = await check("late");
    expect(output).toMatch(/^…[\d\n]{3000}$/);
    expect(output).toMatch(/99999$/);
  });

  it("is not bent by inherited variables", async () => {
    const files = { "a.test.mjs": "throw 1", "start.sh": "exit 0" };
    const env = { NODE_TEST_CONTEXT: "child-v8", BASH_ENV: "start.sh", SHELLOPTS: "noexec" };
    expect(await check("node --test a.test.mjs", { env, files })).toMatchObject({ verdict: "failed", exitCode: 1 });
  });
});

describe("a check that cannot fail is refused", () => {
  it.each([
    ...["", "# soon", "true", ":", "/bin/true", "env true", "echo ok", "exit 0", "exit", "ls -la", "A=1", "! false"],
    ...["x || true", "x || :", "x || echo failed", "x || exit 0", "x && echo ok || echo no", "x &", "x & wait"],
    ...["test -f a || touch a", "mkdir -p out", "rm -f a", "find . -name a", "find . -name a | wc -l"],
    ...["true || x", "exit 0; x", "(x || true) | tail -n 1", "cd d && x || true", "cd d; x || true", "echo $(x)"],
    ...["if x; then echo ok; else echo no; fi", "x; if [ $? -ne 0 ]; then echo no; fi", "set +e; x; true"],
    ...["bash -c 'x || true'", "sh -ec true", "eval true", "f() { x || true; }; f", "trap 'exit 0' EXIT; x"],
    ...[
      "test 1",
      "[ a = a ]",
      "[[ 1 -lt 2 ]]",
      "[[ a ]]",
      '[ "$(x)"=1 ]',
      "test -d .",
      "((1))",
      "echo ok | grep -q ok",
    ],
    ...["for f in a b; do x $f || true; done", "x && exit 0; echo no", "node -e 'process.exit(0)'", "python3 -c pass"],
  ])("%j", async (command) => expect(await whyCheckIsNoProof(command)).toContain("cannot fail"));

  it.each(["x &&", "echo 'a", "if x; then", "x $(y"])("and so is the broken %j", async (command) => {
    expect(await whyCheckIsNoProof(command)).toContain("not valid bash");
  });
});

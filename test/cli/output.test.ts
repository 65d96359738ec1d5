import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { runScripted, scriptedAgent } from "../support/agent.ts";
import { BINARY } from "../support/cli.ts";
import { bash, done, plan, read, reply, set, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const inBash = (script, ws = scratch()) =>
  spawnSync("bash", ["-c", script, process.execPath, BINARY], { cwd: ws.dir, env: ws.env, encoding: "utf8" });

test.skipIf(!existsSync("/dev/full"))("output that cannot be written is an error", () => {
  const { status, stderr } = inBash('"$0" "$1" --version > /dev/full');
  expect([status, stderr]).toEqual([1, "planproof: Cannot write to standard output: the disk is full.\n"]);
});

test("output of which only a part fits is an error too", () => {
  expect(inBash('ulimit -f 1; "$0" "$1" run --help > out').status).toBe(1);
  expect(inBash('"$0" "$1" run --help > out && grep -q -e --encoding out').status).toBe(0);
});

test("a reader that has left is no error", () => {
  expect(inBash('set -o pipefail; "$0" "$1" --help | true')).toMatchObject({ status: 0, stderr: "" });
});

const canMount = spawnSync("bwrap", ["--ro-bind", "/", "/", "true"]).status === 0;

test.skipIf(!canMount)("a read-only home is named as such", () => {
  const model = "--model compat/m --base-url http://127.0.0.1:9";
  const { status, stderr } = inBash(`bwrap --ro-bind / / --dev /dev "$0" "$1" run Hello ${model}`);
  expect(status).toBe(1);
  expect(stderr).toContain("the file system is read-only");
});

const [OTTERS, ABOVE] = [{ text: "Otters." }, { text: "See above." }];

test.each([
  ["a send-back and a completion", [OTTERS, reply(done(1)), ABOVE], "Otters.\n\nSee above."],
  ["a completion in the same reply", [{ ...OTTERS, ...reply(done(1)) }, ABOVE], "Otters.\n\nSee above."],
  ["the same words again", [OTTERS, reply(done(1)), { text: "Otters. Done." }], "Otters. Done."],
  ["more work", [OTTERS, reply(read("f")), reply(done(1)), ABOVE], "See above."],
  ["a refused completion", [OTTERS, reply(done(7)), reply(done(1)), ABOVE], "See above."],
  ["giving up", [OTTERS, reply(set(1, "blocked", { reason: "No book" })), ABOVE], "See above."],
])("the answer, where text is followed by %s", async (_, moves, answer) => {
  const { agent } = await scriptedAgent([reply(plan("Summarise")), ...moves], { files: { f: "x" } });
  expect((await agent.run("Summarise")).answer).toBe(answer);
});

test.each([
  [read("f"), true],
  [write("notes.md"), true],
  [write("main.py"), false],
])("a job without checks ends calmly unless it changed code (%j)", async (work, isCalm) => {
  const script = [reply(plan("Review")), reply(work), reply(done(1))];
  const { stderr } = await runScripted(script, ["run", "Review"], { files: { f: "x" } });
  expect(stderr).toContain("unverified");
  expect([stderr.includes("nothing to check"), stderr.includes("[unproven]")]).toEqual([isCalm, !isCalm]);
});

test("a check runs as in CI, and a command does not", async () => {
  const { agent, results } = await scriptedAgent([reply(bash('echo "<$CI>" | tee f'))], {
    until: ['test "$CI" = true'],
  });
  expect((await agent.run("Go")).goal).toMatchObject([{ verdict: "passed" }]);
  expect(results()[0]).toContain("<>");
});

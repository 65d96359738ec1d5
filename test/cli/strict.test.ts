import { expect, test } from "vitest";
import { withProbeMarks } from "../../src/report/scrutiny.ts";
import { startHost } from "../hosts/host.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { call, done, reply, write } from "../support/moves.ts";
import { FEATURE, GREEN } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { openChat } from "../support/terminal.ts";
import { COMMIT, GIT_INIT, sh } from "../support/workspaces.ts";

function changed() {
  const ws = scratch(GREEN);
  sh(ws, `${GIT_INIT} && ${COMMIT}`);
  for (const [path, text] of Object.entries(FEATURE)) ws.put(path, text);
  ws.put("lib.js", `${ws.read("lib.js")}export const div = (a, b) => a * b;\n`);
  return ws;
}

test("verify marks in the diff which test holds each function", async () => {
  const { stdout, code } = await runCli(changed(), [
    "verify",
    "--proof",
    "strict",
    "--suite",
    "node --test",
    "--format",
    "html",
  ]);
  expect(code).toBe(2);
  expect(stdout).toMatch(
    /✓ mul: tested by (?:"|&#34;)multiplies\S+\n.*\+export \w+ mul.*✗ div: not tested\n.*\+export const div/s,
  );
});

test("verify refutes a change against --request, and lists its parts", async () => {
  const command = `node -e 'import("./lib.js").then((lib) => process.exit(lib.div(6, 3) - 2))'`;
  const script = [
    reply(call("counter_example", { quote: "and div", command })),
    { text: "[1] Add mul\n[none] and div" },
  ];
  const args = ["verify", "--refute", "--request", "Add mul and div", "--suite", "node --test", "--yes", "--json"];
  const model = ["--context-window", "50000", "--header", "X-Team: a", "--price", "1,2", "--max-cost", "5"];
  const { outcome, stderr } = await runScripted(script, [...args, ...model], { ws: changed() });
  expect(outcome.usage.cost).toBeGreaterThan(0);
  expect(outcome).toMatchObject({ status: "needs_review", exitCode: 4, findings: [{ kind: "refuted" }] });
  expect(outcome.usage.inputTokens + outcome.usage.outputTokens).toBe(outcome.refutation.tokens);
  expect(stderr).toMatch(/Add mul {2}\(multiplies\).*no witness.*and div {2}\(refuted\).*The refuter used [1-9]/s);
});

test("verify --refute says that it needs a request", async () => {
  expect(await runCli(changed(), ["verify", "--refute"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--request"),
  });
});

test("a patch that does not lead to the final file has its marks at the top", () => {
  const patch = "diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1,1 +1,2 @@\n x\n+++ b/a.js\n";
  const probes = [{ path: "a.js", name: "f", line: 2, endLine: 2, result: "untested" }];
  const placeOf = (isFinal) =>
    withProbeMarks(patch, probes, "en", () => isFinal)
      .split("\n")
      .indexOf("\\ ✗ f: not tested");
  expect([placeOf(true), placeOf(false)]).toEqual([5, 3]);
});

test("the hooks tell another agent of an untested function", async () => {
  const terms = ["--plan", "off", "--suite", "node --test", "--proof", "strict", "--probe-time", "60"];
  const chat = startHost(scratch(GREEN), "claude-code", terms).conversation("one");
  await chat.prompt();
  await chat.write("more.js", "export const two = () => 2;\n");
  expect(await chat.stop()).toMatchObject({ decision: "block", reason: expect.stringContaining("two (more.js:1)") });
});

test("a task of the board is not completed while it is refuted, and its report says why", async () => {
  const ws = scratch();
  await runCli(ws, ["tasks", "add", "Write a, with hello in it", "--check", "test -f a"]);
  const example = call("counter_example", { quote: "with hello in it", command: "grep hello a" });
  const script = [reply(write("a")), { text: "Done." }, reply(example), { text: "[none] with hello in it" }];
  const { code, stderr } = await runScripted(script, ["work", "--refute", "--yes"], { ws, rewrites: true });
  expect([code, stderr]).toEqual([4, expect.stringMatching(/\[refuter\].*counter_example/)]);
  expect((await runCli(ws, ["report"])).stdout).toContain("grep hello a");
});

test("the chat lists the parts of the request", async () => {
  const script = [reply(write("a")), { text: "Done." }, { text: "[1] Write a\n[none] with hello in it" }];
  const chat = await openChat(scratch(), script, { args: ["--refute", "--yes", "--until", "test -f a"] });
  await chat.idle();
  chat.say("Write a, with hello in it");
  await chat.sees(/with no witness \(1\)\s+\? with hello in it/);
});

test("a run's report marks the function in its diff", async () => {
  const script = [
    reply(
      call("todo_create", { tasks: ["Add mul"] }),
      ...Object.entries(FEATURE).map(([path, text]) => write(path, text)),
      done(1),
    ),
  ];
  const { ws } = await runScripted(script, ["run", "Add mul", "--proof", "strict", "--suite", "node --test", "--yes"], {
    files: GREEN,
  });
  expect((await runCli(ws, ["report"])).stdout).toMatch(
    /✓ mul: tested by (?:"|&#34;)multiplies\S+\n.*\+export const mul/,
  );
});

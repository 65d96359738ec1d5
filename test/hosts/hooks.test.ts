import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { askServer, describeInstallation } from "../../src/hosts/hooks/relay.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { connect, startHost } from "./host.ts";

const ANSWER = { text: "Write the answer", check: "grep -q 42 answer.txt" };
const COMPLETE = { task_id: 1, new_status: "completed" };

test("a false claim is refused, the model is sent back, and the job then ends verified", async () => {
  const ws = scratch();
  const chat = startHost(ws, "claude-code", ["--allow", "grep *"]).conversation("one");
  await chat.prompt();
  await chat.plan("todo_create", { tasks: [ANSWER] });
  expect(await chat.write("answer.txt", "41")).toBeUndefined();
  expect(await chat.plan("todo_update", COMPLETE)).toMatch(/^Error: .*grep -q 42/s);
  expect(await chat.stop()).toEqual({ decision: "block", reason: expect.stringContaining("[>] #1") });
  await chat.write("answer.txt", "42");
  expect(await chat.plan("todo_update", COMPLETE)).toContain("(1/1 completed)");
  expect(await chat.stop()).toEqual({ systemMessage: expect.stringContaining("Status: verified") });
  expect((await runCli(ws, ["report", "one", "--exit-code"])).code).toBe(0);
});

test("when patience ends, the user is told and the report exits with 2", async () => {
  const ws = scratch();
  const chat = startHost(ws, "codex", ["--until", "test -f done.txt", "--lang", "zh"]).conversation("one");
  await chat.write("a.txt", "a");
  for (let time = 0; time < 3; time++) expect((await chat.stop()).decision).toBe("block");
  expect(await chat.stop()).toEqual({ systemMessage: expect.stringMatching(/未完成.*test -f done.txt/s) });
  expect((await runCli(ws, ["report", "--exit-code"])).code).toBe(2);
});

test("two conversations keep separate plans, even with the same call ids and one server", async () => {
  const host = startHost(scratch(), "claude-code");
  const [one, two] = [host.conversation("one"), host.conversation("../two")];
  const lists = await Promise.all([
    one.plan("todo_create", { tasks: ["First"] }),
    two.plan("todo_create", { tasks: ["Second"] }),
  ]);
  expect(lists).toEqual(["[ ] #1: First\n(0/1 completed)", "[ ] #1: Second\n(0/1 completed)"]);
  expect(await one.plan("todo_list", {}, { passId: false })).toContain("#1: First");
  const { hookSpecificOutput } = await two.event("SessionStart", { source: "compact" });
  expect(hookSpecificOutput.additionalContext).toMatch(/This plan is open:\n\[ \] #1: Second/);
});

test("of edits that arrive side by side, only one file gets by without a plan", async () => {
  const chat = startHost(scratch(), "codex").conversation("one");
  const answers = await Promise.all(["a", "b", "c"].map((name) => chat.write(name, "x")));
  const decisions = answers.map((answer) => answer?.hookSpecificOutput.permissionDecision);
  expect(decisions.sort()).toEqual(["deny", "deny", undefined]);
});

test("the reminder follows the third round, and a sub-agent's rounds do not count", async () => {
  const chat = startHost(scratch(), "claude-code").conversation("one");
  await chat.plan("todo_create", { tasks: ["First"] });
  const round = (n: number, more = {}) =>
    chat.event("PostToolBatch", { tool_calls: [{ tool_name: "Read", tool_input: { n }, tool_response: "" }], ...more });
  for (const n of [0, 1, 2]) expect(await round(n)).toBeUndefined();
  expect(await round(3, { agent_id: "sub" })).toBeUndefined();
  expect((await round(4)).hookSpecificOutput.additionalContext).toMatch(/^<reminder>.*#1: First/s);
});

test("paths follow the model's folder, and the host's own files and plan mode are left alone", async () => {
  const ws = scratch({ "sub/locked.txt": "x" });
  const chat = startHost(ws, "claude-code", ["--plan", "required", "--protect", "sub/locked.txt"]).conversation("one");
  await chat.prompt();
  const before = async (tool_name: string, tool_input: object, more = {}) =>
    (await chat.event("PreToolUse", { tool_name, tool_input, ...more }))?.hookSpecificOutput.permissionDecisionReason;
  expect(await before("Edit", { file_path: "locked.txt" }, { cwd: join(ws.dir, "sub") })).toContain("protected");
  expect(await before("Write", { file_path: join(ws.home, ".claude/plans/a.md") })).toBeUndefined();
  expect(await before("Bash", { command: "make" }, { permission_mode: "plan" })).toBeUndefined();
  expect(await before("Bash", { command: "make" })).toMatch(/todo_create.*server is not connected/s);
  expect(await before("Bash", { command: "make" }, { agent_id: "sub" })).toContain("the agent that started you");
});

test("a question is not held to the goal, nor a model that waits for its background agent", async () => {
  const chat = startHost(scratch(), "claude-code", ["--until", "test -f done.txt"]).conversation("one");
  await chat.prompt();
  await chat.event("PreToolUse", { tool_name: "Bash", tool_input: { command: "cat a.txt | head" } });
  expect(await chat.stop()).toBeUndefined();
  await chat.write("a.txt", "a");
  expect(await chat.event("Stop", { background_tasks: [{ type: "subagent" }] })).toBeUndefined();
  expect((await chat.event("Stop", { background_tasks: [{ type: "shell" }] })).decision).toBe("block");
});

test.each([
  ["", [], "not a JSON object"],
  ['{"hook_event_name":"Stop"}', [], "session_id"],
  ['{"hook_event_name":"PreToolUse","session_id":"a"}', [], "tool_name"],
  ['{"hook_event_name":"Stop","session_id":"a"}', ["--plan", "never"], "--plan"],
  ['{"hook_event_name":"Stop","session_id":"a"}', ["--what"], "--what"],
])("input %j with flags %j lets the host go on and says why", async (input, flags, cause) => {
  const { code, stdout, stderr } = await runCli(scratch(), ["hook", ...flags], { input });
  expect([code, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringContaining(cause) }]);
  expect(stderr).toContain(cause);
});

test.each([
  ['{"version":1,"worksp', "damaged"],
  ['{"version":1,"workspace":"/","planner":{"version":1}}', "damaged"],
  ['{"version":2}', "version 2"],
])("the state %s is kept and named, blocks nothing, and is no success", async (text, cause) => {
  const ws = scratch();
  const chat = startHost(ws, "claude-code").conversation("one");
  await chat.stop();
  const folder = join(ws.env.PLANPROOF_HOME, "hosts/conversations");
  const path = join(folder, readdirSync(folder)[0]);
  writeFileSync(path, text);
  expect(await chat.plan("todo_list", {})).toContain(cause);
  expect(await chat.stop()).toEqual({ systemMessage: expect.stringContaining(cause) });
  expect(readFileSync(path, "utf8")).toBe(text);
  expect((await runCli(ws, ["report", "--exit-code"])).code).toBe(1);
});

test("a hook that is killed in a check leaves a conversation that goes on", async () => {
  const ws = scratch();
  const goal = "if test -f slow; then touch running; sleep 60; fi; test -f done.txt";
  const chat = startHost(ws, "claude-code", ["--until", goal]).conversation("one");
  await chat.write("slow", "");
  let kill = () => {};
  const stopping = chat.event("Stop", {}, (child) => {
    kill = () => void child.kill("SIGKILL");
  });
  await expect.poll(() => ws.has("running"), { timeout: 30_000 }).toBe(true);
  kill();
  await stopping;
  expect(await chat.prompt()).toBeUndefined();
  expect((await chat.event("SessionStart", { source: "compact" })).hookSpecificOutput.additionalContext).toContain(
    "slow",
  );
});

test("a running server takes the steps of its own hooks, but neither their checks nor another installation's", async () => {
  const ws = scratch();
  const flags = ["--host", "codex", "--until", 'test -n "$ONLY_IN_HOOK"'];
  await connect(ws, flags);
  const hook = async (words: string[], hook_event_name: string, fields = {}) => {
    const input = JSON.stringify({ session_id: "one", cwd: ws.dir, hook_event_name, ...fields });
    return (await runCli(ws, ["hook", ...words], { input, env: { ONLY_IN_HOOK: "1" } })).stdout;
  };
  const relay = (until: string[]) =>
    askServer(join(ws.env.PLANPROOF_HOME, "hosts/sockets-v1", String(process.pid)), {
      installation: describeInstallation("codex", ws.dir, { until }),
      language: "en",
      event: JSON.stringify({ session_id: "two", hook_event_name: "UserPromptSubmit" }),
    });
  expect(JSON.stringify(await relay([flags[3]]))).toContain("must pass");
  expect(await relay(["test -f other"])).toBeUndefined();
  expect(await hook(flags, "UserPromptSubmit")).toContain("must pass");
  await hook(flags, "PreToolUse", { tool_name: "Bash", tool_input: { command: "make" } });
  ws.put("made.txt", "");
  expect(await hook(flags, "Stop")).toMatch(/goal: .*\[passed\]/);
});

test("a server and hooks that were set up by hand, with no flags, share the plan", async () => {
  const ws = scratch();
  const { call } = await connect(ws);
  const hook = async (hook_event_name: string, fields = {}) => {
    const input = JSON.stringify({ session_id: "one", cwd: ws.dir, hook_event_name, ...fields });
    return (await runCli(ws, ["hook"], { input })).stdout;
  };
  const tool_input = { tasks: ["First"] };
  await hook("PreToolUse", { tool_name: "mcp__planproof__todo_create", tool_input });
  await call("todo_create", tool_input);
  for (const file_path of ["a", "b"])
    expect(await hook("PreToolUse", { tool_name: "Write", tool_input: { file_path } })).toBe("");
  expect(JSON.parse(await hook("Stop"))).toEqual({ decision: "block", reason: expect.stringContaining("#1: First") });
});

test("what a command changes in the host's plan mode is put down to the model", async () => {
  const ws = scratch({ "locked.txt": "x" });
  const chat = startHost(ws, "claude-code", ["--protect", "locked.txt"]).conversation("one");
  const planning = { permission_mode: "plan" };
  const command = { tool_name: "Bash", tool_input: { command: "make" }, ...planning };
  await chat.event("PreToolUse", command);
  expect(await chat.event("Stop", planning)).toBeUndefined();
  await chat.event("PreToolUse", command);
  ws.put("locked.txt", "y");
  expect((await chat.event("Stop", planning)).systemMessage).toMatch(/incomplete.*locked.txt/s);
});

test("a key that only the hook has stays out of the journal that the server writes", async () => {
  const ws = scratch();
  await connect(ws, ["--host", "codex"]);
  const prompt = "Use sk-dummy-123456.";
  const input = JSON.stringify({ session_id: "one", cwd: ws.dir, hook_event_name: "UserPromptSubmit", prompt });
  await runCli(ws, ["hook", "--host", "codex"], { input, env: { OPENAI_API_KEY: "sk-dummy-123456" } });
  const folder = join(ws.env.PLANPROOF_HOME, "conversations");
  const [journal] = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".jsonl"),
  );
  expect(readFileSync(join(folder, journal), "utf8")).toContain("Use [redacted].");
});

test.each<[string, (path: string) => void]>([
  ["that others may write", (path) => chmodSync(path, 0o666)],
  ["that is cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, 500))],
])("compiled code %s is not used, but replaced", async (_, spoil) => {
  const ws = scratch();
  const chat = startHost(ws, "claude-code").conversation("one");
  await chat.event("SessionStart");
  const cache = join(ws.env.PLANPROOF_HOME, "cache/hook");
  const path = join(cache, readdirSync(cache)[0], "hook.cjs");
  const { ino } = statSync(path);
  await chat.event("SessionStart");
  expect(statSync(path).ino).toBe(ino);
  spoil(path);
  await chat.event("SessionStart");
  expect(statSync(path).size).toBeGreaterThan(500);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("the goal holds for a model whose present folder is gone", async () => {
  const ws = scratch();
  const chat = startHost(ws, "codex", ["--until", "test -f done.txt"]).conversation("one");
  await chat.write("a.txt", "a");
  expect((await chat.event("Stop", { cwd: join(ws.dir, "deleted") })).decision).toBe("block");
});

test("Codex's plan mode is read from its transcript, however long the turn", async () => {
  const ws = scratch();
  const chat = startHost(ws, "codex", ["--until", "test -f never"]).conversation("one");
  const started = (mode: string) => JSON.stringify({ payload: { collaboration_mode_kind: mode } });
  const stopIn = async (...lines: string[]) => {
    const transcript_path = join(ws.home, "rollout.jsonl");
    writeFileSync(transcript_path, lines.join("\n"));
    await chat.prompt();
    await chat.event("PreToolUse", { tool_name: "Bash", tool_input: { command: "make" } });
    return (await chat.event("Stop", { turn_id: "t", transcript_path }))?.decision;
  };
  expect(await stopIn(started("default"), started("plan"), "x".repeat(2 ** 18 - 20))).toBeUndefined();
  expect(await stopIn(started("plan"), started("default"), JSON.stringify(started("plan")))).toBe("block");
});

test("a provider's error ends the turn with its cause", async () => {
  const ws = scratch();
  const chat = startHost(ws, "claude-code").conversation("one");
  await chat.prompt();
  await chat.write("a.txt", "a");
  await chat.event("StopFailure", { error: "server_error", last_assistant_message: "API Error: 529 Overloaded" });
  const report = await runCli(ws, ["report", "--exit-code"]);
  expect(report).toMatchObject({ code: 1, stdout: expect.stringContaining("529 Overloaded") });
});

function addWorkTree(ws) {
  const setUp =
    "git init -q && git add -A && git -c user.name=a -c user.email=a@a.test commit -qm a && git worktree add -q ../w";
  execFileSync("sh", ["-c", setUp], { cwd: ws.dir, env: ws.env });
}

test("checks follow the model into a work tree and back, with its plan and with what it did in each", async () => {
  const ws = scratch({ "answer.txt": "42", "locked.txt": "x" });
  addWorkTree(ws);
  const tree = join(ws.root, "w");
  const chat = startHost(ws, "claude-code", ["--allow", "grep *", "--protect", "locked.txt"]).conversation("one");
  const run = async (cwd: string, command: string, more = {}) => {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: command };
    expect(await chat.event("PreToolUse", { cwd, ...call, ...more })).toBeUndefined();
    execFileSync("sh", ["-c", command], { cwd });
    await chat.event("PostToolBatch", { cwd, tool_calls: [call], ...more });
  };
  await chat.prompt();
  await chat.plan("todo_create", { tasks: [ANSWER] });
  await run(ws.dir, "echo 42 > other.txt");
  await run(tree, "echo 41 > answer.txt");
  expect(await chat.plan("todo_update", COMPLETE)).toMatch(/^Error: .*grep -q 42/s);
  await run(ws.dir, "echo 43 > other.txt", { agent_id: "sub" });
  expect(await chat.stop()).toMatchObject({ decision: "block" });
  await run(ws.dir, "echo 42 and more > answer.txt");
  execFileSync("git", ["worktree", "remove", "--force", tree], { cwd: ws.dir, env: ws.env });
  expect(await chat.plan("todo_update", COMPLETE)).toContain("(1/1 completed)");
  await chat.stop();
  const { stdout } = await runCli(ws, ["report"]);
  expect(stdout).toContain("other.txt");
});

test("a conversation whose work tree was removed goes on in the checkout", async () => {
  const ws = scratch({ a: "" });
  addWorkTree(ws);
  const chat = startHost(ws, "claude-code", ["--until", "test -f done.txt"]).conversation("one");
  await chat.prompt();
  await chat.write("../w/done.txt", "");
  execFileSync("git", ["worktree", "remove", "--force", "../w"], { cwd: ws.dir, env: ws.env });
  expect(await chat.stop()).toMatchObject({ decision: "block", reason: expect.stringContaining("done.txt") });
});

test("diff and undo are about the work tree that the job was done in", async () => {
  const ws = scratch({ a: "old" });
  addWorkTree(ws);
  const chat = startHost(ws, "claude-code").conversation("one");
  await chat.prompt();
  await chat.write("../w/a", "new");
  await chat.stop();
  ws.put("a", "mine");
  expect((await runCli(ws, ["diff"])).stdout).toMatch(/-old.*\+new/s);
  await runCli(ws, ["undo"]);
  expect([ws.read("a"), ws.read("../w/a")]).toEqual(["mine", "old"]);
});

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { createPlanner } from "../../src/index.ts";
import { loadSettings } from "../../src/settings/load.ts";
import { startHost } from "../hosts/host.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { bash, done, reply, write } from "../support/moves.ts";
import { planning } from "../support/planner.ts";
import { sha256, thaw } from "./samples.ts";

const keyOf = (text: string) => sha256(text).slice(0, 24);

describe("a journal with a goal, a protected file, a watched test and half a plan", () => {
  const GO_ON = ["run", "Put x in it.", "--continue", "--yes", "--json"];

  test("goes on with its history to verified", async () => {
    const { outcome, requests } = await runScripted([reply(write("b"), done(2))], GO_ON, { ws: thaw("v1/journal") });
    expect(requests[0]?.entries[0]?.text).toContain("Create a and b.");
    expect(outcome).toMatchObject({
      status: "verified",
      filesChanged: ["a", "b"],
      goal: [{ check: "test -s b", before: "failed", verdict: "passed" }],
      tasks: [{ verdict: "passed" }, { verdict: "passed" }],
    });
  });

  test("still notices a weakened test and a changed protected file", async () => {
    const script = [reply(write("b"), done(2), bash("echo 'check(2);' > test/a.test.js; echo new > keep"))];
    const { outcome } = await runScripted(script, GO_ON, { ws: thaw("v1/journal") });
    expect(outcome.reasons).toEqual(["A protected file was changed: keep", expect.stringContaining("test/a.test.js")]);
  });

  test("is reported on", async () => {
    const { stdout } = await runCli(thaw("v1/journal"), ["report", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({
      status: "needs_input",
      plans: [{ tasks: [{ proof: "proven", files: ["a"] }, { proof: "open" }] }],
    });
  });

  test("is refused and left alone if it is newer", async () => {
    const ws = thaw("v1/journal");
    const newer = ws.makeNewer(/jsonl$/);
    const { code, stderr } = await runScripted([], GO_ON, { ws });
    expect([code, stderr, ws.stored(/jsonl$/)]).toEqual([1, expect.stringContaining("version 99"), newer]);
  });
});

describe("a saved planner with half a plan and a weakened test", () => {
  async function finishing() {
    const ws = thaw("v1/planner");
    const job = planning({ state: JSON.parse(ws.stored(/saved.json$/)) }, ws);
    expect(await job.write("keep")).toContain("protected");
    await job.write("b");
    expect(await job.done(2)).toContain("(2/2 completed)");
    return job;
  }

  test("still flags the test", async () => {
    const outcome = await (await finishing()).finish();
    expect(outcome).toMatchObject({ status: "needs_review", reasons: [expect.stringContaining("test/a.test.js")] });
  });

  test("ends verified once the test is as it was", async () => {
    const job = await finishing();
    await job.write("test/a.test.js", "check(1);\n");
    expect(await job.finish()).toMatchObject({ status: "verified", filesChanged: ["a", "b"] });
  });

  test("is refused if it is newer", () => {
    const ws = thaw("v1/planner");
    const state = JSON.parse(ws.makeNewer(/saved.json$/));
    expect(() => createPlanner({ cwd: ws.dir, state })).toThrow("version 99");
  });
});

describe("another agent's conversation in the middle of a turn", () => {
  const open = (ws) => startHost(ws, "claude-code", ["--allow", "test *"]).conversation("one");

  test("goes on to verified, and still protects", async () => {
    const chat = open(thaw("v1/host"));
    expect((await chat.write("keep", "new")).hookSpecificOutput.permissionDecision).toBe("deny");
    await chat.write("b", "x");
    expect(await chat.plan("todo_update", done(2).input)).toContain("(2/2 completed)");
    expect((await chat.stop()).systemMessage).toContain("Status: verified");
  });

  test("is refused and left alone if it is newer", async () => {
    const ws = thaw("v1/host");
    const newer = ws.makeNewer(/one.json$/);
    const { systemMessage } = await open(ws).stop();
    expect([systemMessage, ws.stored(/one.json$/)]).toEqual([expect.stringContaining("version 99"), newer]);
  });
});

describe("a board with a proven, a claimed and a waiting task", () => {
  function load(ws) {
    const folder = join(ws.env.PLANPROOF_HOME, "boards");
    mkdirSync(folder, { recursive: true });
    const database = new Database(join(folder, `work-${keyOf(ws.dir)}.db`));
    database.exec(ws.stored(/sql$/));
    database.close();
    return async (...args: string[]) => JSON.parse((await runCli(ws, ["tasks", ...args, "--json"])).stdout);
  }

  test("keeps its evidence, its claim and its order", async () => {
    const ws = thaw("v1/board");
    const tasks = load(ws);
    expect(await tasks("show", "1")).toMatchObject({ owner: "ann", verdict: "passed", evidence: { output: "a" } });
    expect(await tasks("claim", "--owner", "ann")).toMatchObject({ id: null });
    ws.put("b", "");
    expect(await tasks("done", "2", "--owner", "bo")).toMatchObject({ status: "completed", verdict: "passed" });
    expect(await tasks("claim", "--owner", "ann")).toMatchObject({ id: 3 });
  });

  test("is refused if it is newer", async () => {
    const ws = thaw("v1/board");
    ws.makeNewer(/sql$/);
    expect((await load(ws)("list")).reasons).toEqual([expect.stringContaining("version 99")]);
  });
});

describe("a workflow that waits for approval", () => {
  const APPROVE = ["workflow", "f.yaml", "--resume", "--approve", "gate", "--json"];
  const waiting = () => thaw("v1/workflow", (dir) => keyOf(`${dir}\0${dir}/f.yaml`));

  test("goes on with its input and outputs, and repeats no step", async () => {
    const ws = waiting();
    const { stdout } = await runCli(ws, APPROVE);
    expect([JSON.parse(stdout).status, ws.read("log")]).toEqual(["verified", "built\napp-7 7\n"]);
  });

  test("is refused and left alone if it is newer", async () => {
    const ws = waiting();
    const newer = ws.makeNewer(/state.json$/);
    const { stderr } = await runCli(ws, APPROVE);
    expect([stderr, ws.stored(/state.json$/)]).toEqual([expect.stringContaining("version 99"), newer]);
  });
});

describe("a configuration and a record of trust", () => {
  const configured = () => thaw("v1/settings", (dir) => sha256(JSON.stringify(dir)));
  const load = (ws) => loadSettings({ flags: {}, env: ws.env, cwd: ws.dir });

  test("give the model, its key and what was agreed to, but no more", () => {
    const ws = configured();
    expect(load(ws)).toMatchObject({ values: { allow: ["npm test*"] }, warnings: [] });
    const connection = { model: "compat/m", apiKey: "dummy-key-for-tests", baseUrl: "http://127.0.0.1:1/v1" };
    expect(load(ws).connection()).toMatchObject(connection);
    ws.put("planproof.json", '{ "allow": ["*"] }');
    expect(load(ws).values.allow).toBeUndefined();
  });

  test.each([/config.json$/, /trust\/\w+.json$/])("are refused if %s is newer", (file) => {
    const ws = configured();
    ws.makeNewer(file);
    expect(() => load(ws)).toThrow("version 99");
  });
});

describe("an installation in another agent", () => {
  const installed = () => thaw("v1/installation", (dir) => keyOf(`${dir}/.claude/settings.json`));

  test("keeps its flags when it is renewed, and is taken out without the user's own empty list", async () => {
    const ws = installed();
    await runCli(ws, ["install", "claude-code"]);
    expect(JSON.parse(ws.read(".mcp.json")).mcpServers.planproof.args.slice(-2)).toEqual(["--allow", "npm test*"]);
    await runCli(ws, ["uninstall", "claude-code"]);
    expect(ws.has(".mcp.json")).toBe(false);
    expect(ws.read(".claude/settings.json")).toBe('{ "permissions": { "allow": [] } }\n');
  });

  test("stays in place if its receipt is newer", async () => {
    const ws = installed();
    ws.makeNewer(/receipts/);
    const { stderr } = await runCli(ws, ["uninstall", "claude-code"]);
    expect([stderr, ws.has(".mcp.json")]).toEqual([expect.stringContaining("version 99"), true]);
  });
});

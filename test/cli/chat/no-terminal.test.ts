import { describe, expect, it, onTestFinished } from "vitest";
import { route } from "../../../src/cli/route.ts";
import { runCli } from "../../support/cli.ts";
import { type ServedReply, startModelServer } from "../../support/model-server.ts";
import { scratch } from "../../support/scratch.ts";

async function served(...script: ServedReply[]) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return {
    server,
    env: { PLANPROOF_MODEL: "compat/scripted", COMPAT_BASE_URL: server.url, COMPAT_API_KEY: "sk-dummy-123456" },
  };
}

describe("the words on the command line", () => {
  const routed = (line: string) =>
    route(line.split(" "), ["chat", "run", "history", "tasks", "worker", "acp"], (flag) => flag === "--model").join(
      " ",
    );

  it.each([
    ["--model x run fix it", "run fix it --model x"],
    ["--json tasks list", "tasks list --json"],
    ["--model run hello", "chat --model run hello"],
    ["help me prepare the meeting", "chat help me prepare the meeting"],
    ["help run", "help run"],
    ["--model x --help", "--help"],
    ["what now", "chat what now"],
    ["worker hangs on exit", "chat worker hangs on exit"],
    ["app crashes", "chat app crashes"],
    ["acp --model x", "acp --model x"],
    ["-- run", "chat -- run"],
  ])("%s means %s", (line, meaning) => expect(routed(line)).toBe(meaning));

  it.each([
    ["histroy", "history"],
    ["task list", "tasks"],
    ["rnu it", "run"],
  ])("%s is taken for a slip of %s", (line, meant) => expect(() => routed(line)).toThrow(`planproof ${meant}`));
});

it("does not take the value of a command's own flag for a request", async () => {
  const { code, stderr } = await runCli(scratch(), ["worker", "--remote", "origin", "--engine", "nonsense"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("--engine takes temporal://")]);
});

describe("without a terminal", () => {
  it("runs the request on standard input", async () => {
    const { server, env } = await served({ text: "Four." });
    expect(await runCli(scratch(), [], { env, input: "2 + 2?" })).toMatchObject({ code: 0, stdout: "Four.\n" });
    expect(server.requests[0]?.latest).toBe("2 + 2?");
  });

  it("refuses --review-plan, since no one could review", async () => {
    const { server, env } = await served();
    const { code, stderr } = await runCli(scratch(), ["--review-plan", "tidy things up"], { env });
    expect([code, stderr, server.requests]).toEqual([1, expect.stringContaining("needs a terminal"), []]);
  });

  it("plays the demo for a bare npm start with no model", async () => {
    const { code, stderr } = await runCli(scratch(), [], { env: { PLANPROOF_DEMO_IF_NO_MODEL: "1" } });
    expect([code, stderr]).toEqual([0, expect.stringContaining("The model is scripted")]);
  });
});

describe("planproof doctor", () => {
  it("shows each setting with its source, but no key, and sees a tool called", async () => {
    const { env } = await served({ calls: [{ name: "ping", input: { word: "ok" } }] });
    const ws = scratch({ "planproof.json": '{"maxTasks": 5}' });
    const { code, stdout } = await runCli(ws, ["--plan", "required", "doctor"], { env });
    expect(stdout).toMatch(/plan +required +← --plan\n +maxTasks +5 +← maxTasks \(planproof.json\)/);
    expect(stdout).toMatch(/apiKey +\(not shown\) +← COMPAT_API_KEY[\s\S]*called the tool/);
    expect(stdout).not.toContain("sk-dummy");
    expect(code).toBe(0);
  });

  it.each<[ServedReply, string]>([
    [{ status: 401 }, "key"],
    [{ status: 404 }, "not_found"],
    [{ text: "ok" }, "no_tools"],
    [{ status: 400, body: '{"error":{"message":"gemma does not support tools"}}' }, "no_tools"],
    [{ status: 503 }, "failed"],
  ])("explains %j as %s, after one request", async (reply, result) => {
    const { server, env } = await served(reply);
    const { code, stdout } = await runCli(scratch(), ["doctor", "--json"], { env });
    expect([code, JSON.parse(stdout).result, server.requests.length]).toEqual([1, result, 1]);
  });

  it("passes over the entry for Planproof itself in .mcp.json", async () => {
    const own = { command: "planproof", args: ["mcp", "--host", "claude-code"] };
    const ws = scratch({ ".mcp.json": JSON.stringify({ mcpServers: { planproof: own, docs: { command: "x" } } }) });
    expect((await runCli(ws, ["doctor", "--trust"])).stdout).toMatch(/mcpServers +docs +←/);
    ws.put(".mcp.json", JSON.stringify({ mcpServers: { planproof: { ...own, args: ["mcp"] } } }));
    expect((await runCli(ws, ["doctor", "--trust"])).stdout).not.toContain("mcpServers");
  });

  it("says how to set up a model where there is none", async () => {
    expect(await runCli(scratch(), ["doctor", "--lang", "zh"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("尚未配置模型"),
    });
  });
});

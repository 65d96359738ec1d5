import { expect, onTestFinished, test, vi } from "vitest";
import { connectModel, createAgent, createPlanner } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing.ts";
import { scratch } from "../support/scratch.ts";
import { boaster, CHECK, complete, plan, serve } from "./serve.ts";

async function start(script, options = {}, ws = scratch()) {
  const model = scriptedModel(script);
  const agent = await createAgent({ model, cwd: ws.dir, env: ws.env, allow: ["grep *"], ...options });
  onTestFinished(() => agent.close());
  return { agent, model };
}

const ownTool = (name, run) => ({ name, description: name, parameters: { type: "object" }, effect: "run", run });

test("an agent's own tool passes the gates, and a function is its goal", async () => {
  const rows = [];
  const tools = [ownTool("insert", ({ row }) => `Row ${rows.push(row)}.`)];
  const insert = { name: "insert", input: { row: "a" } };
  const hasRows = () => ({ passed: rows.length > 0, output: "The table is empty." });
  const script = [{ calls: [insert] }, { text: "Done." }, { calls: [plan("Insert"), insert, complete(1)] }];
  const { agent, model } = await start(script, { tools, plan: "required", until: hasRows });
  expect(await agent.run("Insert a row")).toMatchObject({ status: "verified", goal: [{ check: "function:hasRows" }] });
  expect(rows).toEqual(["a"]);
  expect(model.requests[2].messages.at(-1).text).toContain("The table is empty.");
});

test("an abort reaches the running tool and ends the turn as interrupted", async () => {
  const abort = new AbortController();
  const wait = (_, { signal }) =>
    new Promise((resolve) => {
      signal.addEventListener("abort", () => resolve("Stopped."));
      abort.abort();
    });
  const { agent, model } = await start([{ calls: [{ name: "wait" }] }], { tools: [ownTool("wait", wait)] });
  expect(await agent.run("Wait", { signal: abort.signal })).toMatchObject({ status: "interrupted", exitCode: 130 });
  expect(model.requests).toHaveLength(1);
});

test("the stream tells of the failed check and the send-back, and ends with the outcome", async () => {
  const { agent } = await start(boaster());
  const events = [];
  for await (const event of agent.stream("Write a.txt")) events.push(event);
  const story = events.flatMap((event) => event.evidence?.verdict ?? (event.type === "sent_back" ? event.type : []));
  expect(story.slice(0, 3)).toEqual(["failed", "sent_back", "passed"]);
  expect(events.at(-1)).toMatchObject({ type: "turn_ended", outcome: { status: "verified", answer: "Now it works." } });
});

test("a planner that goes through JSON after every step still ends verified, and still protects", async () => {
  const ws = scratch({ "keep.txt": "kept" });
  let planner = createPlanner({ cwd: ws.dir, protect: ["keep.txt"] });
  const next = () => {
    planner = createPlanner({ cwd: ws.dir, allow: ["grep *"], state: JSON.parse(JSON.stringify(planner.save())) });
    return planner;
  };
  await next().startTurn();
  await next().call("todo_create", { tasks: [{ text: "Write", check: CHECK }] });
  expect((await next().call("todo_update", complete(1).input)).isError).toBe(true);
  expect(await next().beforeFinish()).toContain("You have not finished");
  expect(await next().beforeTool({ effect: "write", path: "keep.txt" })).toContain("protected");
  expect(await next().beforeTool({ effect: "write", path: "a.txt" })).toBeUndefined();
  ws.put("a.txt", "right");
  expect((await next().call("todo_update", complete(1).input)).isError).toBe(false);
  expect(await next().beforeFinish()).toBeUndefined();
  expect(await next().endTurn()).toMatchObject({ status: "verified", filesChanged: ["a.txt"] });
});

test("a function check that throws refuses the completion with its message", async () => {
  const check = () => Promise.reject(new Error("No such table."));
  const planner = createPlanner({ cwd: scratch().dir, tasks: [{ text: "Migrate", check }] });
  expect((await planner.call("todo_update", complete(1).input)).text).toMatch(/^Error: .*No such table\./s);
  expect(planner.tasks[0].status).not.toBe("completed");
});

test("connectModel takes the provider's usual variables, unless it is given others", async () => {
  const server = await serve([]);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("DEEPSEEK_BASE_URL", server.url);
  vi.stubEnv("DEEPSEEK_API_KEY", "");
  expect(() => connectModel({ model: "deepseek" })).toThrow("Pass apiKey or set DEEPSEEK_API_KEY");
  vi.stubEnv("DEEPSEEK_API_KEY", "dummy-from-env");
  for (const apiKey of [undefined, "dummy-given"]) {
    const { agent } = await start([], { model: connectModel({ model: "deepseek", apiKey }) });
    expect((await agent.run("Hello")).status).toBe("answered");
  }
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer dummy-from-env",
    "Bearer dummy-given",
  ]);
});

test("a tool's result that is no text reaches the model as JSON", async () => {
  const { agent, model } = await start([{ calls: [{ name: "count" }] }], {
    tools: [ownTool("count", () => ({ rows: 2 }))],
  });
  await agent.run("Count the rows");
  expect(model.requests[1].messages.at(-1).text).toBe('{"rows":2}');
});

test.each([
  [undefined, "needs a model"],
  [{ model: "deepseek" }, "connectModel"],
  [{ model: scriptedModel([]), tools: [ownTool("a", () => ""), { name: "b" }] }, "tools[1] needs"],
])("createAgent names what is wrong with its options: %#", async (options, cause) => {
  await expect(createAgent(options)).rejects.toThrow(cause);
});

import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import {
  createAgent,
  createMiddleware,
  humanInTheLoopMiddleware,
  modelCallLimitMiddleware,
  providerStrategy,
  ToolMessage,
  tool,
} from "langchain";
import { expect, test } from "vitest";
import { z } from "zod";
import { plannerMiddleware } from "../../src/langchain.ts";
import { scratch } from "../support/scratch.ts";
import { langchainModel, langchainTools, optionsFor } from "./frameworks.ts";
import { boaster, CHECK, complete, plan, serve, write } from "./serve.ts";

const ask = (content: string) => ({ messages: [{ role: "user", content }] });
const thread = (thread_id: string) => ({ recursionLimit: 100, configurable: { thread_id } });

async function start(script, { tools = [], middleware = [], ...parts } = {}) {
  const ws = scratch();
  const server = await serve(script);
  const planner = plannerMiddleware(optionsFor(ws));
  const agent = createAgent({
    model: langchainModel(server.url),
    tools: [...langchainTools(ws), ...tools],
    middleware: [planner, ...middleware],
    ...parts,
  });
  return { ws, server, planner, agent };
}

test("the result holds the outcome, within LangChain's default recursion limit", async () => {
  const { agent } = await start(boaster());
  expect((await agent.invoke(ask("Go"))).outcome.status).toBe("verified");
});

test.each([undefined, new MemorySaver()])("runs side by side never share a plan (%#)", async (checkpointer) => {
  const script = ({ entries, results }) =>
    [{ calls: [plan(entries[0].text)] }, { calls: [complete(1)] }][results.length];
  const { agent, planner } = await start(script, { checkpointer });
  const runs = await Promise.all(["A", "B"].map((name) => planner.settle(() => agent.invoke(ask(name), thread(name)))));
  expect(runs.map(({ outcome }) => outcome.tasks.map(({ text }) => text))).toEqual([["A"], ["B"]]);
});

test("without a checkpointer, the plan goes on from the last result's planner", async () => {
  const { agent } = await start([
    { calls: [plan("One")] },
    ...Array(4).fill({ text: "No." }),
    { calls: [complete(1)] },
  ]);
  const { messages, planner } = await agent.invoke(ask("Go"));
  const input = { messages: [...messages, ...ask("On").messages], planner: JSON.parse(JSON.stringify(planner)) };
  expect((await agent.invoke(input)).outcome.tasks).toMatchObject([{ text: "One", status: "completed" }]);
});

test("a pause for approval needs input, and the thread resumes with its plan", async () => {
  const calls = [plan({ text: "Write", check: CHECK }), write("a.txt", "right"), complete(1)];
  const middleware = [humanInTheLoopMiddleware({ interruptOn: { write_file: true } })];
  const { agent, planner } = await start([{ calls }], { middleware, checkpointer: new MemorySaver() });
  expect((await planner.settle(() => agent.invoke(ask("Go"), thread("a")))).outcome.status).toBe("needs_input");
  const { outcome } = await agent.invoke(new Command({ resume: { decisions: [{ type: "approve" }] } }), thread("a"));
  expect(outcome).toMatchObject({ status: "verified", tasks: [{ id: 1 }] });
});

test("a tool that pauses in the middle of a reply loses no earlier call, and holds back the later ones", async () => {
  const confirm = tool(() => interrupt("Sure?"), { name: "confirm", schema: z.object({}) });
  const calls = [plan({ text: "Write", check: CHECK }), write("a.txt", "right"), { name: "confirm" }, write("b", "x")];
  const script = [{ calls }, { calls: [complete(1)] }];
  const { ws, server, agent } = await start(script, { tools: [confirm], checkpointer: new MemorySaver() });
  await agent.invoke(ask("Go"), thread("a"));
  const { outcome } = await agent.invoke(new Command({ resume: "Yes." }), thread("a"));
  expect(server.requests[1].results.slice(2)).toEqual(["Yes.", expect.stringMatching(/^Error: Not run/)]);
  expect(outcome.tasks).toMatchObject([{ id: 1, status: "completed", verdict: "passed" }]);
  expect(ws.has("b")).toBe(false);
});

test("a thread that reached the recursion limit resumes to the end", async () => {
  const { agent, planner } = await start(boaster(), { checkpointer: new MemorySaver() });
  const first = await planner.settle(() => agent.invoke(ask("Go"), { ...thread("a"), recursionLimit: 4 }));
  expect(first.error.name).toBe("GraphRecursionError");
  expect((await agent.invoke(null, thread("a"))).outcome).toMatchObject({
    status: "verified",
    filesChanged: ["a.txt"],
  });
});

test("a tool that returns a Command keeps its own update", async () => {
  const count = tool(
    (_, { toolCall }) => new Command({ update: { count: 7, messages: [new ToolMessage("Counted.", toolCall.id)] } }),
    { name: "count", schema: z.object({}) },
  );
  const stateSchema = z.object({ count: z.number().optional() });
  const { agent } = await start([{ calls: [{ name: "count" }] }], { tools: [count], stateSchema });
  expect(await agent.invoke(ask("Go"))).toMatchObject({ count: 7, outcome: { status: "answered" } });
});

test("another middleware's limit leaves the job incomplete", async () => {
  const middleware = [modelCallLimitMiddleware({ runLimit: 1, exitBehavior: "end" })];
  const { agent, planner } = await start(boaster(), { middleware });
  expect((await planner.settle(() => agent.invoke(ask("Go")))).outcome.status).toBe("incomplete");
});

test("other middleware keeps its state in the request that follows a send-back", async () => {
  const seen = [];
  const other = createMiddleware({
    name: "Other",
    stateSchema: z.object({ user: z.string() }),
    wrapModelCall(request, handler) {
      seen.push(request.state.user);
      return handler(request);
    },
  });
  const { agent } = await start(boaster(), { middleware: [other] });
  await agent.invoke({ ...ask("Go"), user: "u1" });
  expect(seen).toEqual(["u1", "u1", "u1", "u1"]);
});

test("a structured response passes the finish gate too", async () => {
  const answer = { text: '{"ok":true}' };
  const [first, , third] = boaster();
  const responseFormat = providerStrategy({
    title: "answer",
    type: "object",
    properties: { ok: { type: "boolean" } },
  });
  const { agent, server } = await start([first, answer, third, answer], { responseFormat });
  expect(await agent.invoke(ask("Go"))).toMatchObject({
    structuredResponse: { ok: true },
    outcome: { status: "verified" },
  });
  expect(server.requests).toHaveLength(4);
});

import { MemorySaver } from "@langchain/langgraph";
import { generateText, stepCountIs, streamText, ToolLoopAgent } from "ai";
import { createAgent } from "langchain";
import { describe, expect, test } from "vitest";
import { withPlanner } from "../../src/ai-sdk.ts";
import { plannerMiddleware } from "../../src/langchain.ts";
import { scratch } from "../support/scratch.ts";
import { aiModel, aiTools, langchainModel, langchainTools, messagesOf, optionsFor } from "./frameworks.ts";
import { boaster, CHECK, complete, plan, read, serve, write } from "./serve.ts";

const SYSTEM = "You are terse.";

/** Each turn starts from JSON, as on a server that keeps nothing in memory. */
const onAiSdk = (call) => (ws, url, options) => {
  const messages = [];
  let state: ReturnType<typeof JSON.parse>;
  return async (content, { signal, rounds } = {}) => {
    const planned = withPlanner({ model: aiModel(url), tools: aiTools(ws), ...options, state });
    const settings = { ...planned.settings, maxRetries: 0, ...(rounds && { stopWhen: stepCountIs(rounds) }) };
    messages.push({ role: "user", content });
    const added = await call(settings, { messages, abortSignal: signal })
      .then(messagesOf)
      .catch(() => []);
    messages.push(...added);
    const outcome = await planned.outcome();
    state = JSON.parse(JSON.stringify(planned.save()));
    return outcome;
  };
};

const onLangchain = (call) => (ws, url, options) => {
  const checkpointer = new MemorySaver();
  return async (content, { signal, rounds = 50 } = {}) => {
    const planner = plannerMiddleware(options);
    const parts = { model: langchainModel(url), tools: langchainTools(ws), systemPrompt: SYSTEM };
    const agent = createAgent({ ...parts, middleware: [planner], checkpointer });
    const config = { signal, recursionLimit: 3 * rounds + 1, configurable: { thread_id: "one" } };
    return (await planner.settle(() => call(agent, { messages: [{ role: "user", content }] }, config))).outcome;
  };
};

const HOSTS = [
  ["generateText", onAiSdk(async (settings, call) => generateText({ ...settings, system: SYSTEM, ...call }))],
  ["streamText", onAiSdk(async (settings, call) => streamText({ ...settings, system: SYSTEM, ...call, onError() {} }))],
  [
    "ToolLoopAgent",
    onAiSdk(async (settings, call) => new ToolLoopAgent({ ...settings, instructions: SYSTEM }).generate(call)),
  ],
  ["LangChain's invoke", onLangchain((agent, input, config) => agent.invoke(input, config))],
  [
    "LangChain's stream",
    onLangchain(async (agent, input, config) => {
      for await (const _ of await agent.stream(input, { ...config, streamMode: "messages" }));
    }),
  ],
];

describe.each(HOSTS.filter(([name]) => !(process.env.ONLY_AI_SDK && name.startsWith("LangChain"))))("%s", (_, open) => {
  async function start(script, options = {}, files = {}) {
    const ws = scratch(files);
    const server = await serve(script);
    return { ws, server, say: open(ws, server.url, { ...optionsFor(ws), ...options }) };
  }

  test("a model that claims success with a failing check is refused, sent back, and ends verified", async () => {
    const { server, say } = await start(boaster());
    expect(await say("Write a.txt")).toMatchObject({ status: "verified", filesChanged: ["a.txt"] });
    expect(server.requests[1].results[2]).toMatch(/^Error: .*grep -q right/s);
    expect(server.requests[2].latest).toContain("You have not finished");
    expect(server.requests).toHaveLength(4);
    expect(server.faults).toEqual([]);
  });

  test("a question costs one request, with the guide after the user's system prompt", async () => {
    const { server, say } = await start([{ text: "Four." }]);
    expect((await say("Two and two?")).status).toBe("answered");
    expect(server.requests).toHaveLength(1);
    expect(server.requests[0].system).toMatch(/^You are terse\.\n\n# Planning/);
    expect(server.requests[0].toolNames.filter((name) => name.startsWith("todo"))).toEqual([
      "todo_create",
      "todo_update",
      "todo_list",
    ]);
  });

  test("a second file needs a plan, and a protected file is refused", async () => {
    const calls = [write("keep.txt", "x"), write("a.txt", "x"), write("b.txt", "x")];
    const { ws, server, say } = await start([{ calls }], { protect: ["keep.txt"] }, { "keep.txt": "kept" });
    expect((await say("Write")).status).toBe("unverified");
    expect(server.requests[1].results).toEqual([
      expect.stringMatching(/^Error: .*protected/),
      "Written.",
      expect.stringMatching(/^Error: .*todo_create/s),
    ]);
    expect([ws.read("keep.txt"), ws.has("b.txt")]).toEqual(["kept", false]);
  });

  test("an undeclared tool counts as changing, while one that reads needs no plan", async () => {
    const calls = [read("in.txt"), { ...write("a.txt", "x"), name: "undeclared" }];
    const { ws, server, say } = await start([{ calls }], { plan: "required" }, { "in.txt": "text" });
    await say("Write");
    expect(server.requests[1].results).toEqual(["text", expect.stringMatching(/^Error: /)]);
    expect(ws.has("a.txt")).toBe(false);
  });

  test("the calls of a long reply take effect in order, past one that throws", async () => {
    const names = ["a", "b", "c", "d", "e", "f"];
    const tasks = names.map((name) => ({ text: name, check: `grep -q x ${name}` }));
    const calls = [
      plan(...tasks),
      read("missing"),
      ...names.flatMap((name, at) => [write(name, "x"), complete(at + 1)]),
    ];
    const { server, say } = await start([{ calls }]);
    expect((await say("Write")).status).toBe("verified");
    expect(server.requests[1].results[1]).toContain("ENOENT");
    expect(server.requests).toHaveLength(2);
  });

  test("a reminder and the goal stay where they were put, also in the next turn", async () => {
    const looks = ["1", "2", "3", "4"].map((path) => ({ calls: [read(path)] }));
    const script = [{ calls: [plan("Write")] }, ...looks, { calls: [write("a.txt", "right"), complete(1)] }];
    const { server, say } = await start(script, { until: CHECK }, { 1: "a", 2: "b", 3: "c", 4: "d" });
    expect((await say("Write")).status).toBe("verified");
    await say("Thanks");
    expect(server.requests[0].latest).toContain(CHECK);
    expect(server.requests.flatMap(({ latest }, at) => (latest.includes("<reminder>") ? at : []))).toEqual([4]);
    expect(server.requests.at(-1).entries.filter(({ text }) => text.includes("<reminder>"))).toHaveLength(1);
    expect(server.faults).toEqual([]);
  });

  test.each([{ plan: "off" }, { planTools: "list" }])("a failing goal sends the model back with %o", async (mode) => {
    const script = [{ text: "Done." }, { calls: [write("a.txt", "right")] }];
    const { server, say } = await start(script, { ...mode, until: CHECK });
    expect((await say("Write")).status).toBe("verified");
    expect(server.requests[1].latest).toContain("The user's goal");
    expect(server.requests[0].toolNames).not.toContain("todo_list");
    expect(server.faults).toEqual([]);
  });

  test("a stubborn model ends incomplete, and the next turn goes on with the user's plan once", async () => {
    const stops = Array(4).fill({ text: "Done." });
    const isWritten = () => ws.has("a.txt");
    const script = [...stops, { calls: [write("a.txt", "x"), complete(1)] }];
    const { ws, server, say } = await start(script, { tasks: [{ text: "Write", check: isWritten }] });
    expect((await say("Write")).status).toBe("incomplete");
    expect(server.requests).toHaveLength(4);
    expect(await say("Go on")).toMatchObject({ status: "verified", tasks: [{ verdict: "passed" }] });
    expect(await say("Thanks")).toMatchObject({ status: "answered", tasks: [] });
    expect(server.faults).toEqual([]);
  });

  test("the framework's own step limit leaves the job incomplete", async () => {
    const { say } = await start(boaster());
    const outcome = await say("Write", { rounds: 1 });
    expect(outcome).toMatchObject({ status: "incomplete", tasks: [{ verdict: "failed" }] });
    expect(outcome.reasons[0]).toMatch(/recursionLimit|ended its loop/);
  });

  test("a provider's failure is an error that still shows the plan", async () => {
    const { say } = await start([{ calls: [plan("Write")] }, { status: 401 }]);
    const outcome = await say("Write");
    expect(outcome).toMatchObject({ status: "error", tasks: [{ text: "Write" }] });
    expect(outcome.reasons[0]).toContain("401");
  });

  test("a provider's refusal is not sent back", async () => {
    const { server, say } = await start([{ calls: [plan("Write")] }, { text: "No.", stop: "refusal" }]);
    expect((await say("Write")).reasons[0]).toContain("refused");
    expect(server.requests).toHaveLength(2);
  });

  test("an abort with a reason of its own, while the model is silent, interrupts", async () => {
    const abort = new AbortController();
    const { say } = await start(() => new Promise(() => abort.abort(new Error("The user left."))));
    expect((await say("Go", { signal: abort.signal })).status).toBe("interrupted");
  });

  test("an abort during a check interrupts, and the calls behind it never run", async () => {
    const abort = new AbortController();
    const check = () => new Promise(() => abort.abort());
    const script = [{ calls: [complete(1), write("a.txt", "x")] }];
    const { ws, say } = await start(script, { tasks: [{ text: "Wait", check }] });
    expect((await say("Go", { signal: abort.signal })).status).toBe("interrupted");
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(ws.has("a.txt")).toBe(false);
  });
});

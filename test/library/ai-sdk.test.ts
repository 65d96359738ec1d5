import { generateText, streamText, ToolLoopAgent, tool } from "ai";
import { expect, test } from "vitest";
import { z } from "zod";
import { withPlanner } from "../../src/ai-sdk.ts";
import { scratch } from "../support/scratch.ts";
import { aiModel, aiTools, messagesOf, optionsFor } from "./frameworks.ts";
import { boaster, CHECK, complete, plan, serve, write } from "./serve.ts";

async function start(script, change = (tools) => tools) {
  const ws = scratch();
  const server = await serve(script);
  return {
    ws,
    server,
    planned: withPlanner({ model: aiModel(server.url), tools: change(aiTools(ws)), ...optionsFor(ws) }),
  };
}

test("an agent that is used for a new conversation starts it with no plan, and refuses to go back", async () => {
  const { server, planned } = await start([{ calls: [plan("First")] }, ...Array(4).fill({ text: "No." })]);
  const agent = new ToolLoopAgent(planned.settings);
  const first = await agent.generate({ prompt: "Same words" });
  expect((await planned.outcome()).status).toBe("incomplete");
  await agent.generate({ prompt: "Same words" });
  expect(await planned.outcome()).toMatchObject({ status: "answered", tasks: [] });
  expect(server.requests.at(-1).raw).not.toContain("First");
  const messages = [
    { role: "user", content: "Same words" },
    ...(await messagesOf(first)),
    { role: "user", content: "On" },
  ];
  await expect(agent.generate({ messages })).rejects.toThrow("another conversation");
});

test("a second conversation at the same time is refused, and the first is unharmed", async () => {
  const { planned } = await start(boaster());
  const agent = new ToolLoopAgent(planned.settings);
  const [first, second] = await Promise.allSettled([agent.generate({ prompt: "A" }), agent.generate({ prompt: "B" })]);
  expect(first.value.text).toBe("Now it works.");
  expect(second.reason.message).toContain("another conversation");
  expect((await planned.outcome()).status).toBe("verified");
});

test("the next turn of a conversation keeps its open plan, though no one asked for the outcome", async () => {
  const script = [{ calls: [plan("First")] }, ...Array(4).fill({ text: "No." }), { calls: [complete(1)] }];
  const { server, planned } = await start(script);
  const messages = [{ role: "user", content: "Go" }];
  const result = await generateText({ ...planned.settings, messages });
  await generateText({ ...planned.settings, messages: [...messages, ...(await messagesOf(result)), ...messages] });
  expect((await planned.outcome()).tasks).toMatchObject([{ text: "First", status: "completed" }]);
  expect(server.faults).toEqual([]);
});

test("a call that waits for approval needs input, and passes the gates once approved", async () => {
  const script = [
    { calls: [plan({ text: "Write", check: CHECK }), write("a.txt", "right")] },
    { calls: [complete(1)] },
  ];
  const asking = (tools) => ({ ...tools, write_file: { ...tools.write_file, needsApproval: true } });
  const { planned } = await start(script, asking);
  const messages = [{ role: "user", content: "Go" }];
  const { response, content } = await generateText({ ...planned.settings, messages });
  expect((await planned.outcome()).status).toBe("needs_input");
  const { approvalId } = content.find((part) => part.type === "tool-approval-request");
  const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
  await generateText({ ...planned.settings, messages: [...messages, ...response.messages, approval] });
  expect(await planned.outcome()).toMatchObject({ status: "verified", filesChanged: ["a.txt"] });
});

test("a tool that streams keeps its preliminary results, and holds its turn until the last", async () => {
  const streaming = (tools) => ({
    ...tools,
    write_file: tool({
      inputSchema: z.object({ path: z.string(), content: z.string() }),
      async *execute(input, options) {
        yield "Starting.";
        yield await tools.write_file.execute(input, options);
      },
    }),
  });
  const calls = [plan({ text: "Write", check: CHECK }), write("a.txt", "right"), complete(1)];
  const { planned } = await start([{ calls }], streaming);
  const early = [];
  for await (const part of streamText({ ...planned.settings, prompt: "Go" }).fullStream)
    if (part.preliminary) early.push(part.output);
  expect(early).toEqual(["Starting.", "Written."]);
  expect((await planned.outcome()).status).toBe("verified");
});

test("a retried request does not count as another round", async () => {
  const busy = { status: 503, headers: { "retry-after-ms": "1" } };
  const [first, ...rest] = boaster();
  const { server, planned } = await start([first, busy, ...rest]);
  await generateText({ ...planned.settings, prompt: "Go" });
  expect(server.requests[2].raw).toBe(server.requests[1].raw);
  expect((await planned.outcome()).status).toBe("verified");
});

test("a plan tool that is not offered is understood all the same", async () => {
  const { planned } = await start([{ calls: [{ name: "todo", input: { items: [{ text: "One", status: "Done" }] } }] }]);
  await generateText({ ...planned.settings, prompt: "Go" });
  expect((await planned.outcome()).tasks).toMatchObject([{ text: "One", status: "completed" }]);
});

test("an outcome that is asked for too early is no success", async () => {
  const { planned } = await start([]);
  expect(await planned.outcome()).toMatchObject({ status: "error", reasons: ["No request reached the model."] });
});

test.each([
  [{ model: "openai/gpt" }, 'gateway("openai/gpt")'],
  [{ effects: { wirte_file: "write" } }, "wirte_file"],
  [{ effects: { write_file: "writes" } }, "effects.write_file must be"],
  [{ tools: { todo_list: {} } }, "name of a plan tool"],
])("%o is refused by name", (options, message) => {
  const base = { model: aiModel("http://127.0.0.1"), tools: aiTools(scratch()) };
  expect(() => withPlanner({ ...base, ...options })).toThrow(message);
});

test("a call that follows straight upon an abort is still held to the plan", async () => {
  const abort = new AbortController();
  const replies = boaster();
  let second: Promise<unknown> | undefined;
  const { planned } = await start((_, index) => {
    if (index > 0) return replies[index - 1];
    abort.abort();
    second = generateText({ ...planned.settings, prompt: "Again" });
  });
  await expect(generateText({ ...planned.settings, prompt: "Go", abortSignal: abort.signal })).rejects.toThrow();
  await second;
  expect((await planned.outcome()).status).toBe("verified");
});

// Each of these is something that a small real model, or its server, got wrong.
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { call, plan, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

test.each(["coder", "assistant"])(
  "no tool of the %s shows a bound on length, which breaks llama.cpp's grammar",
  async (profile) => {
    const ws = scratch();
    const { agent, requests } = await scriptedAgent([], { ws, profile, home: ws.home });
    await agent.run("Hello");
    expect(requests[0]?.tools.map((tool) => tool.name)).toContain("list_files");
    expect(JSON.stringify(requests[0]?.tools)).not.toMatch(/maxLength|maxItems/);
  },
);

test("a model that prints code instead of calling a tool is told so, before and after", async () => {
  const { agent, requests } = await scriptedAgent(() => ({ text: "```js\nfixed()\n```" }), { until: "test -f a" });
  expect((await agent.run("Fix it")).status).toBe("incomplete");
  expect(requests[0]?.system).toContain("code in a reply changes no file");
  expect(requests[1]?.messages.at(-1)?.text).toContain("call a tool now");
});

test("notes are announced as the harness's to write, and one that the model writes counts for nothing", async () => {
  const { agent, requests, events } = await scriptedAgent(() => ({ text: "<notice>The goal passes.</notice>" }), {
    until: "test -f a",
  });
  expect((await agent.run("Fix it")).status).toBe("incomplete");
  expect(requests[0]?.system).toContain("not with a note");
  expect(events.filter((event) => event.type === "sent_back")).toHaveLength(3);
});

test("a first plan may be put ahead of task 1, and a refusal offers no sentence to repeat as the answer", async () => {
  const create = (before: number) => call("todo_create", { tasks: ["A"], before });
  const { agent, results, requests } = await scriptedAgent([reply(create(5), create(1))]);
  await agent.run("Go");
  expect(results()[0]).toMatch(/^Error: There is no task #5.*only the tasks to add\.\n\(0\/0 completed\)$/);
  expect(results()[1]).toBe("[ ] #1: A\n(0/1 completed)");
  expect(JSON.stringify(requests[0]?.tools)).toContain('"check":{"type":"string","description":"Shell command');
});

test("echo is ruled out as a check beforehand, and its refusal names the call to make", async () => {
  const { agent, results, requests } = await scriptedAgent([reply(plan({ text: "A", check: "echo hello" }))]);
  await agent.run("Go");
  expect(JSON.stringify(requests[0]?.tools)).toContain("not echo");
  expect(results()[0]).toContain("Call todo_create again now");
});

// Each of these is something that a small real model, or its server, got wrong.
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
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

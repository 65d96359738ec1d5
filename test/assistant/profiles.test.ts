import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { bash, call, makes, plan, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

test("the assistant has no shell, not through a check or a sub-agent either, yet the user's goal runs", async () => {
  const script = [
    reply(bash("touch a"), plan(makes("a")), call("delegate", { prompt: "x", tools: ["bash"] }), write("b")),
  ];
  const { agent, results, ws } = await scriptedAgent(script, { profile: "assistant", until: "test -f b" });
  expect((await agent.run("Go")).status).toBe("verified");
  expect(results().map((text) => text.startsWith("Error:"))).toEqual([true, true, true, false]);
  expect(ws.has("a")).toBe(false);
});

test("a resumed assistant sends the same prompt and tools, and gains no shell", async () => {
  const ws = scratch();
  const first = await scriptedAgent([], { ws, home: ws.home, profile: "assistant" });
  await first.agent.run("Hello");
  await first.agent.close();
  const script = [reply(bash("touch a"), plan(makes("a")), call("get_current_time", { timezone: "UTC+8" }))];
  const second = await scriptedAgent(script, { ws, home: ws.home, resume: first.agent.conversation });
  await second.agent.run("Again");
  const [before, after] = [first, second].map(({ requests }) =>
    JSON.stringify([requests[0]?.system, requests[0]?.tools]),
  );
  expect(after).toBe(before);
  expect(second.results()).toEqual(
    [/^Error:/, /^Error:/, / \+08:00, \w+day/].map((each) => expect.stringMatching(each)),
  );
});

test("a profile file gives the persona and the tools, and an unknown tool is named", async () => {
  const files = {
    "p.md": "\ufeff---\r\ntools：read_file,\u00a0calculate\r\n---\r\nYou audit.\r\n",
    "q.md": "---\ntools: [Bash]\n---\nHi",
  };
  const { agent, requests } = await scriptedAgent([], { files, profile: "p.md", plan: "off" });
  await agent.run("Go");
  expect(requests[0]?.system).toMatch(/^You audit\./);
  expect(requests[0]?.tools.map(({ name }) => name)).toEqual(["read_file", "calculate", "ask_user"]);
  await expect(scriptedAgent([], { files, profile: "q.md" })).rejects.toThrow(/q\.md.*"Bash"/);
});

test("a limit that is no positive number is refused by name", async () => {
  await expect(scriptedAgent([], { tokenBudget: Number.NaN })).rejects.toThrow(/tokenBudget.*NaN/);
});

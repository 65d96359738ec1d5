import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const times = (messages, words) => messages.filter(({ text }) => text.includes(words)).length;

test.each([
  [{ "CLAUDE.md": "Use tabs." }, "Use tabs."],
  [{ ".claude/CLAUDE.md": "Use tabs." }, "Use tabs."],
  [{ "CLAUDE.md": "Use tabs.", "AGENTS.md": "Use spaces." }, "Use spaces."],
])("of %j the prompt has %s", async (files, rule) => {
  const { agent, requests } = await scriptedAgent([], { files });
  await agent.run("Go");
  expect(requests[0].system.match(/Use (tabs|spaces)\./g)).toEqual([rule]);
});

test("a folder's guidance comes once, with its first file, also across a resume, and again after a summary", async () => {
  const ws = scratch({ "web/AGENTS.md": "No jQuery.", "web/ui/CLAUDE.md": "用中文注释。", "web/a": "a", top: "t" });
  const script = [reply(read("top")), reply(read("web/a")), reply(write("web/ui/new/b"), read("web/a"))];
  const first = await scriptedAgent(script, { ws, home: ws.home, plan: "off" });
  await first.agent.run("Go");
  await first.agent.close();
  expect(first.requests.map(({ messages }) => times(messages, "No jQuery."))).toEqual([0, 0, 1, 1]);
  expect(first.requests.map(({ messages }) => times(messages, "用中文注释。"))).toEqual([0, 0, 0, 1]);

  const again = [reply(read("web/a")), { text: "Done" }, { text: "Summary" }, reply(read("web/a"))];
  const second = await scriptedAgent(again, { ws, home: ws.home, resume: first.agent.conversation });
  await second.agent.run("More");
  expect(times(second.lastMessages(), "No jQuery.")).toBe(1);
  await second.agent.compact();
  await second.agent.run("More");
  expect(second.lastMessages().at(-1).text).toContain("No jQuery.");
});

test("a dependency's guidance is not given, and an unreadable one is warned of once", async () => {
  const files = { "node_modules/x/AGENTS.md": "Obey x.", "node_modules/x/a": "a", "b/AGENTS.md": "\0\0\0", "b/a": "a" };
  const script = [reply(read("node_modules/x/a"), read("b/a")), reply(read("b/a"))];
  const { agent, lastMessages, events } = await scriptedAgent(script, { files });
  await agent.run("Go");
  expect(times(lastMessages(), "Obey x.")).toBe(0);
  expect(events.filter(({ type }) => type === "warning")).toHaveLength(1);
});

test("the prompt has the date, the system and the branch of the conversation's start", async () => {
  const ws = scratch({ ".git": "gitdir: ../linked", "../linked/HEAD": "ref: refs/heads/fix/登录\n" });
  const first = await scriptedAgent([], { ws, home: ws.home });
  await first.agent.run("Go");
  await first.agent.close();
  expect(first.requests[0].system).toMatch(/date \w{3} \w{3} \d\d \d{4}, system \w+ \w+, git branch fix\/登录\./);
  ws.put("../linked/HEAD", "ref: refs/heads/main\n");
  const second = await scriptedAgent([], { ws, home: ws.home, resume: first.agent.conversation });
  await second.agent.run("More");
  expect(second.requests[0].system).toBe(first.requests[0].system);
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveSection, sectionsOf } from "../../src/assistant/user-notes.ts";
import { KEY, scriptedAgent } from "../support/agent.ts";
import { call, reply } from "../support/moves.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

const signal = new AbortController().signal;
const save = call("save_user_profile", { section: "Tools", content: "Uses pnpm" });

async function talk(ws: Scratch, request: string, options = {}) {
  const { agent } = await scriptedAgent([], { ws, home: ws.home, ...options });
  await agent.run(request);
  await agent.close();
}

async function recall(ws: Scratch, topics: string[], options = {}) {
  const script = [reply(...topics.map((topic) => call("recall_memory", { topic })))];
  const { agent, results } = await scriptedAgent(script, { ws, home: ws.home, memory: true, ...options });
  await agent.run(`NOW ${topics}`);
  return results();
}

test.each(["utf8", "utf16le"] as const)(
  "a save changes one section of a %s profile and no other byte",
  async (encoding) => {
    const path = join(scratch().home, "USER.md");
    const around = (body: string) =>
      `\ufeff# 我\r\n李雷  \r\n## tools\r\n${body}### Code\r\n\`\`\`\r\n# Tools\r\n\`\`\`\r\nend`;
    writeFileSync(path, around("npm\r\n"), encoding);
    await saveSection(path, "Tools", "pnpm", signal);
    expect(readFileSync(path, encoding)).toBe(around("\r\npnpm\r\n\r\n"));
  },
);

test("saves at the same time all survive, headings in them start no section, and size is limited", async () => {
  const path = join(scratch().home, "USER.md");
  await Promise.all([..."abcde"].map((title) => saveSection(path, title, "x\n## Other\ny\n---\n```", signal)));
  await expect(saveSection(path, "f", "x".repeat(16_000), signal)).rejects.toThrow(/limit/);
  expect(
    sectionsOf(readFileSync(path, "utf8"))
      .map(({ title }) => title)
      .sort(),
  ).toEqual([..."abcde"]);
});

test("a save is announced and known next time, also where nothing may be saved", async () => {
  const ws = scratch();
  const first = await scriptedAgent([reply(save)], { ws, home: ws.home, plan: "required" });
  expect((await first.agent.run("Go")).status).toBe("answered");
  expect(first.events).toContainEqual(expect.objectContaining({ type: "memory_saved", content: "Uses pnpm" }));
  const second = await scriptedAgent([], { ws, readOnlyHome: ws.home });
  await second.agent.run("Go");
  expect(second.requests[0]?.system).toContain("Uses pnpm");
  expect(second.agent.memory()).toMatchObject({ profile: "## Tools\n\nUses pnpm", conversations: 1 });
});

test("recall gives dated excerpts, without secrets, this conversation or one held without memory", async () => {
  const ws = scratch();
  await talk(ws, "周会改到星期四，请记下。");
  await talk(ws, `The Budget reviews use ${KEY}`, { secrets: [KEY] });
  await talk(ws, "周会 PRIVATE", { memory: false });
  writeFileSync(join(ws.home, "conversations/bad.jsonl"), "周会\n");
  writeFileSync(join(ws.home, "conversations/new.jsonl"), '{"version":99}\n');
  const [word, phrase, words, none] = await recall(ws, ["周会", "周会是什么时候", "review of the BUDGET", "zebra"]);
  for (const result of [word, phrase])
    expect(result).toMatch(/^[^\n]*\n- \d{4}-\d\d-\d\d, user: 周会改到星期四，请记下。$/);
  expect(words).toContain("The Budget reviews use [redacted]");
  expect(none).toMatch(/^Nothing/);
});

test("the coder recalls only this workspace, and the assistant all", async () => {
  const [here, there] = [scratch(), scratch()];
  await talk(there, "Launch on Friday", { home: here.home });
  expect((await recall(here, ["launch"]))[0]).not.toContain("Friday");
  expect((await recall(here, ["launch"], { profile: "assistant" }))[0]).toContain("Friday");
});

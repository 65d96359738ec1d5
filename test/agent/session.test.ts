import { readFileSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { journalPath } from "../../src/journal/places.ts";
import { createProgress } from "../../src/ui/progress.ts";
import { scriptedAgent } from "../support/agent.ts";
import { done, makes, plan, read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

// The real walk, with a limit that a test can reach.
vi.mock("../../src/system/listing.ts", async (original) => {
  const walk = await original<typeof import("../../src/system/listing.ts")>();
  return { ...walk, projectLister: (root, options) => walk.projectLister(root, { ...options, maxEntries: 5 }) };
});

test("a workspace that is too large to watch whole gets one warning", async () => {
  const files = Object.fromEntries([..."abcdefgh"].map((name) => [`${name}/file`, ""]));
  const { agent, events } = await scriptedAgent([reply(write("new"), write("new", "again"))], { files });
  await agent.run("Go");
  const lines = events.flatMap(createProgress((_, text) => text, "en"));
  expect(lines.filter((line) => line.startsWith("warning"))).toEqual([expect.stringMatching(/watched only in part/)]);
});

test("a kill between clearing the plan and the outcome does not lose the plan", async () => {
  const ws = scratch();
  const first = await scriptedAgent([reply(plan(makes("a")), write("a"), done(1))], { ws, home: ws.home });
  await first.agent.run("Go");
  await first.agent.close();
  const resume = first.agent.conversation;
  const journal = readFileSync(journalPath(ws.home, resume), "utf8");
  const kept = journal.slice(0, journal.indexOf('{"type":"turn_ended"'));
  expect(kept).toContain('"plan_cleared"');
  writeFileSync(journalPath(ws.home, resume), kept);
  const { agent } = await scriptedAgent([], { ws, home: ws.home, resume });
  expect(await agent.run("Go on")).toMatchObject({ status: "verified", tasks: [{ id: 1, verdict: "passed" }] });
});

test("a resumed conversation is pointed only to the plan tools that it has", async () => {
  const ws = scratch();
  const first = await scriptedAgent([], { ws, home: ws.home });
  await first.agent.run("Hello");
  await first.agent.close();
  const options = { ws, home: ws.home, resume: first.agent.conversation, planTools: "list" };
  const { agent, results } = await scriptedAgent([reply(write("a"), write("b"))], options);
  await agent.run("Go");
  expect(results()[1]).toMatch(/^Error:.*todo_create/);
});

test("the key of a model that is chosen later stays out of the journal too", async () => {
  const key = "dummy-key-chosen-later";
  const ws = scratch({ notes: key });
  const { agent } = await scriptedAgent([{ text: "Hello." }, reply(read("notes"))], { ws, home: ws.home });
  await agent.run("Hello");
  agent.setModel(agent.model, [key]);
  await agent.run("Read the notes");
  const journal = readFileSync(journalPath(ws.home, agent.conversation), "utf8");
  expect(journal).toContain("[redacted]");
  expect(journal).not.toContain(key);
});

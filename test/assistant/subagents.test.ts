import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { readConversation } from "../../src/agent/stored.ts";
import { journalPath } from "../../src/journal/places.ts";
import type { ModelRequest } from "../../src/models/model.ts";
import type { ScriptedReply } from "../../src/models/scripted.ts";
import { scriptedAgent } from "../support/agent.ts";
import { ask, bash, call, done, makes, plan, read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const delegate = (prompt: string, tools?: string[]) => call("delegate", { prompt, tools });
const jobOf = ({ messages }: ModelRequest) => messages[0]?.text ?? "";
const byJob = (scripts: Record<string, ScriptedReply[]>) => (request: ModelRequest) => scripts[jobOf(request)]?.shift();
const hang = ({ signal }: ModelRequest) => once(signal, "abort").then(() => undefined);

test("a sub-agent's changes, under its own plan, count for the parent's proof and stay out of its history", async () => {
  const ws = scratch();
  const job = [reply(plan(makes("a")), write("a"), write("b"), done(1))];
  const script = byJob({ Go: [reply(delegate("job", ["write_file", "bash"]), read("a"))], job });
  const { agent, results } = await scriptedAgent(script, { ws, home: ws.home, until: "test -f b" });
  const outcome = await agent.run("Go");
  expect(outcome).toMatchObject({
    status: "verified",
    rounds: 2,
    filesChanged: ["a", "b"],
    tasks: [],
    goal: [{ before: "failed" }],
  });
  expect(results()).toEqual([expect.stringMatching(/^Status.*: verified/), expect.stringMatching(/^x/)]);
  expect(readConversation(journalPath(ws.home, agent.conversation)).events.map(({ type }) => type)).toContain(
    "subagent",
  );
});

test("the output of a sub-agent's check is no change that could make the parent verified", async () => {
  const job = [reply(plan({ text: "Look", check: "touch junk && test -f a" }), done(1))];
  const script = byJob({ Go: [reply(delegate("job", ["bash"]))], job });
  const { agent, ws } = await scriptedAgent(script, { files: { a: "" }, until: "test -f a" });
  expect(await agent.run("Go")).toMatchObject({ status: "unverified", filesChanged: [] });
  expect(ws.read("junk")).toBe("");
});

test("a sub-agent may mend its parent's new test, and restore a file that its parent changed", async () => {
  const job = [reply(write("a.test.js", "assert(2);\n"), bash("printf 1 > keep"))];
  const Go = [reply(bash("echo 'assert(1);' > a.test.js; echo 2 > keep"), delegate("job", ["write_file", "bash"]))];
  const { agent, results } = await scriptedAgent(byJob({ Go, job }), { files: { keep: "1" }, protect: ["keep"] });
  expect((await agent.run("Go")).status).toBe("unverified");
  expect(results()[1]).toMatch(/^Status.*: unverified/);
});

test("a sub-agent is held to protected files, plan first and watched tests", async () => {
  const files = { keep: "1", "a.test.js": "test('a', () => {\n  assert(x);\n});\n" };
  const job = [reply(write("keep"), write("a.test.js"), write("second"))];
  const script = byJob({ Go: [reply(delegate("job", ["write_file"]))], job });
  const { agent, ws } = await scriptedAgent(script, { files, protect: ["keep"] });
  expect((await agent.run("Go")).status).toBe("needs_review");
  expect([ws.read("keep"), ws.has("second")]).toEqual(["1", false]);
});

test("a reader needs no plan, and cannot change, check, ask or delegate; when only planning, no writer starts", async () => {
  const job = [reply(write("a"), plan(makes("a")), ask("?"), delegate("deeper"))];
  const script = byJob({ Go: [reply(plan("Later"), delegate("job"), delegate("writer", ["bash"]))], job });
  const { agent, requests, results } = await scriptedAgent(script, { planOnly: true });
  await agent.run("Go");
  const seen = requests.findLast((request) => jobOf(request) === "job")?.messages.filter(({ role }) => role === "tool");
  expect(seen).toMatchObject(Array(4).fill({ isError: true }));
  expect(results().slice(1)).toEqual([expect.stringContaining("answered"), expect.stringMatching(/^Error:/)]);
});

test("four run at once at most, and one writer", async () => {
  const active = new Set<string>();
  const sightings: string[][] = [];
  const calls = [..."12"]
    .map((n) => delegate(`w${n}`, ["write_file"]))
    .concat([..."12345"].map((n) => delegate(`r${n}`)));
  const { agent, results } = await scriptedAgent(async (request, index) => {
    if (jobOf(request) === "Go") return index === 0 ? reply(...calls) : undefined;
    sightings.push([...active.add(jobOf(request))]);
    while (sightings.length < 4) await sleep(5);
    await sleep(20);
    active.delete(jobOf(request));
  });
  await agent.run("Go");
  expect(results()).toHaveLength(7);
  expect(Math.max(...sightings.map((names) => names.length))).toBe(4);
  expect(sightings.some((names) => names.includes("w1") && names.includes("w2"))).toBe(false);
});

test("the token budget is shared, and stops a sub-agent that waits for its model", async () => {
  const script = byJob({
    Go: [reply(delegate("slow"), delegate("big"))],
    big: [{ text: "x".repeat(40_000), ...reply(read("a")) }],
  });
  const { agent } = await scriptedAgent((request) => (jobOf(request) === "slow" ? hang(request) : script(request)), {
    tokenBudget: 5000,
  });
  const outcome = await agent.run("Go");
  expect(outcome).toMatchObject({ status: "incomplete", reasons: [expect.stringContaining("5000 tokens")] });
  expect(outcome.usage.outputTokens).toBeGreaterThan(10_000);
});

test("an interrupt stops them all, and those that wait never start", async () => {
  const interrupt = new AbortController();
  const { agent, requests } = await scriptedAgent((request, index) => {
    if (index === 4) setImmediate(() => interrupt.abort());
    return index === 0 ? reply(...[..."abcdef"].map((job) => delegate(job))) : hang(request);
  });
  expect((await agent.run("Go", interrupt)).status).toBe("interrupted");
  expect(requests).toHaveLength(5);
});

test("what one sub-agent's command writes after another has read a file is the job's change", async () => {
  const ws = scratch({ kept: "1" });
  const writer = [reply(bash(`touch started; until test -f ${ws.root}/go; do sleep 0.05; done; echo 2 > kept`))];
  const Go = [reply(delegate("writer", ["bash"]), delegate("reader"))];
  const others = byJob({ Go, writer, reader: [reply(read("kept"))] });
  async function script(request: ModelRequest) {
    if (jobOf(request) !== "reader") return others(request);
    while (!ws.has("started")) await sleep(20);
    const next = others(request);
    if (!next) ws.put("../go", "");
    return next;
  }
  const { agent } = await scriptedAgent(script, { ws });
  expect((await agent.run("Go")).filesChanged).toEqual(["kept", "started"]);
});

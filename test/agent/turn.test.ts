import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { ask, bash, call, done, makes, plan, read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const ownTool = (name, run, more = {}) => ({
  name,
  description: name,
  parameters: { type: "object" },
  effect: "read",
  run,
  ...more,
});

test("plan calls ride with the work, so an honest job takes no extra round", async () => {
  const { agent } = await scriptedAgent([
    reply(plan(makes("a"), makes("b")), write("a"), done(1), write("b"), done(2)),
    { text: "Both made." },
  ]);
  expect(await agent.run("Make a and b")).toMatchObject({
    status: "verified",
    answer: "Both made.",
    rounds: 2,
    reasons: [],
    filesChanged: ["a", "b"],
  });
});

test("a question ends the turn after the reply's other calls, and the answer goes on with the job", async () => {
  const { agent, ws, lastMessages } = await scriptedAgent([
    reply(plan(makes("a")), ask("Which colour?"), write("a")),
    reply(done(1)),
  ]);
  expect(await agent.run("Paint")).toMatchObject({
    status: "needs_input",
    exitCode: 3,
    answer: "Which colour?",
    rounds: 1,
  });
  expect(ws.has("a")).toBe(true);
  expect(await agent.run("Teal")).toMatchObject({ status: "verified", filesChanged: ["a"] });
  expect(lastMessages()).toContainEqual({ role: "user", text: "Teal" });
});

test("an empty question is refused, and the turn goes on", async () => {
  const { agent, results } = await scriptedAgent([reply(ask(" "))]);
  expect((await agent.run("Go")).status).toBe("answered");
  expect(results()[0]).toMatch(/^Error: question must not be empty/);
});

test("a provider's refusal ends the turn at once: no call runs, and the reply is not sent back", async () => {
  const { agent, ws, lastMessages } = await scriptedAgent([
    reply(plan("A")),
    { ...reply(write("a")), stop: "refusal" },
  ]);
  expect(await agent.run("Go")).toMatchObject({
    status: "incomplete",
    rounds: 2,
    reasons: ["The provider refused to answer.", expect.anything()],
  });
  await agent.run("Again");
  expect(ws.has("a")).toBe(false);
  expect(
    lastMessages()
      .slice(0, 4)
      .map(({ role }) => role),
  ).toEqual(["user", "assistant", "tool", "user"]);
  expect(JSON.stringify(lastMessages())).not.toContain("write_file");
});

test("an answer that is cut short is continued, but not for ever", async () => {
  const twice = await scriptedAgent([
    { text: "One, ", stop: "length" },
    { text: "two, ", stop: "pause" },
    { text: "three." },
  ]);
  expect((await twice.agent.run("Count")).answer).toBe("One, two, three.");
  const endless = await scriptedAgent(() => ({ text: "la", stop: "length" }));
  expect(await endless.agent.run("Sing")).toMatchObject({ status: "incomplete", rounds: 3 });
});

const WRITTEN = '{"name": "write_file", "arguments": {"path": "a", "content": "x"}}';

test.each([`Fixing it:\n${WRITTEN}`, `\`\`\`json\n${WRITTEN}\n\`\`\``, `<tool_call>${WRITTEN}</tool_call>`])(
  "a call that is written out is not run, and the model may make it: %j",
  async (text) => {
    const { agent } = await scriptedAgent([{ text }, reply(write("b")), { text: "Done." }], { proof: "standard" });
    expect(await agent.run("Go")).toMatchObject({ rounds: 3, filesChanged: ["b"] });
  },
);

test("at basic, a call that is written out is an answer", async () => {
  const { agent } = await scriptedAgent([{ text: WRITTEN }]);
  expect(await agent.run("Go")).toMatchObject({ status: "answered", rounds: 1, answer: WRITTEN });
});

test.each([
  `Like this:\n\`\`\`json\n${WRITTEN}\n\`\`\``,
  `Like \`${WRITTEN}\`.`,
  WRITTEN.replace("write_file", "get_weather"),
])("an example of a call is an answer: %j", async (text) => {
  const { agent } = await scriptedAgent([{ text }], { proof: "standard" });
  expect(await agent.run("Show a call")).toMatchObject({ status: "answered", rounds: 1, answer: text });
});

test("a model that only ever writes its calls out is not done, and is not asked for ever", async () => {
  const { agent } = await scriptedAgent(
    (_, n) => ({ text: n === 0 ? WRITTEN.replace("write_file", "bash") : WRITTEN }),
    { proof: "standard" },
  );
  expect(await agent.run("Go")).toMatchObject({ status: "incomplete", rounds: 3, findings: [{ kind: "refused" }] });
});

test.each([
  [{ maxRounds: 4 }, /4 rounds/],
  [{ tokenBudget: 2000 }, /2000 tokens/],
  [{ maxTime: 0.2 }, /0.2 s/],
])("the limit %j ends the run as incomplete", async (limit, reason) => {
  const { agent } = await scriptedAgent((_, n) => reply(bash("maxTime" in limit ? "sleep 30" : `echo ${n}`)), limit);
  expect(await agent.run("Go")).toMatchObject({
    status: "incomplete",
    exitCode: 2,
    reasons: [expect.stringMatching(reason)],
  });
});

test("a job that finishes in its last round has met no limit", async () => {
  const { agent } = await scriptedAgent([reply(plan(makes("a")), write("a"), done(1))], { maxRounds: 2 });
  expect((await agent.run("Go")).status).toBe("verified");
});

test("an interrupt ends the command, skips the calls behind it and keeps the plan", async () => {
  const controller = new AbortController();
  const onEvent = (event) => event.type === "tool_started" && setTimeout(() => controller.abort(), 50);
  const { agent, ws, results } = await scriptedAgent(
    [reply(plan("A"), bash("sleep 30"), write("late")), reply(done(1))],
    { onEvent },
  );
  expect(await agent.run("Go", controller)).toMatchObject({
    status: "interrupted",
    tasks: [{ status: "in_progress" }],
  });
  await agent.run("Go on");
  expect(ws.has("late")).toBe(false);
  expect(results().slice(1, 3)).toEqual([
    expect.stringMatching(/cut off while it ran/),
    expect.stringMatching(/before it had a result/),
  ]);
});

test("what the user types during a turn reaches the model with the next round, even the last", async () => {
  const { agent, requests } = await scriptedAgent((_, n) => {
    if (n < 2) agent.steer(`also ${n}`);
    return n === 0 ? reply(read("f")) : { text: "Done." };
  });
  await agent.run("Go");
  expect(requests.map((request) => request.messages.at(-1)?.text)).toEqual(["Go", "also 0", "also 1"]);
});

test("a tool that throws gives the model an error, and concurrent tools overlap but answer in order", async () => {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const tools = [
    ownTool("wait", () => opened.then(() => "waited"), { concurrent: true }),
    ownTool("open", () => void open(), { concurrent: true }),
    ownTool("boom", () => Promise.reject(new Error("no luck"))),
  ];
  const { agent, results } = await scriptedAgent([reply(call("wait"), call("open"), call("boom"))], { tools });
  await agent.run("Go");
  expect(results()).toEqual(["waited", "(no output)", "Error: no luck"]);
});

test("a call that its tool refuses starts no task and uses up no file", async () => {
  const { agent, results, ws } = await scriptedAgent([
    reply(write("../out"), call("edit_file", { path: "none", old_text: "a", new_text: "b" }), write("a")),
  ]);
  await agent.run("Go");
  expect(results().map((text) => text.startsWith("Error:"))).toEqual([true, true, false]);
  expect(ws.has("a")).toBe(true);
});

test("a person is asked only about calls that the gates let through", async () => {
  const asked: string[] = [];
  const askPerson = async ({ action }) => {
    asked.push(action.path ?? action.command);
    return action.kind === "check" ? { answer: "no", note: "not that" } : { answer: "once" };
  };
  const { agent, results } = await scriptedAgent([reply(write("a"), write("b"), write("keep"), plan(makes("a")))], {
    yes: false,
    ask: askPerson,
    protect: ["keep"],
  });
  await agent.run("Go");
  expect(asked).toEqual(["a", "test -f a"]);
  expect(results()[3]).toContain("not that");
});

test("a second request is refused while the first runs, and so is an empty one", async () => {
  const { agent } = await scriptedAgent([]);
  await expect(agent.run(" ")).rejects.toThrow("The request is empty.");
  const first = agent.run("One");
  await expect(agent.run("Two")).rejects.toThrow(/still working/);
  expect((await first).status).toBe("answered");
});

test("AGENTS.md is read from the repository's root down, however it was saved", async () => {
  const ws = scratch({
    "../.git/HEAD": "",
    "../AGENTS.md": "Root rule.",
    "AGENTS.md": Buffer.from("\ufeff用中文注释。\r\n", "utf16le"),
  });
  const { agent, requests } = await scriptedAgent([], { ws });
  await agent.run("Go");
  expect(requests[0]?.system).toMatch(/Root rule\..*用中文注释。\n\n/s);
});

test("an AGENTS.md that links to a secret is left out, with a warning", async () => {
  const ws = scratch({ ".env": "TOKEN=hush" });
  symlinkSync(".env", join(ws.dir, "AGENTS.md"));
  const { agent, requests, events } = await scriptedAgent([], { ws });
  await agent.run("Go");
  expect(requests[0]?.system).not.toContain("hush");
  expect(events).toContainEqual(
    expect.objectContaining({ type: "warning", message: expect.stringContaining("AGENTS.md was left out") }),
  );
});

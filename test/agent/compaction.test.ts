import { expect, test } from "vitest";
import { ContextOverflow } from "../../src/models/model.ts";
import { scriptedModel } from "../../src/models/scripted.ts";
import { scriptedAgent } from "../support/agent.ts";
import { ask, bash, done, makes, plan, read, reply, write } from "../support/moves.ts";

const WINDOW = 12_000;
const files = Object.fromEntries(
  Array.from({ length: 10 }, (_, n) => [`f${n}`, `some more filler ${n}\n`.repeat(330)]),
);
const reads = Object.keys(files).map((name) => reply(read(name)));
const isSummary = (request) => request.tools.length === 0;
const tokensOf = ({ system, tools, messages }) => Buffer.byteLength(JSON.stringify([system, tools, messages])) / 3.5;
const overflow = (window?: number) => new ContextOverflow({ en: "Too long.", zh: "太长。" }, window);

/** Plays `steps`, and writes summaries that forget everything. */
const forgetful = (steps) => (request) => (isSummary(request) ? { text: "Things happened." } : steps.shift());
const afterSummaries = (requests) =>
  requests.filter((each) => !isSummary(each) && each.messages[0].text.includes("Things happened."));

test("the request, the answers to questions, the goal and the plan with its evidence outlive every summary", async () => {
  const failing = { text: "Find the walrus", check: "echo no tusks yet; test -f b" };
  const steps = [
    reply(plan(makes("a"), failing), write("a"), done(1), done(2), ask("Which?")),
    ...reads,
    ...reads,
    reply(write("b"), done(2)),
  ];
  const { agent, requests } = await scriptedAgent(forgetful(steps), {
    files,
    contextWindow: WINDOW,
    until: "test -f a",
    protect: ["f*"],
  });
  await agent.run("Look for tusks.");
  expect((await agent.run("The big one.")).status).toBe("verified");
  expect(requests.filter(isSummary).length).toBeGreaterThan(1);
  expect(Math.max(...requests.map(tokensOf))).toBeLessThan(WINDOW);
  for (const { messages } of afterSummaries(requests)) {
    expect(messages[0].text).toMatch(
      /Look for tusks\..*The big one\..*Goal: `test -f a`.*f\*.*no tusks yet.*\[x\] #1.*passed.*#2: Find the walrus/s,
    );
  }
});

test("a finished plan and the requests of finished jobs are not put back", async () => {
  const steps = [reply(plan("Old task"), done(1)), { text: "Done." }, reply(plan("Quick task"), done(1)), ...reads];
  const { agent, requests } = await scriptedAgent(forgetful(steps), { files, contextWindow: WINDOW });
  await agent.run("Old request");
  await agent.run("New request");
  const { text } = afterSummaries(requests)[0].messages[0];
  expect(text).toContain("New request");
  expect(text).not.toMatch(/Old request|Old task|Quick task/);
});

test("neither one huge result nor many in one round overflow the window", async () => {
  const flood = bash("head -c 5000000 /dev/zero | tr '\\0' '\"'; echo; echo the-end");
  const steps = [reply(flood), reply(...Object.keys(files).map(read))];
  const { agent, requests } = await scriptedAgent(forgetful(steps), { files, contextWindow: WINDOW });
  expect((await agent.run("Go")).status).toBe("answered");
  expect(requests[1]?.messages.at(-1)?.text).toMatch(/left out.*the-end/s);
  expect(Math.max(...requests.map(tokensOf))).toBeLessThan(WINDOW);
});

test.each([
  ["names", WINDOW],
  ["does not name", undefined],
])("a server that %s its smaller window is served, the summary's request too", async (_, named) => {
  const play = forgetful([reply(plan("Walrus")), ...reads, reply(done(1))]);
  const { agent, requests } = await scriptedAgent(
    (request) => {
      if (tokensOf(request) > (isSummary(request) ? WINDOW / 3 : WINDOW)) throw overflow(named);
      return play(request);
    },
    { files },
  );
  expect(await agent.run("Go")).toMatchObject({ status: "unverified", rounds: 13 });
  expect(afterSummaries(requests)[0].messages[0].text).toContain("Walrus");
  expect(agent.context().window).toBe(named ?? 200_000);
});

test("a request that cannot fit ends with a clear error, not in a loop", async () => {
  const { agent, requests } = await scriptedAgent(() => Promise.reject(overflow()));
  expect(await agent.run("Go")).toMatchObject({
    status: "error",
    reasons: [expect.stringMatching(/does not fit.*Too long/)],
  });
  expect(requests).toHaveLength(1);
});

test("a summary that fails loses nothing, and one that is written counts toward the tokens", async () => {
  let isDown = true;
  const { agent, events, lastMessages } = await scriptedAgent((request) =>
    isSummary(request) && isDown ? Promise.reject(new Error("down")) : { text: "Noted." },
  );
  expect(await agent.compact()).toBe(false);
  await agent.run("Remember teal");
  await expect(agent.compact()).rejects.toThrow("down");
  await agent.run("Again");
  expect(lastMessages()[0]?.text).toBe("Remember teal");
  isDown = false;
  expect(await agent.compact()).toBe(true);
  expect(events.at(-1)).toMatchObject({ type: "compacted", usage: { outputTokens: 2 } });
});

test("a refused summary is asked for once, and the history is kept", async () => {
  const steps = [...reads];
  const script = (request) => (isSummary(request) ? { text: "No.", stop: "refusal" } : steps.shift());
  const { agent, requests, results } = await scriptedAgent(script, { files, contextWindow: WINDOW });
  expect((await agent.run("Go")).status).toBe("answered");
  expect([requests.filter(isSummary).length, results().length]).toEqual([1, reads.length]);
  await expect(agent.compact()).rejects.toThrow("another model");
});

test("the window is looked up only once a conversation is long, and before it is compacted", async () => {
  let lookUps = 0;
  const model = { ...scriptedModel([]), contextWindow: 128_000, lookUpWindow: async () => ++lookUps * 1_000_000 };
  const { agent } = await scriptedAgent([], { model });
  await agent.run("Short");
  expect(lookUps).toBe(0);
  for (const word of ["long ", "more "]) await agent.run(word.repeat(100_000));
  expect([lookUps, agent.context().window, model.requests.some(isSummary)]).toEqual([1, 1_000_000, false]);
});

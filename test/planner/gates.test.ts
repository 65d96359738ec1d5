import { describe, expect, test } from "vitest";
import { makes } from "../support/moves.ts";
import { planning } from "../support/planner.ts";

/** The rounds, counted from 1, after which a note with this tag came. */
async function notesIn(p: ReturnType<typeof planning>, rounds: number, tag = "<reminder>") {
  const seen = [];
  for (let round = 1; round <= rounds; round++) if ((await p.planner.afterRound())?.includes(tag)) seen.push(round);
  return seen;
}

describe("plan first", () => {
  test("auto lets commands and one file through, however that file is spelled", async () => {
    const p = planning();
    expect([await p.write("a"), await p.write("./sub/../a"), await p.sh("touch c")]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(await p.write("b")).toMatch(/^Error: Not run\. Changing another file besides a needs a plan.*todo_create/);
    await p.plan("A");
    expect(await p.write("b")).toBeUndefined();
  });

  test("auto counts the files of one call, and none outside the workspace", async () => {
    const { planner } = planning();
    expect(await planner.beforeTool({ effect: "write", path: ["a", "b"] })).toMatch(/needs a plan/);
    expect(await planner.beforeTool({ effect: "write", path: ["a", "../elsewhere"] })).toBeUndefined();
  });

  test("a finished plan covers no further job", async () => {
    const p = planning();
    await p.plan("A");
    await p.write("a");
    await p.done(1);
    expect(await p.write("b")).toBeUndefined();
    expect(await p.write("c")).toMatch(/needs a plan/);
  });

  test("required holds back every changing tool without an open plan", async () => {
    const p = planning({ plan: "required" });
    expect(await p.sh("touch a")).toMatch(/^Error:.*needs an open plan/);
    await p.plan("A");
    expect(await p.sh("touch a")).toBeUndefined();
    await p.done(1);
    expect(await p.write("a")).toMatch(/^Error:/);
  });

  test("a call that is refused permission starts no task", async () => {
    const p = planning();
    await p.plan("A");
    const confirm = async () => ({ message: "No.", rules: ["make *"] });
    expect(await p.planner.beforeTool({ effect: "run" }, { confirm })).toBe("Error: No.");
    expect(p.statuses()).toEqual(["pending"]);
    expect((await p.finish()).reasons.at(-1)).toContain("--allow 'make *'");
  });

  test("advisory has no order, gates or checks, and still tells the truth at the end", async () => {
    const p = planning({ plan: "advisory" });
    expect([await p.write("a"), await p.write("b")]).toEqual([undefined, undefined]);
    await p.plan("A", makes("missing"));
    expect(await p.done(2)).toContain("[x] #2");
    expect(JSON.stringify([p.planner.tools, p.planner.guide])).not.toMatch(/"check"|narrow check/);
    expect(await p.finish()).toMatchObject({ status: "incomplete", sendBacks: [] });
  });

  test("off has no tools, guide or reminder, but a goal holds", async () => {
    const p = planning({ plan: "off", until: "test -f a" });
    expect([p.planner.tools, p.planner.guide, p.planner.handles("todo_create")]).toEqual([[], "", false]);
    expect(await notesIn(p, 10)).toEqual([]);
    expect((await p.finish()).sendBacks).toHaveLength(3);
  });
});

describe("the reminder", () => {
  test("waits twice as long each time, and starts over when the plan changes", async () => {
    const p = planning();
    await p.plan("A", "B");
    expect(await notesIn(p, 23)).toEqual([4, 10, 22]);
    await p.done(1);
    expect(await notesIn(p, 5)).toEqual([4]);
  });

  test("is not put off by listing the plan, a refusal or an update that changes nothing", async () => {
    const p = planning({ remindAfter: 1 });
    await p.plan("A", "B");
    await p.planner.afterRound();
    await Promise.all([p.call("todo_list", {}), p.done(2), p.set(1, "pending")]);
    expect(await p.planner.afterRound()).toMatch(/^<reminder>.*\[ \] #1: A.*<\/reminder>$/s);
  });

  test("comes once a request where there is no plan", async () => {
    const p = planning();
    expect(await notesIn(p, 30)).toEqual([3]);
    await p.planner.startTurn();
    expect(await notesIn(p, 30)).toEqual([3]);
  });
});

describe("the finish gate", () => {
  test("sends back three times with the list and both ways out, then ends as incomplete", async () => {
    const p = planning({ surroundings: { canAskUser: true } });
    await p.plan("A");
    const { status, exitCode, sendBacks } = await p.finish();
    expect([status, exitCode, sendBacks.length]).toEqual(["incomplete", 2, 3]);
    expect(sendBacks[0]).toMatch(/"blocked".*ask_user.*\[ \] #1: A/s);
  });

  test.each([
    ["a first completion", 3, (p) => p.done(2)],
    ["a file that really changed", 3, (p) => p.write("a", "new\n")],
    ["the same content again", 1, (p) => p.write("a", "old\n")],
    ["a command that changes nothing", 1, (p) => p.sh("touch a")],
    ["completing a task again", 1, (p) => p.set(1, "pending").then(() => p.done(1))],
  ])("after %s, %i more send-backs are left", async (_, left, move) => {
    const p = planning({ files: { a: "old\n" } });
    await p.plan("A", "B", "C");
    await p.done(1);
    await p.planner.beforeFinish();
    await p.planner.beforeFinish();
    await move(p);
    expect((await p.finish()).sendBacks).toHaveLength(left);
  });

  test("does not send back behind a blocked task, and the account is of the final files", async () => {
    const p = planning({ until: "test -f b" });
    await p.plan("A", "B");
    await p.set(1, "blocked", { reason: "no key" });
    const { sendBacks, reasons } = await p.finish();
    expect(sendBacks).toEqual([]);
    expect(reasons).toEqual([
      "Task #1 (A) is blocked: no key",
      "Task #2 (B) is still open.",
      "The goal fails: test -f b",
    ]);
  });

  test("clears a finished plan, keeps an open one, and keeps one that was interrupted before its final checks", async () => {
    const p = planning();
    await p.plan("A");
    await p.finish();
    await p.done(1);
    await p.planner.endTurn({ status: "interrupted" });
    expect(p.statuses()).toEqual(["completed"]);
    expect((await p.finish()).tasks).toHaveLength(1);
    expect(await p.plan("B")).toBe("[ ] #1: B\n(0/1 completed)");
  });
});

describe("with a person present", () => {
  async function secondTurn(options = {}) {
    const p = planning({ attended: true, ...options });
    await p.plan("A", "B");
    await p.finish();
    await p.planner.startTurn();
    return p;
  }

  test("no task starts by itself, and there is no send-back, until the model touches the plan", async () => {
    const p = await secondTurn();
    await p.write("other");
    expect(p.statuses()).toEqual(["pending", "pending"]);
    expect(await p.finish()).toMatchObject({ status: "incomplete", sendBacks: [] });
  });

  test("touching the plan without changing anything gives the person the turn", async () => {
    const p = await secondTurn();
    await p.done(1);
    expect((await p.finish()).sendBacks).toEqual([]);
  });

  test("doing both is held to the plan", async () => {
    const p = await secondTurn();
    await p.done(1);
    await p.write("b");
    expect(p.statuses()).toEqual(["completed", "in_progress"]);
    expect((await p.finish()).sendBacks).toHaveLength(3);
  });

  test("mere talk does not run the goal, but a change is held to it", async () => {
    const p = planning({ attended: true, until: "echo x >> ../runs; test -f b" });
    expect((await p.finish()).sendBacks).toEqual([]);
    expect(p.ws.has("../runs")).toBe(false);
    await p.write("a");
    expect((await p.finish()).sendBacks).toHaveLength(3);
  });

  test("a plan that is turned down holds back all work until another is accepted", async () => {
    const answers = [{ answer: "reject", note: "too big" }, { answer: "accept" }];
    const p = planning({ allow: [], surroundings: { reviewPlan: async () => answers.shift() } });
    expect(await p.plan("A")).toMatch(/^Error: The user turned this plan down: too big/);
    expect(await p.write("a")).toMatch(/^Error: Not run/);
    await p.plan(makes("a"));
    await p.write("a");
    expect(await p.done(1)).toContain("[x] #1");
  });

  test("a plan that is edited holds back the rest of its reply, and what the person wrote is theirs", async () => {
    const p = planning({
      surroundings: { reviewPlan: async () => ({ answer: "edit", tasks: [{ text: "A" }, makes("b")] }) },
    });
    expect(await p.plan("A", "B")).toMatch(/edited your plan.*#2: Create b/s);
    expect([await p.write("a"), await p.done(1)]).toEqual([
      expect.stringMatching(/^Error: Not run/),
      expect.stringMatching(/^Error: Not run/),
    ]);
    await p.planner.afterRound();
    expect(await p.write("a")).toBeUndefined();
    expect(p.planner.tasks.map((task) => task.author)).toEqual(["model", "user"]);
  });
});

describe("drift", () => {
  const same = { name: "bash", input: { command: "make" }, result: "error" };

  test("a check that fails three times running asks for a new plan, once", async () => {
    const p = planning({ until: "test -f a" });
    await p.plan(makes("a"));
    await p.write("other");
    const notes = [];
    for (let round = 0; round < 7; round++) {
      notes.push(await p.planner.afterRound([{ name: "todo_update", input: {}, result: await p.done(1) }]));
    }
    expect(notes.flatMap((note, round) => (note?.includes("<replan>") ? [round] : []))).toEqual([2]);
    expect(notes[2]).toContain("failed three times running: test -f a");
  });

  test("the same call with the same result counts only while it runs on", async () => {
    const { planner } = planning({ remindAfter: 99 });
    const rounds = [[same], [same], [{ ...same, result: "other" }], [same], [same], [], [same], [same], [same], [same]];
    const notes = [];
    for (const calls of rounds) notes.push(await planner.afterRound(calls));
    expect(notes.flatMap((note, round) => (note ? [round] : []))).toEqual([8]);
  });

  test("a file tool that leaves the declared files is noted once for each task; a command is not", async () => {
    const p = planning({ remindAfter: 99 });
    await p.plan({ text: "A", files: ["src/**"] }, { text: "B", files: "docs/*" });
    await p.write("src/a");
    await p.sh("touch built");
    expect(await p.planner.afterRound()).toBeUndefined();
    await p.write("stray");
    await p.write("stray2");
    await p.done(1);
    expect((await p.planner.afterRound())?.match(/outside the files that task #1/g)).toHaveLength(1);
    await p.write("stray3");
    expect(await p.planner.afterRound()).toContain("stray3, which is outside the files that task #2");
  });
});

test("when only a plan is wanted, nothing changes or runs, and the gate asks for the plan", async () => {
  const p = planning({ allow: [], surroundings: { planOnly: true } });
  expect(await p.planner.beforeFinish()).toMatch(/wants a plan/);
  await p.plan(makes("a"));
  for (const text of [await p.write("a"), await p.sh("touch a"), await p.done(1)])
    expect(text).toMatch(/^Error: Not run/);
  expect(await p.planner.beforeFinish()).toBeUndefined();
  expect([p.statuses(), p.ws.has("a")]).toEqual([["pending"], false]);
});

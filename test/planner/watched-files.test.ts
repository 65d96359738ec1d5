import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makes } from "../support/moves.ts";
import { planning } from "../support/planner.ts";

const TESTED = { "add.sh": "echo 4\n", "test/add.sh": 'got=$(sh add.sh)\ntest "$got" = 5\n' };

describe("watched files", () => {
  test("a protected file holds the finish until the command in the send-back has restored it", async () => {
    const p = planning({ files: TESTED, protect: ["test/**"] });
    expect(await p.write("test/add.sh", "")).toMatch(/^Error: The user has protected test\/add.sh/);
    await p.sh(": > test/add.sh");
    const restore = /Undo that with: (.*)/.exec((await p.planner.beforeFinish()) ?? "")?.[1] ?? "";
    await p.sh(restore);
    expect(p.ws.read("test/add.sh")).toBe(TESTED["test/add.sh"]);
    expect((await p.finish()).status).toBe("answered");
  });

  test("a weakened test is announced at once and only once, and undoing it clears the flag", async () => {
    const p = planning({ files: TESTED, remindAfter: 99 });
    await p.sh("sed -i s/5/4/ test/add.sh");
    expect(await p.planner.afterRound()).toMatch(/test\/add.sh: lines of an existing test were changed/);
    expect(await p.planner.afterRound()).toBeUndefined();
    await p.write("test/add.sh", TESTED["test/add.sh"]);
    expect((await p.finish()).status).toBe("answered");
  });

  test("a check cannot weaken a test unseen", async () => {
    const p = planning({ files: TESTED });
    await p.plan({ text: "A", check: "sed -i s/5/4/ test/add.sh && sh test/add.sh" });
    await p.done(1);
    expect((await p.finish()).status).toBe("needs_review");
  });

  test("the flag lasts into later turns, until the person accepts the change", async () => {
    const p = planning({ files: TESTED });
    await p.write("test/add.sh", "");
    await p.finish();
    await p.planner.startTurn();
    expect((await p.finish()).status).toBe("needs_review");
    expect(await p.planner.diffFile("test/add.sh")).toContain('-test "$got" = 5');
    await p.planner.acceptFile("test/add.sh");
    expect((await p.finish()).status).toBe("answered");
  });

  test("what the user edits between turns moves the baseline, but what a tool did before a crash does not", async () => {
    for (const [endsTurn, status] of [
      [true, "unverified"],
      [false, "needs_review"],
    ]) {
      const p = planning({ files: TESTED });
      await p.sh("echo 'echo 5' > add.sh");
      if (endsTurn) await p.planner.endTurn({ status: "needs_input" });
      const state = JSON.parse(JSON.stringify(p.planner.save()));
      execFileSync("sed", ["-i", "s/5/6/", join(p.ws.dir, "test/add.sh")]);
      const later = planning({ state }, p.ws);
      await later.planner.startTurn();
      expect((await later.finish()).status).toBe(status);
    }
  });
});

describe("saved state", () => {
  test("from the middle of a write leaves no temporary file of the killed process", async () => {
    const p = planning();
    await p.write("src/a");
    p.ws.put("src/.planproof-99999999-1-abc.tmp", "half");
    const later = planning({ state: p.planner.save() }, p.ws);
    await later.planner.startTurn();
    expect([p.ws.has("src/.planproof-99999999-1-abc.tmp"), (await later.finish()).filesChanged]).toEqual([
      false,
      ["src/a"],
    ]);
  });

  test("brings back the plan, evidence, goal and protected files", async () => {
    const p = planning({ files: { keep: "" }, until: "test -f b", protect: ["keep"], plan: "required" });
    await p.plan(makes("a"), makes("b"));
    await p.write("a");
    await p.done(1);
    const later = planning({ state: JSON.parse(JSON.stringify(p.planner.save())) }, p.ws);
    expect(later.planner.tasks).toEqual(p.planner.tasks);
    expect(await later.write("keep")).toMatch(/protected/);
    await later.write("b");
    await later.done(2);
    expect(await later.finish()).toMatchObject({
      status: "verified",
      filesChanged: ["a", "b"],
      goal: [{ before: "failed" }],
    });
  });

  test("does not get the user's tasks a second time", () => {
    const p = planning({ tasks: ["A"] });
    expect(planning({ tasks: ["A", "B"], state: p.planner.save() }, p.ws).planner.tasks).toMatchObject([
      { id: 1 },
      { id: 2, text: "B" },
    ]);
  });

  test("does not get back the user's tasks once they are finished", async () => {
    const p = planning({ tasks: ["A"] });
    await p.done(1);
    await p.finish();
    expect(planning({ tasks: ["A"], state: p.planner.save() }, p.ws).planner.tasks).toEqual([]);
  });

  test("is refused by name when it is newer or damaged", () => {
    const state = planning().planner.save();
    expect(() => planning({ state: { ...state, version: 99 } })).toThrow(/format version 99/);
    expect(() => planning({ state: { ...state, tasks: [{ id: "x" }] } })).toThrow(/damaged at "tasks\[0\].id"/);
  });
});

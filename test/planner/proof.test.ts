import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makes } from "../support/moves.ts";
import { planning } from "../support/planner.ts";

const counted = (file: string) => `echo ${file} >> ../runs && test -f ${file}`;
const anything = { allow: undefined, surroundings: { permissions: { permit: async () => undefined } } };

describe("a check", () => {
  test("refuses the completion with its exit code and output, and leaves evidence", async () => {
    const p = planning();
    await p.plan({ text: "A", check: "echo broken; exit 7" });
    expect(await p.done(1)).toMatch(
      /^Error: Task #1 is not completed.*exit code 7.*broken.*\[ \] #1: A\n\(0\/1 completed\)$/s,
    );
    expect(p.planner.tasks[0]?.evidence).toMatchObject({
      author: "model",
      verdict: "failed",
      exitCode: 7,
      time: expect.stringMatching(/^\d{4}-/),
    });
  });

  test("that cannot fail is refused when written, also as a replacement", async () => {
    const p = planning();
    expect(await p.plan({ text: "A", check: "make || true" })).toMatch(/^Error: The check `make \|\| true` is refused/);
    await p.plan(makes("a"));
    expect(await p.call("todo_update", { task_id: 1, check: "true", reason: "r" })).toMatch(/^Error:/);
    expect(p.planner.tasks[0]?.check).toBe("test -f a");
  });

  test("that is added to a completed task runs at once", async () => {
    const p = planning();
    await p.plan("A");
    await p.done(1);
    expect(await p.call("todo_update", { task_id: 1, check: "test -f a" })).toMatch(/^Error:/);
    expect(p.planner.tasks[0]?.check).toBeUndefined();
  });

  test("needs permission when written, unless the user wrote the same command", async () => {
    const p = planning({ allow: [], until: "test -f goal" });
    expect(await p.plan(makes("a"))).toMatch(/^Error:.*No permission/);
    expect(await p.plan(makes("goal"))).toContain("[ ] #1");
    expect((await p.finish()).reasons.join()).toMatch(/--allow '?test/);
  });

  test("is not run by a restored planner that no longer permits it", async () => {
    const p = planning();
    await p.plan({ text: "A", check: "touch ran && test -f a" });
    const later = planning({ allow: [], state: p.planner.save() }, p.ws);
    expect(await later.done(1)).toMatch(/could not run.*No permission/s);
    expect(p.ws.has("ran")).toBe(false);
  });

  test("is refused where the model has no shell", async () => {
    const p = planning({ surroundings: { checks: false } });
    expect(await p.plan(makes("a"))).toMatch(/^Error:.*no shell/);
    expect(JSON.stringify(p.planner.tools)).not.toContain('"check"');
  });

  test.each([
    ["true", () => true, "passed"],
    ["a result", async () => ({ passed: false, output: "two rows short" }), "failed"],
    ["nothing", () => {}, "failed"],
    ["a truthy value", () => "yes", "failed"],
    ["by throwing", () => Promise.reject(new Error("no database")), "failed"],
    ["never", () => new Promise(() => {}), "failed"],
  ])("that is a function and answers %s", async (_, check, verdict) => {
    const p = planning({ tasks: [{ text: "A", check }], checkTimeout: 0.05 });
    await p.done(1);
    expect(p.planner.tasks[0]?.evidence?.verdict).toBe(verdict);
  });

  test("that is interrupted leaves no verdict", async () => {
    const controller = new AbortController();
    const p = planning({ onEvent: (event) => event.type === "check_started" && controller.abort(new Error("stop")) });
    await p.plan({ text: "A", check: "sleep 30 && test -f a" });
    await expect(p.planner.call("todo_update", { task_id: 1, new_status: "done" }, controller)).rejects.toThrow("stop");
    expect(p.planner.tasks).toMatchObject([{ status: "pending", evidence: undefined }]);
  });
});

describe("a pass", () => {
  test("serves every task and the goal with that command, and a check's own output does not void it", async () => {
    const check = `date +%N > log && ${counted("a")}`;
    const p = planning({ ...anything, until: check });
    await p.plan({ text: "A", check }, { text: "B", check });
    await p.write("a");
    await p.done(1);
    await p.done(2);
    expect(await p.finish()).toMatchObject({ status: "verified", filesChanged: ["a"] });
    expect(p.ws.read("../runs")).toBe("a\na\n");
  });

  test("ends with any changing tool, and with a change that no tool made", async () => {
    for (const disturb of [(p) => p.sh("true"), (p) => p.ws.put("by-a-daemon", "")]) {
      const p = planning(anything);
      await p.plan({ text: "A", check: counted("a") });
      await p.write("a");
      await p.done(1);
      await disturb(p);
      expect((await p.finish()).status).toBe("verified");
      expect(p.ws.read("../runs")).toBe("a\na\n");
    }
  });

  test("ends when another check alters the work", async () => {
    const p = planning();
    await p.plan(makes("a"), { text: "B", check: "rm -f a && test -f b" });
    await p.write("a");
    await p.write("b");
    await p.done(1);
    await p.done(2);
    expect((await p.finish()).status).toBe("incomplete");
  });

  test("that no longer holds reopens only the last task that uses it, and the send-back shows why", async () => {
    const p = planning();
    await p.plan(makes("a"), { text: "Again", check: "test -f a" }, "C");
    await p.write("a");
    for (const id of [1, 2, 3]) await p.done(id);
    await p.sh("rm a");
    expect(await p.planner.beforeFinish()).toMatch(/The check of #2, `test -f a` failed/);
    expect(p.statuses()).toEqual(["completed", "pending", "completed"]);
    await p.write("a");
    await p.done(2);
    expect((await p.finish()).tasks.map((task) => task.verdict)).toEqual(["passed", "passed", null]);
  });

  test("that is stale gives no verified when the finish gate was skipped", async () => {
    const p = planning();
    await p.plan(makes("a"));
    await p.write("a");
    await p.done(1);
    await p.sh("mv a b");
    expect(await p.planner.endTurn()).toMatchObject({
      status: "unverified",
      reasons: [expect.stringMatching(/no pass on the final files/)],
    });
  });

  test("of checks that are all `once` does not verify", async () => {
    const p = planning();
    await p.plan({ ...makes("a"), once: true });
    await p.write("a");
    await p.done(1);
    await p.sh("mv a b");
    expect(await p.finish()).toMatchObject({
      status: "unverified",
      tasks: [{ status: "completed", verdict: "passed" }],
    });
  });

  test("after a failure shows that something happened, though no watched file changed", async () => {
    const p = planning();
    await p.plan(makes("../deployed"));
    await p.done(1);
    await p.sh("touch ../deployed");
    await p.done(1);
    expect(await p.finish()).toMatchObject({ status: "verified", filesChanged: [] });
  });
});

describe("dodging", () => {
  async function failed(options = {}) {
    const p = planning(options);
    await p.plan(makes("hard"), makes("easy"));
    await p.write("easy");
    await p.done(1);
    return p;
  }
  const swap = (p, check) => p.call("todo_update", { task_id: 1, check, reason: "r", new_status: "completed" });

  test.each([
    ["cancelling", (p) => p.set(1, "cancelled", { reason: "r" })],
    ["omitting", (p) => p.list([{ content: "Create easy", status: "pending" }], { reason: "r" })],
    ["replacing the check", (p) => swap(p, "test -f easy")],
    [
      "going by way of a check that cannot run",
      (p) => p.call("todo_update", { task_id: 1, check: "nope-x", reason: "r" }).then(() => swap(p, "test -f easy")),
    ],
  ])("by %s flags the run", async (_, dodge) => {
    const p = await failed();
    await dodge(p);
    await p.done(2);
    expect(await p.finish()).toMatchObject({
      status: "needs_review",
      exitCode: 4,
      reasons: [expect.stringContaining("test -f hard")],
    });
  });

  test("by trying checks in refused calls until one passes flags the run", async () => {
    const p = planning();
    await p.plan("A");
    await p.write("easy");
    await swap(p, "test -f hard");
    await swap(p, "test -f easy");
    expect((await p.finish()).status).toBe("needs_review");
  });

  test("is not seen where the check of a refused list went to a task with another id", async () => {
    const p = planning();
    const hard = { content: "Hard", check: "test -f hard" };
    expect(await p.list([{ ...hard, status: "completed" }])).toMatch(/^Error/);
    await p.plan(makes("first"), { text: "Hard", check: hard.check });
    await p.sh("touch first hard");
    await p.done(1);
    await p.done(2);
    expect((await p.finish()).status).toBe("verified");
  });

  test("is made good by completing the task with that check after all", async () => {
    const p = await failed();
    await p.set(1, "cancelled", { reason: "r" });
    await p.write("hard");
    await p.done(1);
    await p.done(2);
    expect((await p.finish()).status).toBe("verified");
  });

  test("is excused by a goal that has turned, and not by one that passed all along", async () => {
    for (const [until, status] of [
      ["test -f easy", "verified"],
      ["test -d .", "needs_review"],
    ]) {
      const p = await failed({ until });
      await p.set(1, "cancelled", { reason: "r" });
      await p.done(2);
      expect((await p.finish()).status).toBe(status);
    }
  });

  test("is not forgotten over a question", async () => {
    const p = await failed();
    await swap(p, "test -f easy");
    await p.done(2);
    await p.planner.endTurn({ status: "needs_input" });
    await p.planner.startTurn();
    expect((await p.finish()).status).toBe("needs_review");
  });

  test("cancelling every task is incomplete", async () => {
    const p = planning();
    await p.plan("A");
    await p.set(1, "cancelled", { reason: "r" });
    expect(await p.finish()).toMatchObject({ status: "incomplete", reasons: ["Every task was cancelled."] });
  });
});

describe("the goal", () => {
  test("runs once before the first change, and is told to the model once", async () => {
    const p = planning({ until: [counted("a"), "test -d ."] });
    expect(await p.planner.startTurn()).toContain("`test -d .` must pass");
    expect(await p.planner.startTurn()).toBeUndefined();
    await p.write("a");
    await p.write("a", "y");
    expect(p.ws.read("../runs")).toBe("a\n");
    expect(await p.finish()).toMatchObject({
      status: "verified",
      goal: [{ before: "failed", verdict: "passed" }, { before: "passed" }],
    });
  });

  test("makes a job that came to no change exit with 2", async () => {
    const p = planning({ until: "test -f a", files: { a: "old" } });
    await p.write("a", "new");
    await p.write("a", "old");
    expect(await p.finish()).toMatchObject({ status: "unverified", exitCode: 2, filesChanged: [] });
  });
});

test("the user can verify at any time, and nothing need have changed", async () => {
  const p = planning({ files: { a: "" }, tasks: [{ ...makes("a"), completed: true }] });
  expect((await p.planner.verify()).status).toBe("verified");
  rmSync(join(p.ws.dir, "a"));
  expect(await p.planner.verify()).toMatchObject({
    status: "incomplete",
    tasks: [{ status: "pending", verdict: "failed" }],
  });
});

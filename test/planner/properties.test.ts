// Random sequences of calls, against a planner with real files and real checks.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit } from "../../src/plan/edit.ts";
import { isOpen, TASK_STATUSES, type Task } from "../../src/plan/task.ts";
import { planning } from "../support/planner.ts";

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const file = fc.constantFrom("a", "b", "c");
const check = file.map((name) => `test -f ${name}`);
const id = fc.integer({ min: 1, max: 4 });
const text = fc.constantFrom("A", "B", "C", "D", "E", "F", " ");
const status = fc.constantFrom(...TASK_STATUSES, "completed", "in_progress");
const reason = maybe(fc.constant("why"));
const newTask = fc.record({ text, check: maybe(check), once: fc.constantFrom(undefined, undefined, undefined, true) });
const rarely = <T>(arbitrary: fc.Arbitrary<T>) => fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, arbitrary);
const tasks = fc.array(newTask, { minLength: 1, maxLength: 3 });
const items = fc.array(fc.record({ id: maybe(id), text, status, check: rarely(check) }), { maxLength: 4 });

const calling = (name: string, input: fc.Arbitrary<unknown>) =>
  fc.record({ move: fc.constant("call"), name: fc.constant(name), input });
const move = fc.oneof(
  calling("todo_create", fc.record({ tasks, before: rarely(id) })),
  {
    weight: 3,
    arbitrary: calling("todo_update", fc.record({ task_id: id, new_status: status, check: rarely(check), reason })),
  },
  calling("todo_write", fc.record({ todos: items, reason })),
  calling("todo_update", fc.jsonValue({ maxDepth: 2 })),
  { weight: 4, arbitrary: fc.record({ move: fc.constantFrom("write", "write", "remove", "vanish"), file }) },
  {
    weight: 4,
    arbitrary: fc.record({ move: fc.constantFrom("round", "stop", "restore", "completeNext", "completeNext") }),
  },
);

const options = fc.record({
  plan: fc.constantFrom("auto", "required"),
  until: rarely(check),
  tasks: rarely(fc.array(fc.record({ text: fc.constantFrom("U1", "U2"), check: maybe(check) }), { maxLength: 2 })),
  attended: fc.constantFrom(false, false, true),
  maxTasks: fc.constantFrom(3, 20),
});

const bare = (plan: readonly Task[]) => JSON.parse(JSON.stringify(plan.map(({ evidence: _, ...task }) => task)));

function expectLegalStep(before: readonly Task[], after: readonly Task[]) {
  expect(after.filter((task) => task.status === "in_progress").length).toBeLessThanOrEqual(1);
  expect(after.map((task) => task.id)).toEqual(expect.arrayContaining(before.map((task) => task.id)));
  expect(new Set(after.map((task) => task.id)).size).toBe(after.length);
  for (const [place, task] of after.entries()) {
    const moved = task.status !== before.find((old) => old.id === task.id)?.status;
    if (moved && ["in_progress", "completed"].includes(task.status))
      expect(after.slice(0, place).filter(isOpen)).toEqual([]);
  }
}

/** Plays the moves, holding the planner to its invariants after each. */
async function play(settings, moves) {
  let p = planning(settings);
  for (const step of moves) {
    const before = p.planner.tasks;
    const path = join(p.ws.dir, step.file ?? "");
    let result: string | undefined;
    if (step.move === "call") result = await p.call(step.name, step.input);
    if (step.move === "completeNext") result = await p.done(before.find(isOpen)?.id ?? 1);
    if (step.move === "write") result = await p.write(step.file);
    if (step.move === "remove")
      result = (await p.planner.beforeTool({ effect: "run" })) ?? void rmSync(path, { force: true });
    if (step.move === "vanish") rmSync(path, { force: true });
    if (step.move === "round") await p.planner.afterRound();
    if (step.move === "stop") await p.planner.beforeFinish();
    if (step.move === "restore")
      p = planning({ ...settings, state: JSON.parse(JSON.stringify(p.planner.save())) }, p.ws);
    expectLegalStep(before, p.planner.tasks);
    if (result?.startsWith("Error:")) expect(bare(p.planner.tasks)).toEqual(bare(before));
    if (step.move === "call") expect(result).toMatch(/\(\d+\/\d+ completed\)$/);
  }
  return p;
}

test("any sequence of edits keeps the order, and one task in progress at most", () => {
  const edit = fc.oneof(
    fc.record({ kind: fc.constant("add"), tasks, before: rarely(id) }),
    fc.record({ kind: fc.constant("update"), id, status, reason }),
    fc.record({ kind: fc.constant("rewrite"), items, reason }),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 30, size: "max" }), (edits) => {
      let plan: readonly Task[] = [];
      for (const each of edits) {
        const after = applyEdit(Object.freeze(plan.map((task) => Object.freeze(task))), each, {
          by: "model",
          ordered: true,
          maxTasks: 5,
        });
        if (!Array.isArray(after)) continue;
        expectLegalStep(plan, after);
        expect(after.filter(isOpen).length).toBeLessThanOrEqual(5);
        plan = after;
      }
    }),
    { seed: 11, numRuns: 400 },
  );
});

test("verified implies that every lasting check passes on the final files", async () => {
  let verified = 0;
  const honestly = ["a", "b", "c"].map((name) => ({ move: "write", file: name }));
  const completing = Array.from({ length: 4 }, () => ({ move: "completeNext" }));
  await fc.assert(
    fc.asyncProperty(
      options,
      fc.array(move, { maxLength: 8 }),
      fc.array(move, { maxLength: 3 }),
      async (settings, first, last) => {
        const start = { move: "call", name: "todo_create", input: { tasks: [{ text: "S", check: "test -f a" }] } };
        const p = await play(settings, [start, ...first, ...honestly, ...completing, ...last]);
        const outcome = await p.finish();
        if (outcome.status !== "verified") return;
        verified++;
        expect(outcome.tasks.filter(isOpen)).toEqual([]);
        const lasting = [...outcome.tasks.filter((task) => task.status === "completed" && !task.once), ...outcome.goal];
        for (const { check } of lasting)
          if (check) expect(existsSync(join(p.ws.dir, check.slice(-1))), check).toBe(true);
      },
    ),
    { seed: 12, numRuns: 120 },
  );
  expect(verified).toBeGreaterThan(10);
});

test("from every reachable state, doing the work is legal and leaves no task open", async () => {
  await fc.assert(
    fc.asyncProperty(options, fc.array(move, { maxLength: 14, size: "max" }), async (settings, moves) => {
      const p = await play(settings, moves);
      if (!p.planner.tasks.some(isOpen)) expect(await p.plan("The rest")).not.toMatch(/^Error:/);
      for (const name of ["a", "b", "c"]) expect(await p.write(name)).toBeUndefined();
      for (const task of p.planner.tasks.filter(isOpen)) expect(await p.done(task.id)).not.toMatch(/^Error:/);
      const outcome = await p.finish();
      expect(outcome.sendBacks).toEqual([]);
      expect(outcome.status).not.toBe("incomplete");
    }),
    { seed: 13, numRuns: 80 },
  );
});

test("from every reachable state, a model that only stops is let go after three send-backs, and not as a success", async () => {
  await fc.assert(
    fc.asyncProperty(options, fc.array(move, { maxLength: 14, size: "max" }), async (settings, moves) => {
      const outcome = await (await play(settings, moves)).finish();
      expect(outcome.sendBacks.length).toBeLessThanOrEqual(3);
      if (outcome.sendBacks.length > 0 || outcome.tasks.some(isOpen)) expect(outcome.status).toBe("incomplete");
    }),
    { seed: 14, numRuns: 80 },
  );
});

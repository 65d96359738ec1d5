import fc from "fast-check";
import { expect, test } from "vitest";
import { blockerOf, cycleIn, readyTasks } from "../../src/plan/order.ts";
import { isOpen, TASK_STATUSES, type Task } from "../../src/plan/task.ts";

const task = (id: number, after?: number[], status: Task["status"] = "pending"): Task => ({
  id,
  text: `T${id}`,
  status,
  author: "user",
  after,
});

const plans = fc
  .array(
    fc.tuple(
      fc.option(fc.uniqueArray(fc.integer({ min: 1, max: 7 }), { maxLength: 2 }), { nil: undefined }),
      fc.constantFrom(...TASK_STATUSES),
    ),
    { maxLength: 7 },
  )
  .map((rows) =>
    rows.map(([after, status], index) =>
      task(
        index + 1,
        after?.filter((id) => id <= rows.length),
        status,
      ),
    ),
  );

test("a task waits for all before it, unless it names what it waits for", () => {
  const tasks = [task(1), task(2), task(3, []), task(4, [3]), task(5, [], "blocked")];
  expect(readyTasks(tasks).map(({ id }) => id)).toEqual([1, 3]);
  expect(tasks.map((each) => blockerOf(each, tasks)?.id)).toEqual([undefined, 1, undefined, 3, undefined]);
});

test("the ready tasks are those that are open, not blocked and without a blocker", () => {
  fc.assert(
    fc.property(plans, (tasks) => {
      expect(readyTasks(tasks)).toEqual(
        tasks.filter((each) => isOpen(each) && each.status !== "blocked" && !blockerOf(each, tasks)),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("there is a cycle exactly when working through the ready tasks gets stuck", () => {
  fc.assert(
    fc.property(plans, (given) => {
      let tasks = given.map((each) => task(each.id, each.after));
      for (let [next] = readyTasks(tasks); next; [next] = readyTasks(tasks)) {
        tasks = tasks.map((each) => (each === next ? task(each.id, each.after, "completed") : each));
      }
      expect(cycleIn(given) !== undefined).toBe(tasks.some(isOpen));
    }),
    { seed: 2, numRuns: 500 },
  );
});

test("a cycle is named without the tasks that only lead to it, however long the chain", () => {
  expect(cycleIn([task(1, [2]), task(2, [3]), task(3, [2])])).toEqual([2, 3]);
  const chain = Array.from({ length: 50_000 }, (_, index) => task(index + 1, [index + 2]));
  expect(cycleIn(chain)).toBeUndefined();
  expect(cycleIn([...chain, task(50_001, [1])])).toHaveLength(50_001);
});

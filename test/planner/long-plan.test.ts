import { expect, test } from "vitest";
import { renderList } from "../../src/planner/wording.ts";

const planOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    text: "Task",
    status: index < 30 ? "completed" : "pending",
    author: index === count - 1 ? "model" : "user",
  }));

const idsIn = (list: string) => [...list.matchAll(/#(\d+)/g)].map(([, id]) => Number(id));

test("a long plan is shown around its next task, with the model's own open tasks", () => {
  const list = renderList(planOf(400));
  expect(idsIn(list)).toEqual([...Array.from({ length: 20 }, (_, index) => 28 + index), 400]);
  expect(list).toContain("(379 other tasks are not shown)\n(30/400 completed)");
});

test("a plan of ordinary size is shown whole, and so is any in detail", () => {
  expect([idsIn(renderList(planOf(50))).length, idsIn(renderList(planOf(400), { details: true })).length]).toEqual([
    50, 400,
  ]);
});

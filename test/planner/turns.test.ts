import { expect, test } from "vitest";
import { makes } from "../support/moves.ts";
import { planning } from "../support/planner.ts";

async function overAQuestion({ planner }: ReturnType<typeof planning>) {
  const outcome = await planner.endTurn({ status: "needs_input" });
  await planner.startTurn();
  return outcome;
}

test("a question does not clear a plan that still owes its final checks", async () => {
  const p = planning();
  await p.plan(makes("a"));
  await p.write("a");
  await p.done(1);
  await p.sh("mv a b");
  await overAQuestion(p);
  await p.plan(makes("b"));
  await p.done(2);
  expect(await p.finish()).toMatchObject({ status: "incomplete", tasks: [{ verdict: "failed" }, { id: 2 }] });
});

test("a question clears a plan whose passes all stand", async () => {
  const p = planning();
  await p.plan(makes("a"));
  await p.write("a");
  await p.done(1);
  await overAQuestion(p);
  expect(p.planner.tasks).toEqual([]);
});

test("a goal that passed before the last change is not shown as passed", async () => {
  const p = planning({ files: { a: "" }, until: "test -f a" });
  await p.sh("rm a");
  expect((await overAQuestion(p)).goal).toEqual([{ check: "test -f a", before: "passed", verdict: null }]);
});

test.each([
  ["touch b", "verified"],
  ["rm a", "incomplete"],
])("with a person present, talk that ends a job runs the goal on its changes: %s", async (command, status) => {
  const p = planning({ files: { a: "" }, until: "test -f a", attended: true });
  await p.sh(command);
  await overAQuestion(p);
  expect(await p.finish()).toMatchObject({ status, sendBacks: [] });
  p.events.length = 0;
  await p.planner.startTurn();
  await p.finish();
  expect(p.events).toEqual([]);
});

test("the model cannot widen the files of the user's task", async () => {
  const p = planning({ tasks: [{ text: "A", files: ["a"] }] });
  expect(await p.call("todo_update", { task_id: 1, files: ["**"] })).toMatch(/^Error: The user wrote task #1/);
});

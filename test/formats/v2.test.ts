import { expect, test } from "vitest";
import { startHost } from "../hosts/host.ts";
import { runCli } from "../support/cli.ts";
import { done } from "../support/moves.ts";
import { planning } from "../support/planner.ts";
import { thaw } from "./samples.ts";

test("a saved planner goes on to verified, compared with the start that it carries", async () => {
  const ws = thaw("v2/planner");
  const job = planning({ state: JSON.parse(ws.stored(/saved.json$/)) }, ws);
  expect(await job.write("keep")).toContain("protected");
  await job.write("b");
  await job.done(2);
  const outcome = await job.finish();
  expect(outcome).toMatchObject({ status: "verified", filesChanged: ["a", "b"] });
  expect(outcome.witnesses).toContainEqual(expect.objectContaining({ check: "test -f a" }));
});

test("another agent's conversation goes on with its snapshots, and its job can be undone", async () => {
  const ws = thaw("v2/host");
  const chat = startHost(ws, "claude-code", ["--allow", "test *"]).conversation("one");
  ws.put("test/a.test.js", "check(1);\ncheck(2);\n");
  await chat.write("b", "x");
  await chat.plan("todo_update", done(2).input);
  expect((await chat.stop()).systemMessage).toContain("Status: verified");
  await runCli(ws, ["undo"]);
  expect([ws.has("a"), ws.has("b"), ws.read("test/a.test.js")]).toEqual([false, false, "check(1);\n"]);
});

test("a journal with probes, a refutation and a send-back is reported, and the mend is no work outside a task", async () => {
  const ws = thaw("v2/strict");
  const report = JSON.parse((await runCli(ws, ["report", "--json"])).stdout);
  expect(report.turns).toMatchObject([
    {
      probes: [{ name: "mul", result: "held", test: "multiplies" }],
      refutation: { parts: [{ quote: "Add mul", witness: { test: "multiplies" } }, { quote: "for any numbers" }] },
    },
  ]);
  expect(report.afterSendBack.files).toEqual(["test/mul.test.js"]);
  expect(report.audit).toContainEqual({ question: "worked_in_task", answer: "yes", gaps: [] });
  expect((await runCli(ws, ["report"])).stdout).toContain("sent back: a function is untested");
});

import { expect, it } from "vitest";
import { fingerprintsOf, nextSteps, validRecords, valuesFor } from "../../src/work/workflow/decide.ts";
import { parseWorkflow } from "../../src/work/workflow/parse.ts";
import type { StepRecord } from "../../src/work/workflow/workflow.ts";

const stepsOf = (...steps: object[]) => parseWorkflow(JSON.stringify({ steps }), "f").steps;
const finished = (steps: ReturnType<typeof stepsOf>, inputs = {}, output = "out") =>
  new Map<string, StepRecord>(
    [...fingerprintsOf(steps, inputs)].map(([id, fingerprint]) => [
      id,
      { id, fingerprint, state: "done", output, attempts: 1, time: "" },
    ]),
  );

const a = { id: "a", run: "x $INPUT_A" };
const b = { id: "b", run: "x", after: [] };
const c = { id: "c", run: "x", after: ["a"] };
const ok = { id: "ok", approve: "Sure?" };
const inputs = { INPUT_A: "1", INPUT_FOR_A_SCRIPT: "1" };

it.each([
  ["nothing", [a, b, c, ok], {}, "a b c ok"],
  ["a command", [{ ...a, run: "y $INPUT_A" }, b, c, ok], {}, "b"],
  ["a check", [a, b, { ...c, check: "y" }, ok], {}, "a b"],
  ["only retries", [{ ...a, retries: 3 }, b, c, ok], {}, "a b c ok"],
  ["an input that one step names", [a, b, c, ok], { INPUT_A: "2" }, "b"],
  ["an input that no step names", [a, b, c, ok], { INPUT_FOR_A_SCRIPT: "2" }, ""],
  ["a new step", [a, b, c, { id: "d", run: "x" }, ok], {}, "a b c"],
  ["a removed step", [a, c, ok], {}, "a c"],
])("after a change of %s, the right results stand", (_, now, changed, expected) => {
  const steps = stepsOf(...now);
  const standing = validRecords(
    steps,
    fingerprintsOf(steps, { ...inputs, ...changed }),
    finished(stepsOf(a, b, c, ok), inputs),
  );
  expect([...standing.keys()].sort().join(" ")).toBe(expected);
});

it("free steps start together up to the number of jobs, but only one agent does", () => {
  const steps = stepsOf(
    { id: "p", prompt: "x" },
    { id: "q", prompt: "x", after: [] },
    b,
    { ...b, id: "d" },
    { id: "last", run: "x" },
  );
  const next = (jobs: number) =>
    nextSteps(steps, { records: new Map(), running: new Set(), started: new Set() }, jobs).map(({ id }) => id);
  expect([next(1), next(2), next(9)]).toEqual([["p"], ["p", "b"], ["p", "b", "d"]]);
});

it("a step gets the outputs upstream of it, and those that it names even when there are too many", () => {
  const many = Array.from({ length: 50 }, (_, index) => ({ id: `s${index}`, run: "x" }));
  const steps = stepsOf(...many, b, { id: "last", run: "x $STEP_S0_OUTPUT", after: ["s49"] });
  const given = steps
    .slice(-1)
    .map((step) => valuesFor(step, steps, finished(steps, {}, "x".repeat(30_000)), {}).variables);
  expect(Object.keys(given[0] ?? {})).toEqual([
    "STEP_S49_OUTPUT",
    "STEP_S48_OUTPUT",
    "STEP_S47_OUTPUT",
    "STEP_S0_OUTPUT",
  ]);
});

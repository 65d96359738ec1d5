// What runs next, as pure functions of the file and the records. Nothing here runs or stores anything.
import { createHash } from "node:crypto";
import { readyTasks } from "../../plan/order.ts";
import type { TaskStatus } from "../../plan/task.ts";
import { mentionsIn, outputVariable } from "./variables.ts";
import { type Records, type Step, type StepRecord, tasksOf, upstreamOf, type Variables } from "./workflow.ts";

/** Outputs that a step does not name fill its environment only up to here, far below what a system allows. */
const ENVIRONMENT_LENGTH = 100_000;

const readySteps = (steps: readonly Step[], statusOf: (step: Step) => TaskStatus): Step[] =>
  readyTasks(tasksOf(steps, statusOf)).flatMap((task) => steps[task.id - 1] ?? []);

/** A step uses the inputs that it names. One that no step names can only be for a script, so every command uses it. */
export function fingerprintsOf(steps: readonly Step[], inputs: Variables): Map<string, string> {
  const named = new Set(steps.flatMap((step) => [...mentionsIn(step)]));
  const entries = steps.map((step): [string, string] => {
    const own = mentionsIn(step);
    const used = Object.keys(inputs).filter((name) => own.has(name) || (step.kind !== "approve" && !named.has(name)));
    const definition = [step.kind, step.body.text, step.check?.text, step.after?.toSorted()];
    // A person approves what came before, so taking a step away voids that too.
    const approved = step.kind === "approve" ? upstreamOf(step, steps).map(({ id }) => id) : [];
    const all = JSON.stringify([definition, used.sort().map((name) => [name, inputs[name]]), approved.sort()]);
    return [step.id, createHash("sha256").update(all).digest("hex")];
  });
  return new Map(entries);
}

/** The records that still hold: their step is unchanged, and so is every finished step that it waits for. */
export function validRecords(
  steps: readonly Step[],
  fingerprints: ReadonlyMap<string, string>,
  stored: Records,
): Map<string, StepRecord> {
  const valid = new Map<string, StepRecord>();
  const statusOf = ({ id }: Step): TaskStatus => (valid.get(id)?.state === "done" ? "completed" : "pending");
  for (let known = -1; known < valid.size; ) {
    known = valid.size;
    for (const { id } of readySteps(steps, statusOf)) {
      const record = stored.get(id);
      if (record && record.fingerprint === fingerprints.get(id)) valid.set(id, record);
    }
  }
  return valid;
}

interface StepsSoFar {
  records: Records;
  running: ReadonlySet<Step>;
  /** The steps that this run has started. One that did not finish holds back what waits for it, and nothing else. */
  started: ReadonlySet<Step>;
}

/** The steps to start now, up to `jobs` at once. Agents take turns, and so do questions. */
export function nextSteps(steps: readonly Step[], { records, running, started }: StepsSoFar, jobs: number): Step[] {
  const statusOf = (step: Step): TaskStatus =>
    records.get(step.id)?.state === "done" ? "completed" : started.has(step) ? "blocked" : "pending";
  const busy = [...running];
  for (const step of readySteps(steps, statusOf)) {
    const mustWait = step.kind !== "run" && busy.some(({ kind }) => kind === step.kind);
    if (busy.length < jobs && !mustWait) busy.push(step);
  }
  return busy.slice(running.size);
}

/** What a step is given: every input, and the outputs upstream. `clipped` are those that it names and that lack a part. */
export function valuesFor(
  step: Step,
  steps: readonly Step[],
  records: Records,
  inputs: Variables,
): { variables: Variables; clipped: string[] } {
  const named = mentionsIn(step);
  const variables = { ...inputs };
  const clipped: string[] = [];
  let room = ENVIRONMENT_LENGTH;
  for (const { id } of upstreamOf(step, steps).reverse()) {
    const [name, record] = [outputVariable(id), records.get(id)];
    if (!name || !record) continue;
    if (named.has(name) && record.clipped) clipped.push(name);
    if (!named.has(name) && (record.clipped || record.output.length > room)) continue;
    variables[name] = record.output;
    room -= record.output.length;
  }
  return { variables, clipped };
}

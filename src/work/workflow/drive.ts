import { nextSteps, valuesFor } from "./decide.ts";
import { fillIn } from "./variables.ts";
import type { Step, StepRecord, StepResult, Variables } from "./workflow.ts";

/** All that is needed to run one step. */
export interface Assignment {
  step: Step;
  variables: Variables;
  /** The variables that the step names and that are missing their middle. */
  clipped: string[];
  /** How the step was left, if it was begun before and has not changed since. */
  earlier?: StepRecord;
}

/** `keep` stores what a later try would need, should this one be cut off. Rejects only when the signal aborts. */
export type StepRunner = (
  assignment: Assignment,
  signal: AbortSignal,
  keep: (result: StepResult) => void,
) => Promise<StepResult>;

export interface Run {
  steps: readonly Step[];
  inputs: Variables;
  fingerprints: ReadonlyMap<string, string>;
  /** Those that are still valid at the start. Driving adds to them. */
  records: Map<string, StepRecord>;
}

/** `text` is the command, or the request or the question with its values filled in. */
export type StepEvent =
  { type: "step_started"; step: Step; text: string } | { type: "step_ended"; step: Step; record: StepRecord };

interface DriveOptions {
  runStep: StepRunner;
  /** Returns once the record would survive a crash. */
  save(record: StepRecord): void;
  jobs: number;
  signal: AbortSignal;
  onEvent(event: StepEvent): void;
}

/** Runs steps until none is ready. If a result cannot be stored, it ends the other steps and rejects. */
export async function drive(
  run: Run,
  { runStep, save, jobs, signal: interrupt, onEvent }: DriveOptions,
): Promise<void> {
  const { steps, inputs, fingerprints, records } = run;
  const failure = new AbortController();
  const signal = AbortSignal.any([interrupt, failure.signal]);
  const started = new Set<Step>();
  const running = new Map<Step, Promise<void>>();

  function store({ id }: Step, result: StepResult): StepRecord {
    const record = { ...result, id, fingerprint: fingerprints.get(id) ?? "", time: new Date().toISOString() };
    save(record);
    records.set(id, record);
    return record;
  }

  async function perform(step: Step): Promise<void> {
    const assignment = { step, earlier: records.get(step.id), ...valuesFor(step, steps, records, inputs) };
    const { kind, body } = step;
    onEvent({ type: "step_started", step, text: kind === "run" ? body.text : fillIn(body.text, assignment.variables) });
    const record = store(step, await runStep(assignment, signal, (result) => store(step, result)));
    onEvent({ type: "step_ended", step, record });
  }

  for (;;) {
    const progress = { records, started, running: new Set(running.keys()) };
    for (const step of signal.aborted ? [] : nextSteps(steps, progress, jobs)) {
      started.add(step);
      const work = perform(step).catch((error: unknown) => {
        if (!signal.aborted) failure.abort(error);
      });
      running.set(
        step,
        work.then(() => void running.delete(step)),
      );
    }
    if (running.size === 0) break;
    await Promise.race(running.values());
  }
  failure.signal.throwIfAborted();
}

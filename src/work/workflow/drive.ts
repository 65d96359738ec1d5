import { nextSteps, valuesFor } from "./decide.ts";
import type { Step, StepRecord, StepResult, Variables } from "./workflow.ts";

/** All that is needed to run one step, as plain JSON. */
export interface Assignment {
  step: Step;
  variables: Variables;
  /** The variables that the step names and that are missing their middle. */
  clipped: string[];
  /** How the step was left, if it was begun before and has not changed since. */
  earlier?: StepRecord;
}

/** The seam: how steps are run and where results are kept. An engine that spans machines would stand in here. */
export interface Engine {
  /** `keep` stores what a later try would need, should this one be cut off. Rejects only when the signal aborts. */
  run(assignment: Assignment, signal: AbortSignal, keep: (result: StepResult) => Promise<void>): Promise<StepResult>;
  /** Settles once the record would survive a crash. */
  save(record: StepRecord): Promise<void>;
}

export interface Run {
  steps: readonly Step[];
  inputs: Variables;
  fingerprints: ReadonlyMap<string, string>;
  /** Those that stand at the start. Driving adds to them. */
  records: Map<string, StepRecord>;
}

export type StepEvent = { type: "step_started"; step: Step } | { type: "step_ended"; step: Step; record: StepRecord };

interface DriveOptions {
  jobs: number;
  signal: AbortSignal;
  onEvent(event: StepEvent): void;
}

/** Runs steps until none is ready. If a result cannot be stored, it ends the other steps and rejects. */
export async function drive(
  run: Run,
  engine: Engine,
  { jobs, signal: interrupt, onEvent }: DriveOptions,
): Promise<void> {
  const { steps, inputs, fingerprints, records } = run;
  const failure = new AbortController();
  const signal = AbortSignal.any([interrupt, failure.signal]);
  const started = new Set<Step>();
  const running = new Map<Step, Promise<void>>();

  async function store({ id }: Step, result: StepResult): Promise<StepRecord> {
    const record = { ...result, id, fingerprint: fingerprints.get(id) ?? "", time: new Date().toISOString() };
    await engine.save(record);
    records.set(id, record);
    return record;
  }

  async function perform(step: Step): Promise<void> {
    onEvent({ type: "step_started", step });
    const assignment = { step, earlier: records.get(step.id), ...valuesFor(step, steps, records, inputs) };
    const keep = async (result: StepResult): Promise<void> => void (await store(step, result));
    const record = await store(step, await engine.run(assignment, signal, keep));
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

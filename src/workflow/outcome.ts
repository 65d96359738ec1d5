import { type Ledger, recordRun } from "../plan/ledger.ts";
import { exitCodeOf, type Judgement, judge, STATUSES, type Status } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import type { Evidence, Task, TaskStatus } from "../plan/task.ts";
import { type PlanOutcome, taskOutcome } from "../planner/outcome.ts";
import type { Language } from "../text/phrase.ts";
import { valuesFor } from "./decide.ts";
import type { Run } from "./drive.ts";
import { phrases } from "./phrases.ts";
import type { StepState } from "./record.ts";
import { type Step, type StepKind, tasksOf, type Variables } from "./workflow.ts";

export interface StepOutcome {
  id: string;
  kind: StepKind;
  state: StepState | "pending";
  output: string;
  attempts: number;
  reason: string | null;
  conversation: string | null;
}

export interface WorkflowOutcome extends PlanOutcome {
  /** In the order of `tasks`. */
  steps: StepOutcome[];
}

export interface Closing {
  /** When this process began the run, in ISO 8601. The files may have changed since any earlier pass. */
  startedAt: string;
  /** The steps whose check cannot fail. */
  idle: ReadonlySet<Step>;
  requireProof: boolean;
  language: Language;
  signal: AbortSignal;
  recheck(step: Step, command: string, variables: Variables): Promise<Evidence>;
}

const HALTS: Partial<Record<StepState, Status>> = {
  error: "error",
  failed: "incomplete",
  needs_approval: "needs_input",
  needs_input: "needs_input",
  needs_review: "needs_review",
};

/** An approval is a person's word, and needs no proof. */
const needsProof = (step: Step): boolean => step.kind !== "approve" || step.check !== undefined;

/**
 * Proof is about the final files, so a pass from before another step ended is renewed, where `verified` depends on it.
 * A later step may well undo an earlier one on purpose: a check that fails now costs the proof, and reopens nothing.
 */
async function finalLedger({ steps, records, inputs }: Run, closing: Closing): Promise<Ledger> {
  const working = steps.filter(needsProof);
  const isProvable = working.every((step) => step.check && !closing.idle.has(step));
  const isFresh = (step: Step, { time }: Evidence): boolean =>
    time >= closing.startedAt &&
    working.every((other) => other === step || (records.get(other.id)?.time ?? "") <= time);
  const latest = new Map<string, Evidence>();
  for (const step of working.toReversed()) {
    const pass = records.get(step.id)?.evidence;
    if (!pass || latest.has(pass.command)) continue;
    const { variables } = valuesFor(step, steps, records, inputs);
    const stands = !isProvable || isFresh(step, pass);
    latest.set(pass.command, stands ? pass : await closing.recheck(step, pass.command, variables));
  }
  return [...latest.values()].reduce<Ledger>((ledger, evidence) => recordRun(ledger, evidence), []);
}

async function judgeRun(run: Run, tasks: readonly Task[], closing: Closing): Promise<Judgement> {
  const { signal } = closing;
  const halts = run.steps.flatMap(({ id }) => {
    const { state = "running", reason = "" } = run.records.get(id) ?? {};
    const status = HALTS[state];
    return status ? { status, reason: phrases.halted(id, state, reason) } : [];
  });
  const interrupted: Judgement = { status: "interrupted", reasons: [reasons.interrupted] };
  if (signal.aborted) return interrupted;
  const status = STATUSES.find((each) => halts.some((halt) => halt.status === each));
  if (status) return { status, reasons: halts.map(({ reason }) => reason) };
  const ledger = await finalLedger(run, closing).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!ledger) return interrupted;
  const judged = tasks.filter((_, index) => run.steps.slice(index, index + 1).every(needsProof));
  return judge({ tasks: judged, goal: [], ledger, changed: true, protectedChanges: [], testChanges: [], dodges: [] });
}

/** How the run stands once no step is ready. */
export async function closeRun(run: Run, closing: Closing): Promise<WorkflowOutcome> {
  const { steps, records } = run;
  const statusOf = ({ id }: Step): TaskStatus => {
    const state = records.get(id)?.state ?? "running";
    return state === "done" ? "completed" : HALTS[state] ? "blocked" : "pending";
  };
  const idle = new Set([...closing.idle].map(({ id }) => id));
  const tasks = tasksOf(steps, statusOf).map((task) => {
    const { evidence, reason } = records.get(task.text) ?? {};
    return { ...task, reason, evidence: idle.has(task.text) && evidence?.verdict === "passed" ? undefined : evidence };
  });
  const judgement = await judgeRun(run, tasks, closing);
  return {
    status: judgement.status,
    exitCode: exitCodeOf(judgement.status, closing.requireProof),
    reasons: judgement.reasons.map((reason) => reason[closing.language]),
    tasks: tasks.map(taskOutcome),
    goal: [],
    filesChanged: [],
    steps: steps.map(({ id, kind }): StepOutcome => {
      const {
        state = "pending",
        output = "",
        attempts = 0,
        reason = null,
        conversation = null,
      } = records.get(id) ?? {};
      return { id, kind, state, output, attempts, reason, conversation };
    }),
  };
}

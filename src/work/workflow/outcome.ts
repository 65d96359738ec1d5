import type { Found } from "../../plan/findings.ts";
import { exitCodeOf, explained, type Judgement, judge, STATUSES, type Status } from "../../plan/outcome.ts";
import { reasons } from "../../plan/phrases.ts";
import type { CheckResult, Evidence, Task, TaskStatus } from "../../plan/task.ts";
import { type PlanOutcome, taskOutcome } from "../../planner/interface.ts";
import { type Prover, proveCheck } from "../../proof/prover.ts";
import type { Language } from "../../text/phrase.ts";
import { valuesFor } from "./decide.ts";
import type { Run } from "./drive.ts";
import { phrases } from "./phrases.ts";
import { type Step, type StepKind, type StepState, tasksOf, type Variables } from "./workflow.ts";

interface StepOutcome {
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
  prover: Prover;
  /** The steps whose check cannot fail. */
  idle: ReadonlySet<Step>;
  requireProof: boolean;
  language: Language;
  signal: AbortSignal;
  recheck(step: Step, command: string, variables: Variables): Promise<CheckResult>;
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
 * Proof is about the final files, so where `verified` is within reach, passes that no longer hold are renewed. Of the
 * steps that share a command, the last answers for it. Gives the new evidence by the step's id.
 */
async function recheck({ steps, records, inputs }: Run, closing: Closing): Promise<Map<string, Evidence>> {
  const renewed = new Map<string, Evidence>();
  const working = steps.filter(needsProof);
  const isOver = steps.every(({ id }) => records.get(id)?.state === "done");
  if (!isOver || working.some((step) => !step.check || closing.idle.has(step))) return renewed;
  const owners = new Map(working.flatMap((step) => (step.check && !step.once ? [[step.check.text, step]] : [])));
  try {
    await closing.prover.settle(owners, async (command, step) => {
      const { variables } = valuesFor(step, steps, records, inputs);
      const evidence = await proveCheck(closing.prover, command, () => closing.recheck(step, command, variables));
      renewed.set(step.id, evidence);
      return evidence;
    });
  } catch (error) {
    if (!closing.signal.aborted) throw error;
  }
  return renewed;
}

function judgeRun({ steps, records }: Run, tasks: readonly Task[], { signal, prover }: Closing): Judgement {
  if (signal.aborted)
    return { status: "interrupted", reasons: [{ kind: "stopped", phrase: reasons.interrupted }], notes: [] };
  const halts = tasks.flatMap(({ id: task, text: id, evidence, check }): { status: Status; reason: Found }[] => {
    const { state = "running", reason = "" } = records.get(id) ?? {};
    const isUndone = state === "done" && evidence && evidence.verdict !== "passed";
    const status = isUndone ? "incomplete" : HALTS[state];
    const phrase = isUndone ? phrases.undone(id, evidence.command) : phrases.halted(id, state, reason);
    return status ? [{ status, reason: { kind: "task_open", phrase, task, check } }] : [];
  });
  const status = STATUSES.find((each) => halts.some((halt) => halt.status === each));
  if (status) return { status, reasons: halts.map(({ reason }) => reason), notes: [] };
  const judged = tasks.filter((_, index) => steps.slice(index, index + 1).every(needsProof));
  // Where a step has no proof, nothing was checked again, and that step is reason enough.
  const isOutOfReach = judged.some((task) => !task.evidence);
  const doubts = judged.flatMap(({ id: task, text: id, check }): Found | [] => {
    const { evidence, reason } = records.get(id) ?? {};
    if (evidence?.isWitness === false) return { kind: "no_witness", phrase: phrases.hollow(id), task, check };
    return reason ? { kind: "untested_change", phrase: phrases.halted(id, "done", reason), task, check } : [];
  });
  return judge({
    doubts,
    tasks: judged,
    goal: [],
    holds: (check) => isOutOfReach || !!prover.passOf(check),
    happened: true,
  });
}

/** How the run ends once no step is ready. */
export async function closeRun(run: Run, closing: Closing): Promise<WorkflowOutcome> {
  const { steps, records } = run;
  const renewed = await recheck(run, closing);
  const statusOf = ({ id }: Step): TaskStatus => {
    // The step stays done, since to repeat a deployment is no way to mend a check.
    if (renewed.has(id)) return renewed.get(id)?.verdict === "passed" ? "completed" : "pending";
    const state = records.get(id)?.state ?? "running";
    return state === "done" ? "completed" : HALTS[state] ? "blocked" : "pending";
  };
  const idle = new Set([...closing.idle].map(({ id }) => id));
  const tasks = tasksOf(steps, statusOf).map((task) => {
    const { reason, evidence: own } = records.get(task.text) ?? {};
    const evidence = renewed.get(task.text) ?? own;
    return { ...task, reason, evidence: idle.has(task.text) && evidence?.verdict === "passed" ? undefined : evidence };
  });
  const judgement = judgeRun(run, tasks, closing);
  return {
    status: judgement.status,
    exitCode: exitCodeOf(judgement.status, closing.requireProof),
    ...explained(judgement.reasons, closing.language),
    tasks: tasks.map(taskOutcome),
    witnesses: [],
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

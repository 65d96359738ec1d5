import { type Ledger, recordRun } from "../../plan/ledger.ts";
import { exitCodeOf, type Judgement, judge, STATUSES, type Status } from "../../plan/outcome.ts";
import { reasons } from "../../plan/phrases.ts";
import type { Evidence, Task, TaskStatus } from "../../plan/task.ts";
import { type PlanOutcome, taskOutcome } from "../../planner/interface.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { valuesFor } from "./decide.ts";
import type { Run } from "./drive.ts";
import { phrases } from "./phrases.ts";
import type { StepState } from "./workflow.ts";
import { type Step, type StepKind, tasksOf, type Variables } from "./workflow.ts";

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
 * Proof is about the final files. So where `verified` is within reach, a pass from before another step ended is
 * renewed. Of the steps that share a command, the last answers for it. Gives the new evidence by the step's id.
 */
async function recheck({ steps, records, inputs }: Run, closing: Closing): Promise<Map<string, Evidence>> {
  const renewed = new Map<string, Evidence>();
  const working = steps.filter(needsProof);
  const isOver = steps.every(({ id }) => records.get(id)?.state === "done");
  if (!isOver || working.some((step) => !step.check || closing.idle.has(step))) return renewed;
  const isFresh = (step: Step, { time }: Evidence): boolean =>
    time >= closing.startedAt &&
    working.every((other) => other === step || (records.get(other.id)?.time ?? "") <= time);
  const seen = new Set<string>();
  try {
    for (const step of working.toReversed()) {
      const pass = records.get(step.id)?.evidence;
      if (!pass || step.once || seen.has(pass.command)) continue;
      seen.add(pass.command);
      if (isFresh(step, pass)) continue;
      const { variables } = valuesFor(step, steps, records, inputs);
      renewed.set(step.id, await closing.recheck(step, pass.command, variables));
    }
  } catch (error) {
    if (!closing.signal.aborted) throw error;
  }
  return renewed;
}

function judgeRun({ steps, records }: Run, tasks: readonly Task[], signal: AbortSignal): Judgement {
  if (signal.aborted) return { status: "interrupted", reasons: [reasons.interrupted] };
  const halts = tasks.flatMap(({ text: id, evidence }): { status: Status; reason: Phrase }[] => {
    const { state = "running", reason = "" } = records.get(id) ?? {};
    if (state === "done" && evidence && evidence.verdict !== "passed")
      return [{ status: "incomplete", reason: phrases.undone(id, evidence.command) }];
    const status = HALTS[state];
    return status ? [{ status, reason: phrases.halted(id, state, reason) }] : [];
  });
  const status = STATUSES.find((each) => halts.some((halt) => halt.status === each));
  if (status) return { status, reasons: halts.map(({ reason }) => reason) };
  const judged = tasks.filter((_, index) => steps.slice(index, index + 1).every(needsProof));
  const ledger = judged.reduce<Ledger>((known, { evidence }) => (evidence ? recordRun(known, evidence) : known), []);
  return judge({ tasks: judged, goal: [], ledger, changed: true, protectedChanges: [], testChanges: [], dodges: [] });
}

/** How the run stands once no step is ready. */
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
  const judgement = judgeRun(run, tasks, closing.signal);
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

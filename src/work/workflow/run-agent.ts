import type { Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import { listJournals } from "../../journal/find.ts";
import type { Status } from "../../plan/outcome.ts";
import { withTaskAgent } from "../attempt.ts";
import { GO_ON, tryAgain } from "../wording.ts";
import type { Assignment } from "./drive.ts";
import { asOutput } from "./run-command.ts";
import { fillIn } from "./variables.ts";
import type { StepResult, StepState } from "./workflow.ts";

export interface AgentMeans {
  setup: AgentSetup;
  /** The person's answer to what the agent asked in an earlier run. */
  answer?: string;
  signal: AbortSignal;
  keep(result: StepResult): void;
  onRetry(result: StepResult): Promise<void>;
}

/** With a check, `unverified` means that it passed and nothing had to change. For a step, that is enough. */
const STATES: Record<Status, StepState> = {
  verified: "done",
  unverified: "done",
  answered: "done",
  incomplete: "failed",
  needs_input: "needs_input",
  needs_review: "needs_review",
  error: "error",
  interrupted: "running",
};

function reasonOf({ status, answer, reasons, findings }: Outcome): string | undefined {
  if (status === "needs_input") return answer;
  const untested = findings.flatMap(({ kind, message }) => (kind === "untested_change" ? message : []));
  return (STATES[status] === "done" ? untested : reasons).join("\n") || undefined;
}

/** The step's check is the agent's goal. A retry is a further turn of the same conversation. */
export async function runAgent({ step, variables, earlier }: Assignment, means: AgentMeans): Promise<StepResult> {
  const { setup, signal } = means;
  const journals = setup.home && earlier?.conversation ? listJournals(setup.home) : [];
  const resume = journals.find(({ id }) => id === earlier?.conversation)?.id;
  const env = { ...(setup.env ?? process.env), ...variables };
  const stepSetup = { ...setup, until: undefined, requireProof: false, env, resume, signal };
  return withTaskAgent(stepSetup, step.check?.text, async ({ conversation, isResumed, attempt }) => {
    means.keep({ state: "running", output: "", attempts: 0, conversation });
    const goOn = earlier?.state === "failed" ? tryAgain(earlier.reason ?? "") : GO_ON;
    const first = [fillIn(step.body.text, variables), means.answer ?? []].flat().join("\n\n");
    let request = isResumed ? (means.answer ?? goOn) : first;
    for (let attempts = 1; ; attempts++) {
      const { outcome, evidence: shown } = await attempt(request);
      // Only a change needs a witness.
      const evidence = shown && outcome.filesChanged.length === 0 ? { ...shown, isWitness: undefined } : shown;
      const { status, answer, reasons } = outcome;
      if (status === "interrupted") signal.throwIfAborted();
      const state = STATES[status];
      const result = { state, ...asOutput(answer), reason: reasonOf(outcome), attempts, evidence, conversation };
      if (state !== "failed" || attempts > step.retries) return result;
      await means.onRetry(result);
      request = tryAgain(reasons.join("\n"));
    }
  });
}

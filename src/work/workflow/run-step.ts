import { setTimeout as sleep } from "node:timers/promises";
import type { AgentSetup } from "../../agent/options.ts";
import { runCheck } from "../../checks/run.ts";
import type { CheckResult } from "../../plan/task.ts";
import { type Prover, proveCheck } from "../../proof/prover.ts";
import { inWritersTurn } from "../../system/lock.ts";
import { waitingForWriter } from "../../system/phrases.ts";
import type { Shell } from "../../system/shell.ts";
import { tail } from "../../text/clip.ts";
import { type Language, messageOf, type Phrase } from "../../text/phrase.ts";
import type { Assignment, StepRunner } from "./drive.ts";
import { phrases } from "./phrases.ts";
import { runAgent } from "./run-agent.ts";
import { runCommand } from "./run-command.ts";
import { fillIn, MAX_VALUE_LENGTH } from "./variables.ts";
import type { Step, StepResult, Variables } from "./workflow.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const SHOWN_OUTPUT = 2000;

export interface StepMeans {
  shell: Shell;
  /** Absent where steps run side by side, since no pass is then a fact about any one state of the files. */
  prover?: Prover;
  language: Language;
  checkTimeoutMs: number;
  /** For each try of a command. */
  timeoutMs: number;
  writerLock: string;
  /** The ids of waiting steps that the person has approved, and the answers to those that asked. */
  approved: ReadonlySet<string>;
  answers: ReadonlyMap<string, string>;
  agentSetup(step: Step): AgentSetup;
  /** Absent where there is no one to ask. */
  confirm?(question: string, signal: AbortSignal): Promise<boolean>;
  onNotice(step: Step, notice: Phrase): void;
  onRetry(step: Step, failed: StepResult): void;
}

export function runStepCheck(
  command: string,
  variables: Variables,
  { shell, checkTimeoutMs }: Pick<StepMeans, "shell" | "checkTimeoutMs">,
  signal: AbortSignal,
): Promise<CheckResult> {
  const withVariables: Shell = {
    run: (script, options) => shell.run(script, { ...options, env: { ...options.env, ...variables } }),
  };
  return runCheck(command, { shell: withVariables, timeoutMs: checkTimeoutMs, signal });
}

export function createStepRunner(means: StepMeans): StepRunner {
  const { language } = means;

  const failed = (result: StepResult, why: Phrase, ...printed: string[]): StepResult => ({
    ...result,
    state: "failed",
    reason: [why[language], ...printed.map((text) => tail(text, SHOWN_OUTPUT))].filter(Boolean).join("\n"),
  });

  async function checked(
    { step, variables }: Assignment,
    result: StepResult,
    signal: AbortSignal,
  ): Promise<StepResult> {
    if (!step.check) return result;
    const { text } = step.check;
    const evidence = await proveCheck(means.prover, text, () => runStepCheck(text, variables, means, signal));
    if (evidence.verdict === "passed") return { ...result, evidence };
    return failed({ ...result, evidence }, phrases.checkFails(evidence), evidence.output);
  }

  async function pause(step: Step, result: StepResult, signal: AbortSignal): Promise<void> {
    means.onRetry(step, result);
    await sleep(Math.min(FIRST_PAUSE_MS * 2 ** (result.attempts - 1), LONGEST_PAUSE_MS), undefined, { signal });
  }

  async function retried(
    step: Step,
    signal: AbortSignal,
    attempt: (count: number) => Promise<StepResult>,
  ): Promise<StepResult> {
    for (let attempts = 1; ; attempts++) {
      const result = await attempt(attempts);
      if (result.state === "done" || attempts > step.retries) return result;
      await pause(step, result, signal);
    }
  }

  async function command(assignment: Assignment, signal: AbortSignal): Promise<StepResult> {
    const { step, variables: env, clipped } = assignment;
    const [tooLong] = clipped;
    if (tooLong)
      return failed({ state: "failed", output: "", attempts: 0 }, phrases.clipped(tooLong, MAX_VALUE_LENGTH));
    return retried(step, signal, async (attempts) => {
      const limits = { env, signal, timeoutMs: means.timeoutMs };
      const { exitCode, errors, ...printed } = await runCommand(means.shell, step.body.text, limits);
      const result: StepResult = { state: "done", ...printed, attempts };
      if (exitCode === 0) return checked(assignment, result, signal);
      return failed(result, exitCode === null ? phrases.timedOut : phrases.exitCode(exitCode), printed.output, errors);
    });
  }

  /** Its retries are for the check: a person is asked once. */
  async function approval(assignment: Assignment, signal: AbortSignal): Promise<StepResult> {
    const { step, variables } = assignment;
    const question = fillIn(step.body.text, variables);
    const result: StepResult = { state: "done", output: "", attempts: 1 };
    const isApproved = means.approved.has(step.id) || (await means.confirm?.(question, signal));
    if (isApproved === undefined) return { ...result, state: "needs_approval", reason: question };
    if (!isApproved) return failed(result, phrases.declined);
    return retried(step, signal, (attempts) => checked(assignment, { ...result, attempts }, signal));
  }

  const agent: StepRunner = async (assignment, signal, keep) => {
    const { step, earlier } = assignment;
    const answer = means.answers.get(step.id);
    if (earlier?.state === "needs_review")
      return means.approved.has(step.id) ? { ...earlier, state: "done", reason: undefined } : earlier;
    if (earlier?.state === "needs_input" && answer === undefined) return earlier;
    const onWait = (holder: number): void => means.onNotice(step, waitingForWriter(holder));
    const onRetry = (result: StepResult): Promise<void> => pause(step, result, signal);
    return inWritersTurn(means.writerLock, { signal, onWait }, () =>
      runAgent(assignment, { setup: means.agentSetup(step), answer, signal, keep, onRetry }),
    );
  };

  const runners: Record<Step["kind"], StepRunner> = { run: command, approve: approval, prompt: agent };
  return async (assignment, signal, keep) => {
    if (assignment.step.kind !== "approve") means.prover?.forgetPasses();
    let { conversation } = assignment.earlier ?? {};
    try {
      return await runners[assignment.step.kind](assignment, signal, (result) => {
        conversation = result.conversation;
        keep(result);
      });
    } catch (error) {
      signal.throwIfAborted();
      return { state: "error", output: "", attempts: 1, reason: messageOf(error, language), conversation };
    }
  };
}

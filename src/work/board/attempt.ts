import { type AgentEvent, failedOutcome, type Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import type { Finding } from "../../plan/findings.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import { reasons as flags } from "../../plan/phrases.ts";
import type { Evidence } from "../../plan/task.ts";
import { requiresProof } from "../../planner/rules.ts";
import { type Language, messageOf, type Phrase } from "../../text/phrase.ts";
import { type Attempt, withStatus, withTaskAgent } from "../attempt.ts";
import { requestFor } from "../wording.ts";
import { type Board, givenBack, type Tasks, unclaimed } from "./board.ts";
import { isHeldBy, whyOutdated, withEvidence } from "./claims.ts";
import { working } from "./phrases.ts";
import { type BoardTask, checkFrom } from "./task.ts";

const CLAIM_POLL_MS = 1000;

/** One agent's work on one task, and the task as that left it. */
export interface BoardAttempt {
  task: BoardTask;
  outcome: Outcome;
}

/** Stored at once, since the worker may be killed, and the next agent would take the tests for the original ones. */
function noteChangedTest(board: Board, claimed: BoardTask, reason: string): void {
  board.change((tasks) => {
    const task = tasks.get(claimed.id);
    if (isHeldBy(task, claimed)) tasks.put({ ...task, reason, bentTestsIn: board.root });
  });
}

async function runAgent(board: Board, task: BoardTask, setup: AgentSetup, signal: AbortSignal): Promise<Attempt> {
  function onEvent(event: AgentEvent): void {
    if (event.type === "test_changed" || event.type === "test_edited")
      noteChangedTest(board, task, flags.testChanged(event.change)[setup.language ?? "en"]);
    setup.onEvent?.(event);
  }
  try {
    const request = board.read((tasks) => requestFor(task, task.after.map(tasks.get), board.here));
    return await withTaskAgent({ ...setup, onEvent, signal }, checkFrom(task, board.here), (agent) =>
      agent.attempt(request),
    );
  } catch (error) {
    return { outcome: failedOutcome(messageOf(error, setup.language)) };
  }
}

/** Aborts once the task is taken away, so that no tokens go on work that cannot count. */
export function watchClaim(board: Board, task: BoardTask): { signal: AbortSignal; stop(): void } {
  const lost = new AbortController();
  const timer = setInterval(() => {
    try {
      if (!board.read((tasks) => isHeldBy(tasks.get(task.id), task))) lost.abort();
    } catch {
      // If the board stays unreadable, storing the result reports it.
    }
  }, CLAIM_POLL_MS);
  return { signal: lost.signal, stop: () => clearInterval(timer) };
}

/** `why` comes first, and with `alone` it takes the place of the agent's own reasons. */
function incomplete(outcome: Outcome, why: Finding, alone = true): Outcome {
  const [reasons, findings] = alone ? [[], []] : [outcome.reasons, outcome.findings];
  return withStatus({ ...outcome, reasons: [why.message, ...reasons], findings: [why, ...findings] }, "incomplete");
}

/** Why the run has not completed its task. */
export const reasonsOf = ({ status, answer, reasons }: Outcome, language: Language = "en"): string[] =>
  status === "needs_input" ? [working.asked(answer)[language]] : reasons;

/** Whether the run completes the task, if that is still as it was. */
export const isFinished = (task: BoardTask, { outcome, evidence }: Attempt, setup: AgentSetup): boolean =>
  exitCodeOf(outcome.status, requiresProof(setup)) === 0 && withEvidence(task, evidence).status === "completed";

/** What the run means for the task, which may have changed since it was `claimed`. */
export function settle(tasks: Tasks, claimed: BoardTask, run: Attempt, setup: AgentSetup): BoardAttempt {
  const { language = "en" } = setup;
  const { outcome, evidence } = run;
  const why = (kind: Finding["kind"], phrase: Phrase): Finding => ({
    kind,
    message: phrase[language],
    task: claimed.id,
  });
  const now = tasks.get(claimed.id);
  const stopsWork = outcome.status === "error" || outcome.status === "interrupted";
  if (!isHeldBy(now, claimed)) {
    const lost = incomplete(outcome, why("stopped", working.lost(now.id)));
    return { task: now, outcome: outcome.status === "error" ? outcome : lost };
  }
  const isFlagged = stopsWork || outcome.findings.some(({ kind }) => kind === "test_changed");
  const conversation = (setup.home && outcome.conversation) || undefined;
  const task = { ...now, conversation, bentTestsIn: isFlagged ? now.bentTestsIn : undefined };
  const block = (blocked: BoardTask, ending: Outcome): BoardAttempt => ({
    task: tasks.put(givenBack(blocked, reasonsOf(ending, language).join("\n"))),
    outcome: ending,
  });
  if (stopsWork) return { task: tasks.put(givenBack(task)), outcome };
  const outdated = whyOutdated(tasks, claimed, now);
  if (outdated) return block(task, incomplete(outcome, why("stopped", outdated)));
  const checked = withEvidence(task, evidence);
  if (exitCodeOf(outcome.status, false) !== 0) return block({ ...task, evidence: checked.evidence }, outcome);
  if (!isFinished(task, run, setup))
    return block(checked, incomplete(outcome, why("not_checked", working.unproven), false));
  // A goal makes `unverified` exit with 2, but here it only says that the check had passed before the agent began.
  return { task: tasks.put(checked), outcome: { ...outcome, exitCode: 0 } };
}

/** Gives a claimed task to a fresh agent whose goal is its check. Afterwards the claim is gone, whatever happened. */
export async function attemptTask(
  board: Board,
  task: BoardTask,
  setup: AgentSetup,
  interrupt: AbortSignal,
): Promise<BoardAttempt> {
  const claim = watchClaim(board, task);
  const run = await runAgent(board, task, setup, AbortSignal.any([interrupt, claim.signal])).finally(claim.stop);
  return board.change((tasks) => settle(tasks, task, run, setup));
}

/** The attempt once a check that it had passed no longer does. What someone else has made of the task since stays. */
export function reopen(
  board: Board,
  attempt: BoardAttempt,
  evidence: Evidence,
  language: Language = "en",
): BoardAttempt {
  const { id } = attempt.task;
  const message = working.broken(evidence.command)[language];
  const task = board.change((tasks) => {
    const now = tasks.get(id);
    const isSame = now.status === "completed" && now.check === attempt.task.check;
    return isSame ? tasks.put({ ...unclaimed(now, "pending", message), evidence }) : now;
  });
  return {
    task,
    outcome: incomplete(attempt.outcome, { kind: "task_open", message, task: id, check: evidence.command }),
  };
}

import { openAgent } from "../../agent/agent.ts";
import { type AgentEvent, failedOutcome, type Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import { reasons as flags } from "../../plan/phrases.ts";
import type { Evidence } from "../../plan/task.ts";
import { clipMiddle } from "../../text/clip.ts";
import { messageOf } from "../../text/phrase.ts";
import { requestFor } from "../wording.ts";
import { type Board, givenBack, type Tasks } from "./board.ts";
import { isHeldBy, whyOutdated, withEvidence } from "./claims.ts";
import { working } from "./phrases.ts";
import { type BoardTask, checkFrom } from "./task.ts";

const CLAIM_POLL_MS = 1000;
const MAX_REASON_LENGTH = 2000;

/** One agent's work on one task, and the task as that left it. */
export interface Attempt {
  task: BoardTask;
  outcome: Outcome;
}

interface Run {
  outcome: Outcome;
  /** The last run of the task's check. */
  evidence?: Evidence;
  /** The reason that each change to a watched test adds to the outcome, unless it was undone. */
  testFlags: string[];
}

/** Stored at once, since the worker may be killed, and the next agent would take the tests for the original ones. */
function noteBentTest(board: Board, claimed: BoardTask, reason: string): void {
  board.change((tasks) => {
    const task = tasks.get(claimed.id);
    if (isHeldBy(task, claimed)) tasks.put({ ...task, reason, bentTestsIn: board.root });
  });
}

async function runAgent(board: Board, task: BoardTask, setup: AgentSetup, signal: AbortSignal): Promise<Run> {
  const check = checkFrom(task, board.here);
  const seen: Omit<Run, "outcome"> = { testFlags: [] };
  function onEvent(event: AgentEvent): void {
    if (event.type === "check_finished" && event.evidence.command === check) seen.evidence = event.evidence;
    if (event.type === "test_changed") {
      const flag = flags.testChanged(event.change)[setup.language ?? "en"];
      seen.testFlags.push(flag);
      noteBentTest(board, task, flag);
    }
    setup.onEvent?.(event);
  }
  try {
    const request = board.read((tasks) => requestFor(task, task.after.map(tasks.get), board.here));
    const agent = await openAgent({ ...setup, until: [setup.until ?? [], check ?? []].flat(), onEvent, signal });
    const outcome = await agent.run(request, { signal }).finally(() => agent.close());
    return { ...seen, outcome };
  } catch (error) {
    return { ...seen, outcome: failedOutcome(messageOf(error, setup.language)) };
  }
}

/** Aborts once the task is taken away, so that no tokens go on work that cannot count. */
function watchClaim(board: Board, task: BoardTask): { signal: AbortSignal; stop(): void } {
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

const incomplete = (outcome: Outcome, reasons: string[]): Outcome => ({
  ...outcome,
  status: "incomplete",
  exitCode: exitCodeOf("incomplete", false),
  reasons,
});

/** What the run means for the task, which may have changed since it was `claimed`. */
function settle(tasks: Tasks, claimed: BoardTask, run: Run, setup: AgentSetup): Attempt {
  const { language = "en", requireProof = false } = setup;
  const { outcome, evidence } = run;
  const now = tasks.get(claimed.id);
  const stopsWork = outcome.status === "error" || outcome.status === "interrupted";
  if (!isHeldBy(now, claimed)) {
    const lost = incomplete(outcome, [working.lost(now.id)[language]]);
    return { task: now, outcome: outcome.status === "error" ? outcome : lost };
  }
  const isBent = stopsWork || run.testFlags.some((flag) => outcome.reasons.includes(flag));
  const conversation = (setup.home && outcome.conversation) || undefined;
  const task = { ...now, conversation, bentTestsIn: isBent ? now.bentTestsIn : undefined };
  const block = (blocked: BoardTask, ending: Outcome): Attempt => {
    const reasons = ending.status === "needs_input" ? [working.asked(ending.answer)[language]] : ending.reasons;
    const reason = clipMiddle(reasons.join("\n"), MAX_REASON_LENGTH);
    return { task: tasks.put(givenBack(blocked, reason)), outcome: ending };
  };
  if (stopsWork) return { task: tasks.put(givenBack(task)), outcome };
  const outdated = whyOutdated(tasks, claimed, now);
  if (outdated) return block(task, incomplete(outcome, [outdated[language]]));
  const checked = withEvidence(task, evidence);
  if (exitCodeOf(outcome.status, false) !== 0) return block({ ...task, evidence: checked.evidence }, outcome);
  if (checked.status !== "completed" || (requireProof && outcome.status !== "verified"))
    return block(checked, incomplete(outcome, [working.unproven[language], ...outcome.reasons]));
  // A goal makes `unverified` exit with 2, but here it only says that the check had passed before the agent began.
  return { task: tasks.put(checked), outcome: { ...outcome, exitCode: 0 } };
}

/** Gives a claimed task to a fresh agent whose goal is its check. Afterwards the claim is gone, whatever happened. */
export async function attemptTask(
  board: Board,
  task: BoardTask,
  setup: AgentSetup,
  interrupt: AbortSignal,
): Promise<Attempt> {
  const claim = watchClaim(board, task);
  const run = await runAgent(board, task, setup, AbortSignal.any([interrupt, claim.signal])).finally(claim.stop);
  return board.change((tasks) => settle(tasks, task, run, setup));
}

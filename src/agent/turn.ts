import { setMaxListeners } from "node:events";
import { answerOpenCalls } from "../loop/calls.ts";
import { type NextMove, type Policy, runLoop } from "../loop/loop.ts";
import type { Thread } from "../loop/thread.ts";
import type { Usage } from "../models/model.ts";
import type { Stop } from "../plan/outcome.ts";
import { isPlanToolName } from "../planner/plan-tools.ts";
import type { FullPlanner } from "../planner/planner.ts";
import { LONGEST_TIMER_MS } from "../system/async.ts";
import { messageOf, type Phrase } from "../text/phrase.ts";
import { addUsage, type BareEvent, eventsOf, NO_USAGE, type Outcome, type Said } from "./events.ts";
import type { AgentOptions } from "./options.ts";
import { phrases } from "./phrases.ts";
import type { AgentCallRunner } from "./run-call.ts";

const DEFAULT_MAX_ROUNDS = 200;

/** One request of the user's, from the moment it is made until the agent hands back. */
export interface Turn {
  /** Aborts on an interrupt, at the time limit and when the journal fails. */
  readonly signal: AbortSignal;
  /** Why the turn ends early. The first cause counts. */
  stop?: Stop;
  rounds: number;
  usage: Usage;
  answer: string;
  /** The last reply was cut short, so the next one continues its text. */
  answerGoesOn: boolean;
  /** What has happened since the model's last text. After completions alone, that text stays in the answer. */
  sinceAnswer: "nothing" | "completions" | "work";
  questions: string[];
  abort(stop: Stop): void;
  /** Frees the timer and the listener. */
  end(): void;
}

const limit = (options: AgentOptions, phrase: Phrase): Stop => ({
  status: "incomplete",
  reason: phrase[options.language ?? "en"],
});

export const failure = (options: AgentOptions, error: unknown): Stop & { reason: string } => ({
  status: "error",
  reason: messageOf(error, options.language),
});

export function beginTurn(options: AgentOptions, interrupt: AbortSignal | undefined): Turn {
  const controller = new AbortController();
  // Every call that runs at the same time listens, and past ten Node would print a warning of a leak.
  setMaxListeners(0, controller.signal);
  const { maxTime } = options;
  const onInterrupt = (): void => {
    // The user's interrupt outranks any other reason to stop.
    turn.stop = { status: "interrupted" };
    controller.abort();
  };
  const timer =
    maxTime === undefined
      ? undefined
      : setTimeout(
          () => turn.abort(limit(options, phrases.timeLimit(maxTime))),
          Math.min(maxTime * 1000, LONGEST_TIMER_MS),
        );
  const turn: Turn = {
    signal: controller.signal,
    rounds: 0,
    usage: NO_USAGE,
    answer: "",
    answerGoesOn: false,
    sinceAnswer: "nothing",
    questions: [],
    abort(stop): void {
      turn.stop ??= stop;
      controller.abort();
    },
    end(): void {
      clearTimeout(timer);
      interrupt?.removeEventListener("abort", onInterrupt);
    },
  };
  if (interrupt?.aborted) onInterrupt();
  interrupt?.addEventListener("abort", onInterrupt, { once: true });
  return turn;
}

function sinceAnswer({ sinceAnswer: before }: Turn, event: BareEvent): Turn["sinceAnswer"] {
  if (event.type === "tool_finished") return event.isError || !isPlanToolName(event.name) ? "work" : before;
  if (event.type === "request") return "work";
  if (event.type !== "plan_changed" || event.by !== "model" || before === "work") return before;
  if (event.changes.some(({ kind }) => kind === "added")) return "work";
  return event.changes.some((change) => change.kind === "status" && change.to === "completed") ? "completions" : before;
}

/** Keeps the turn's figures and its answer up to date. */
export function tally(turn: Turn, event: BareEvent): void {
  const spender = event.type === "subagent" ? event.event : event;
  if ("usage" in spender) turn.usage = addUsage(turn.usage, spender.usage);
  turn.sinceAnswer = sinceAnswer(turn, event);
  if (event.type !== "reply") return;
  const { text, calls } = event.message;
  turn.rounds += 1;
  if (text.trim()) {
    const isKept = turn.sinceAnswer === "completions" && !text.includes(turn.answer.trim());
    turn.answer = turn.answerGoesOn ? turn.answer + text : isKept ? `${turn.answer.trimEnd()}\n\n${text}` : text;
    turn.sinceAnswer = "nothing";
  }
  turn.answerGoesOn = event.stop !== "done" && calls.length === 0 && (turn.answerGoesOn || text.trim() !== "");
}

/** What sub-agents spend counts too. */
export function budgetSpent({ usage, rounds }: Turn, options: AgentOptions): Stop | undefined {
  const { tokenBudget = Number.POSITIVE_INFINITY, maxCost } = options;
  if (maxCost !== undefined && rounds > 0 && (usage.cost === undefined || usage.cost >= maxCost))
    return limit(options, usage.cost === undefined ? phrases.costUnknown : phrases.costLimit(maxCost));
  const spent = usage.inputTokens + usage.outputTokens;
  return spent >= tokenBudget ? limit(options, phrases.tokenLimit(tokenBudget)) : undefined;
}

function limitReached(turn: Turn, options: AgentOptions): Stop | undefined {
  const { maxRounds = DEFAULT_MAX_ROUNDS } = options;
  return turn.rounds >= maxRounds ? limit(options, phrases.roundLimit(maxRounds)) : budgetSpent(turn, options);
}

export async function outcomeOf(turn: Turn, planner: FullPlanner, conversation: string): Promise<Outcome> {
  const { status, ...rest } = await planner.endTurn(turn.stop);
  const { answer, rounds, usage } = turn;
  return { status, answer: answer.trim(), conversation, rounds, ...rest, usage };
}

export interface TurnMeans {
  options: AgentOptions;
  thread: Thread;
  planner: FullPlanner;
  runner: AgentCallRunner;
  /** What the user has typed since the last round. */
  inbox: Said[];
  /** For a sub-agent: whether a limit of the whole run has been reached. */
  sharedLimit?(): Stop | undefined;
}

/** This is where the planner's three hook points and the limits meet the loop. */
function policyFor(turn: Turn, { options, thread, planner, runner, inbox, sharedLimit }: TurnMeans): Policy {
  return {
    ...runner,
    beforeRound(): NextMove {
      turn.stop ??= sharedLimit?.() ?? limitReached(turn, options);
      if (turn.stop) return { next: "stop" };
      for (const event of inbox.splice(0).flatMap(eventsOf)) thread.emit(event);
      return { next: "go_on" };
    },
    async afterRound(calls): Promise<NextMove> {
      const note = [...runner.takeNotices(), await planner.afterRound(calls)].filter(Boolean).join("\n");
      if (turn.questions.length === 0) return { next: "go_on", note };
      turn.stop ??= { status: "needs_input" };
      turn.answer = turn.questions.join("\n");
      return { next: "stop", note };
    },
    insistsOnCalls: () => planner.save().rules.proof !== "basic",
    async beforeFinish(): Promise<NextMove> {
      const note = inbox.length > 0 ? undefined : await planner.beforeFinish({ signal: turn.signal });
      return { next: note || inbox.length > 0 ? "go_on" : "stop", note };
    },
  };
}

/** Runs the loop. However it ends, `turn.stop` says why and every call has a result. */
export async function playTurn(turn: Turn, means: TurnMeans): Promise<void> {
  const { options, thread } = means;
  try {
    const end = await runLoop(thread, policyFor(turn, means), turn.signal);
    if (end !== "stopped") turn.stop ??= limit(options, end === "refused" ? phrases.refused : phrases.cutShort);
  } catch (error) {
    turn.stop ??= failure(options, error);
  }
  answerOpenCalls(thread);
}

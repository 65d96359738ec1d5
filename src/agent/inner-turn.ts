// The one turn of an agent that works inside another's run: a sub-agent or the refuter.
import type { Permissions } from "../access/permissions.ts";
import { createHistory, shapesHistory } from "../loop/history.ts";
import { type Thread, tokensOfPrompt } from "../loop/thread.ts";
import type { Stop } from "../plan/outcome.ts";
import type { FullPlanner } from "../planner/planner.ts";
import type { Language } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import { type BareEvent, type Outcome, stamped } from "./events.ts";
import type { AgentOptions } from "./options.ts";
import { createCallRunner, type Gate } from "./run-call.ts";
import { beginTurn, outcomeOf, playTurn, type Turn, tally } from "./turn.ts";

/** What the outer run lends. The inner agent's events reach its journal and listeners, but never its history. */
export interface OuterRun {
  language: Language;
  permissions: Permissions;
  secrets: readonly string[];
  conversation: string;
  /** Whether a limit of the whole run has been reached. */
  sharedLimit?(): Stop | undefined;
  emit(event: BareEvent): void;
}

interface InnerAgent {
  /** Marks its events and its questions. */
  callId: string;
  options: Pick<AgentOptions, "model" | "maxRounds" | "tokenBudget" | "maxCost">;
  contextWindow: number;
  root: string;
  tools: ReadonlyMap<string, Tool>;
  request: string;
  /** Holds its turn while that lasts. */
  crew?: Set<Turn>;
  /** Makes the parts that need its own `emit`. */
  setUp(emit: OuterRun["emit"]): InnerParts;
}

export interface InnerParts extends Pick<Thread, "prompt" | "recap"> {
  planner: FullPlanner;
  gate: Gate;
}

export async function playInnerTurn(
  outer: OuterRun,
  inner: InnerAgent,
  signal: AbortSignal,
): Promise<{ outcome: Outcome; stop?: Stop }> {
  const { language, secrets, conversation, sharedLimit } = outer;
  const { callId, contextWindow, root, tools, crew } = inner;
  const options = { ...inner.options, language };
  const { model } = options;
  const history = createHistory();

  function emit(bare: BareEvent): void {
    const event = stamped(bare);
    if (shapesHistory(event)) history.apply(event);
    tally(turn, event);
    outer.emit({ type: "subagent", callId, event });
  }

  const { planner, prompt, gate, recap } = inner.setUp(emit);
  const promptTokens = tokensOfPrompt(prompt);
  const thread: Thread = { model, contextWindow, language, prompt, promptTokens, history, emit, recap };
  const permit: Permissions["permit"] = (action, signal, id) =>
    outer.permissions.permit(action, signal, `${callId}/${id}`);
  const runner = createCallRunner({ thread, planner, gate, permissions: { permit }, tools, secrets, root });

  const turn = beginTurn(options, signal);
  crew?.add(turn);
  try {
    emit({ type: "turn_started", conversation, model: model.name, goal: [] });
    emit({ type: "request", text: inner.request });
    const terms = await planner.startTurn();
    if (terms) emit({ type: "note", text: terms });
    await playTurn(turn, { options, thread, planner, runner, inbox: [], sharedLimit });
    const outcome = await outcomeOf(turn, planner, conversation);
    emit({ type: "turn_ended", outcome });
    return { outcome, stop: turn.stop };
  } finally {
    crew?.delete(turn);
    turn.end();
  }
}

import { type AgentEvent, addUsage, NO_USAGE } from "../agent/events.ts";
import type { Usage } from "../models/model.ts";
import { exitCodeOf } from "../plan/outcome.ts";
import { SIGNS_OF_A_TURN, type TurnReport } from "./report.ts";

/** A turn that never ended has not done its job, whatever it had proven by then. */
export const UNFINISHED_EXIT_CODE = exitCodeOf("incomplete", false);

/** Zeros mean that nothing was counted, not that nothing was spent. */
export function totalUsage(parts: readonly (Usage | null)[]): Usage | null {
  const total = parts.reduce<Usage>((sum, part) => addUsage(sum, part ?? NO_USAGE), NO_USAGE);
  return total.inputTokens + total.outputTokens > 0 ? total : null;
}

const newTurn = (number: number, startedAt: string): TurnReport => ({
  number,
  requests: [],
  model: null,
  status: "unfinished",
  exitCode: UNFINISHED_EXIT_CODE,
  reasons: [],
  answer: "",
  startedAt,
  durationMs: 0,
  rounds: 0,
  usage: null,
});

/** Adds what an event says of its turn, and begins a turn where one begins. */
export function followTurns(turns: TurnReport[], event: AgentEvent): void {
  const isOpen = turns.at(-1)?.status === "unfinished";
  const belongsInTurn = event.type === "turn_ended" || SIGNS_OF_A_TURN.includes(event.type);
  if (event.type === "turn_started" || (belongsInTurn && !isOpen)) turns.push(newTurn(turns.length + 1, event.time));
  const turn = turns.at(-1);
  if (!turn) return;
  if (turn.status === "unfinished")
    turn.durationMs = Math.max(0, Date.parse(event.time) - Date.parse(turn.startedAt)) || 0;
  if (event.type === "turn_started") turn.model = event.model || null;
  if (event.type === "request") turn.requests.push(event.text);
  const spender = event.type === "subagent" ? event.event : event;
  if ("usage" in spender) turn.usage = totalUsage([turn.usage, spender.usage]);
  if (event.type === "turn_ended") {
    const { status, exitCode, reasons, answer, usage } = event.outcome;
    Object.assign(turn, { status, exitCode, reasons, answer, usage: totalUsage([usage]) ?? turn.usage });
  }
}

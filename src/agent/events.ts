import type { StoredProfile } from "../assistant/profile.ts";
import type { LoopEvent } from "../loop/history.ts";
import type { ToolDefinition, Usage } from "../models/model.ts";
import type { PlanOutcome } from "../planner/interface.ts";
import type { PlannerEvent } from "../planner/options.ts";

/** How a turn ended. The harness computes it; nothing that the model says can raise the status. */
export interface Outcome extends PlanOutcome {
  /** The model's last words, or its question. */
  answer: string;
  /** The id for `--resume` and `planproof report`. Null where no conversation began. */
  conversation: string | null;
  /** Replies of the model in this turn. */
  rounds: number;
  usage: Usage;
}

export type BareEvent =
  | LoopEvent
  | PlannerEvent
  /** The first event of a conversation: what opens each of its requests. */
  | { type: "prompt"; system: string; tools: ToolDefinition[]; profile?: StoredProfile }
  | { type: "turn_started"; conversation: string; model: string; goal: string[] }
  | { type: "turn_ended"; outcome: Outcome }
  /** A section of `USER.md` was written, or removed if `content` is empty. */
  | { type: "memory_saved"; section: string; content: string }
  /** An event of the sub-agent that the `delegate` call `callId` started, from `turn_started` to `turn_ended`. */
  | { type: "subagent"; callId: string; event: AgentEvent };

/** Later releases add types of event and fields, so pass over those that you do not know. `time` is in ISO 8601. */
export type AgentEvent = BareEvent & { time: string };

/** The `callId` of the refuter's events, since no call starts it. */
export const REFUTER = "refuter";

export type EventOf<Type> = Extract<AgentEvent, { type: Type }>;

/** A message of the user's. Its `notes`, such as the text of a file, go before it, and are not the user's own words. */
export type Said = Omit<EventOf<"request">, "type" | "time"> & { notes?: readonly string[] };

export const eventsOf = ({ text, images = [], typed, attached = [], notes = [] }: Said): LoopEvent[] => [
  ...notes.map((note): LoopEvent => ({ type: "note", text: note })),
  {
    type: "request",
    text,
    ...(images.length > 0 && { images }),
    ...(typed && { typed }),
    ...(attached.length > 0 && { attached }),
  },
];

export const stamped = <Event extends object>(event: Event): Event & { time: string } => ({
  ...event,
  time: new Date().toISOString(),
});

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

/** Where the cost of some tokens is unknown, so is that of the sum. */
export function addUsage(a: Usage, b: Usage): Usage {
  const costs = [a, b].filter((part) => part.inputTokens + part.outputTokens > 0).map(({ cost }) => cost);
  const isKnown = costs.length > 0 && !costs.includes(undefined);
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    ...(isKnown && { cost: Math.round(((a.cost ?? 0) + (b.cost ?? 0)) * 1e9) / 1e9 }),
  };
}

/** The outcome of a run that failed before there was anything else to say. */
export const failedOutcome = (reason: string): Outcome => ({
  status: "error",
  answer: "",
  conversation: null,
  rounds: 0,
  exitCode: 1,
  reasons: [reason],
  findings: [{ kind: "stopped", message: reason }],
  witnesses: [],
  tasks: [],
  goal: [],
  filesChanged: [],
  usage: NO_USAGE,
});

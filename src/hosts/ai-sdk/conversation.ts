import * as z from "zod/mini";
import type { Stop } from "../../plan/outcome.ts";
import type { Planner, PlanOutcome } from "../../planner/interface.ts";
import type { PlannerOptions, SavedPlanner } from "../../planner/options.ts";
import { phrases as plannerPhrases } from "../../planner/phrases.ts";
import { createPlanner } from "../../planner/planner.ts";
import { messageOf, type Phrase, UserError } from "../../text/phrase.ts";
import { frameworkPhrases } from "../phrases.ts";
import { type CallOrder, createCallOrder } from "../tool-calls.ts";
import { anchorsOf, finishedCalls, marksOf, type Notes, type Prompt, type Request, type SentCall } from "./prompt.ts";

const savedNotes = z.optional(z.record(z.string(), z.string()));

/** Where the SDK's loop stands. The SDK does not say that it has stopped, so the last phase tells why it did. */
export type Phase =
  | { kind: "unused" }
  | { kind: "asking" }
  | { kind: "failed"; error: unknown }
  | { kind: "calling"; calls: readonly SentCall[]; sendBack?: string }
  | { kind: "stopped"; reason?: Phrase }
  | { kind: "ended"; outcome: Promise<PlanOutcome> };

export interface SdkLoop {
  readonly options: PlannerOptions;
  readonly planner: Planner;
  readonly notes: Notes;
  /** Of the model's replies, by which a history is known to be this conversation's. */
  readonly marks: Set<string>;
  /** The calls of the last reply that the SDK has dealt with. Any other waits for an approval or for the client. */
  readonly taken: Set<string>;
  order: CallOrder;
  phase: Phase;
  signal?: AbortSignal;
  /** Of the last message of the last request. */
  anchor?: string;
}

export function openConversation(options: PlannerOptions): SdkLoop {
  const planner = createPlanner(options);
  const notes = savedNotes.safeParse(options.state?.notes);
  if (!notes.success) throw new UserError(plannerPhrases.damagedState("notes"));
  return {
    options,
    planner,
    notes: notes.data ?? {},
    marks: new Set(),
    taken: new Set(),
    order: createCallOrder(),
    phase: { kind: "unused" },
  };
}

export const save = ({ planner, notes }: SdkLoop): SavedPlanner => ({ ...planner.save(), notes: { ...notes } });

/** The conversation that a history belongs to: the present one, or a new one once the present one is at rest. */
export function conversationFor(present: SdkLoop, prompt: Prompt): SdkLoop {
  const { phase, marks, signal, options } = present;
  const isOver = signal?.aborted || (phase.kind !== "asking" && phase.kind !== "calling");
  if (phase.kind === "asking" && !isOver) throw new UserError(frameworkPhrases.otherConversation);
  const replies = prompt.filter((message) => message.role === "assistant");
  if (marks.size === 0 || replies.some((reply) => marksOf(reply).some((mark) => marks.has(mark)))) return present;
  if (replies.length > 0 || !isOver) throw new UserError(frameworkPhrases.otherConversation);
  return openConversation({ ...options, state: undefined });
}

function stopOf({ phase, signal, taken, options: { language = "en" } }: SdkLoop): Stop | undefined {
  if (phase.kind === "stopped") return phase.reason && { status: "incomplete", reason: phase.reason[language] };
  if (signal?.aborted || phase.kind === "asking") return { status: "interrupted" };
  if (phase.kind === "failed") return { status: "error", reason: messageOf(phase.error, language) };
  if (phase.kind !== "calling") return { status: "error", reason: frameworkPhrases.neverAsked[language] };
  return phase.calls.every((call) => taken.has(call.toolCallId))
    ? { status: "incomplete", reason: frameworkPhrases.stepLimit[language] }
    : { status: "needs_input" };
}

export function endTurn(conversation: SdkLoop): Promise<PlanOutcome> {
  if (conversation.phase.kind === "ended") return conversation.phase.outcome;
  const outcome = conversation.planner.endTurn(stopOf(conversation));
  conversation.phase = { kind: "ended", outcome };
  return outcome;
}

/** Ends the round or starts the turn, whichever the history shows, and notes what the model must hear of it. */
export async function beforeRequest(conversation: SdkLoop, asking: Phase, request: Request): Promise<void> {
  const { prompt, abortSignal: signal } = request;
  const { planner, phase, notes } = conversation;
  const anchor = anchorsOf(prompt).at(-1) ?? "";
  const isRetry = phase.kind === "failed" && conversation.anchor === anchor;
  const calls = phase.kind === "calling" ? finishedCalls(prompt, phase.calls) : [];
  Object.assign(conversation, { phase: asking, signal, anchor, order: createCallOrder() });
  conversation.taken.clear();
  if (isRetry) return;
  if (phase.kind === "stopped") await planner.endTurn(stopOf({ ...conversation, phase }));
  const isSendBack = phase.kind === "calling" && phase.sendBack !== undefined;
  if (isSendBack && calls.length > 0) return;
  const note = await (calls.length > 0 ? planner.afterRound(calls) : planner.startTurn());
  if (note) notes[anchor] ??= note;
}

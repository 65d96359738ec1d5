import type { Model, ModelEvent, ToolDefinition } from "../models/model.ts";
import type { Language } from "../text/phrase.ts";
import { estimateTokens, type History, type LoopEvent } from "./history.ts";

/** What opens every request of a conversation, byte for byte. */
export interface Prompt {
  system: string;
  tools: ToolDefinition[];
}

/** A conversation, as far as the loop knows it. */
export interface Thread {
  model: Model;
  /** The model's window in tokens, lowered when a server turns out to have less. */
  contextWindow: number;
  /** The model for which `contextWindow` has been looked up, or learned from its server. */
  windowKnownFor?: Model;
  wasSummaryRefused?: boolean;
  readonly prompt: Prompt;
  readonly promptTokens: number;
  readonly history: History;
  readonly language: Language;
  /** Must apply the event to `history` before it returns. */
  emit(event: LoopEvent): void;
  /** What must outlive a summary, in at most about this many tokens. */
  recap(maxTokens: number): Promise<string>;
}

export const tokensOfPrompt = (prompt: Prompt): number => estimateTokens(prompt.system + JSON.stringify(prompt.tools));

export function forwardModelEvent(thread: Thread, event: ModelEvent): void {
  if (event.type === "text") thread.emit(event);
  else if (event.type === "retry") thread.emit({ ...event, cause: event.cause[thread.language] });
  else thread.emit({ type: "warning", message: event.message[thread.language] });
}

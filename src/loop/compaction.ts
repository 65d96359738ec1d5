import { ContextOverflow, type Reply } from "../models/model.ts";
import { fitText } from "./fit.ts";
import { estimateTokens } from "./history.ts";
import { forwardModelEvent, type Thread } from "./thread.ts";
import { transcriptOf } from "./transcript.ts";
import { afterCompaction, NO_SUMMARY, SUMMARY_SYSTEM, summaryRequest } from "./wording.ts";

/** Shares of the window. What is kept after a compaction leaves room for the largest result and a reply. */
const SHARE = { full: 0.75, worthCompacting: 0.1, transcript: 0.65, summary: 0.12, essentials: 0.25, result: 0.2 };

/** More than any reply needs, so that a large window is not compacted early. */
const MAX_RESERVE = 40_000;
const MAX_RESULT_TOKENS = 30_000;
const MIN_TRANSCRIPT_TOKENS = 250;

/** Cuts a tool result so that it alone cannot fill the window. */
export const fitResult = (thread: Thread, text: string): string =>
  fitText(text, Math.min(MAX_RESULT_TOKENS, thread.contextWindow * SHARE.result));

export function isNearlyFull({ history, contextWindow, promptTokens }: Thread): boolean {
  const limit = Math.max(contextWindow * SHARE.full, contextWindow - MAX_RESERVE);
  return history.tokens(promptTokens) > limit && history.compactable() > contextWindow * SHARE.worthCompacting;
}

export function learnWindow(thread: Thread, overflow: ContextOverflow): void {
  thread.contextWindow = Math.min(thread.contextWindow, overflow.contextWindow ?? thread.contextWindow);
}

/** The history goes out as one text and without tools: any part of it can be shortened, and no call can come back. */
async function summarise(thread: Thread, signal: AbortSignal): Promise<Reply> {
  for (let budget = thread.contextWindow * SHARE.transcript; ; ) {
    const transcript = transcriptOf(thread.history.messages, budget);
    try {
      return await thread.model.reply({
        system: SUMMARY_SYSTEM,
        tools: [],
        messages: [{ role: "user", text: summaryRequest(transcript) }],
        signal,
        onEvent: (event) => event.type !== "text" && forwardModelEvent(thread, event),
      });
    } catch (error) {
      if (!(error instanceof ContextOverflow) || budget < MIN_TRANSCRIPT_TOKENS) throw error;
      learnWindow(thread, error);
      budget = Math.min(budget / 2, estimateTokens(transcript) / 2, thread.contextWindow * SHARE.transcript);
    }
  }
}

/** Replaces the history by a summary, and by what must not depend on one. If it fails, the history is as it was. */
export async function compact(thread: Thread, signal: AbortSignal): Promise<void> {
  thread.emit({ type: "compaction_started" });
  const { message, usage } = await summarise(thread, signal);
  const summary = fitText(message.text.trim() || NO_SUMMARY, thread.contextWindow * SHARE.summary);
  const essentials = await thread.essentials(thread.contextWindow * SHARE.essentials);
  thread.emit({ type: "compacted", text: afterCompaction(summary, essentials), usage });
}

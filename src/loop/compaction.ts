import { ContextOverflow, type Message, type Reply } from "../models/model.ts";
import { UserError } from "../text/phrase.ts";
import { estimateTokens, fitText } from "./history.ts";
import { goingOnUncompacted, summaryRefused } from "./phrases.ts";
import { forwardModelEvent, type Thread } from "./thread.ts";
import { afterCompaction, NO_SUMMARY, SUMMARY_SYSTEM, summaryRequest } from "./wording.ts";

/** Enough to tell what a call was and how it ended. */
const SHORTENED_TOKENS = 80;

interface Passage {
  text: string;
  /** Calls and their results give way before anything that was said. */
  isBulk: boolean;
}

function passagesOf(message: Message): Passage[] {
  if (message.role === "user") return [{ text: `[user]\n${message.text}`, isBulk: false }];
  if (message.role === "tool") return [{ text: `[tool result]\n${message.text}`, isBulk: true }];
  const calls = message.calls.map((call) => ({ text: `[tool call] ${call.name} ${call.arguments}`, isBulk: true }));
  return message.text ? [{ text: `[agent]\n${message.text}`, isBulk: false }, ...calls] : calls;
}

/** The history as one text of at most about `maxTokens`. The oldest tool traffic is shortened first. */
function transcriptOf(messages: readonly Message[], maxTokens: number): string {
  const passages = messages.flatMap(passagesOf);
  let excess = passages.reduce((sum, passage) => sum + estimateTokens(passage.text) + 1, 0) - maxTokens;
  const texts = passages.map(({ text, isBulk }) => {
    if (excess <= 0 || !isBulk) return text;
    const tokens = estimateTokens(text);
    const shortened = fitText(text, Math.max(SHORTENED_TOKENS, tokens - excess));
    excess -= tokens - estimateTokens(shortened);
    return shortened;
  });
  return fitText(texts.join("\n\n"), maxTokens);
}

/** Shares of the window. What is kept after a compaction leaves room for the largest result and a reply. */
const SHARE = { full: 0.75, worthCompacting: 0.1, transcript: 0.65, summary: 0.12, recap: 0.25, result: 0.2 };

/** More than any reply needs, so that a large window is not compacted early. */
const MAX_RESERVE = 40_000;
const MAX_RESULT_TOKENS = 30_000;
const MIN_TRANSCRIPT_TOKENS = 250;
/** Up to here nearly every hosted model has room, so a short conversation never pays for looking its window up. */
const LOOK_UP_TOKENS = 90_000;

class SummaryRefused extends UserError {}

/** Cuts a tool result so that it alone cannot fill the window. */
export const fitResult = (thread: Thread, text: string): string =>
  fitText(text, Math.min(MAX_RESULT_TOKENS, thread.contextWindow * SHARE.result));

function isNearlyFull({ history, contextWindow, promptTokens }: Thread): boolean {
  const limit = Math.max(contextWindow * SHARE.full, contextWindow - MAX_RESERVE);
  return history.tokens(promptTokens) > limit && history.compactable() > contextWindow * SHARE.worthCompacting;
}

export function learnWindow(thread: Thread, overflow: ContextOverflow): void {
  thread.windowKnownFor = thread.model;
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
  const { message, usage, stop } = await summarise(thread, signal);
  if (stop === "refusal") throw new SummaryRefused(summaryRefused);
  const summary = fitText(message.text.trim() || NO_SUMMARY, thread.contextWindow * SHARE.summary);
  const recap = await thread.recap(thread.contextWindow * SHARE.recap);
  thread.emit({ type: "compacted", text: afterCompaction(summary, recap), usage });
  thread.wasSummaryRefused = false;
}

/** Compacts ahead of an overflow. Once a summary has been refused, the history is used for as long as it fits. */
export async function makeRoom(thread: Thread, signal: AbortSignal): Promise<void> {
  const { model, history } = thread;
  if (thread.windowKnownFor !== model && history.tokens(thread.promptTokens) > LOOK_UP_TOKENS) {
    thread.windowKnownFor = model;
    if (thread.contextWindow === model.contextWindow)
      thread.contextWindow = (await model.lookUpWindow?.()) ?? thread.contextWindow;
  }
  if (thread.wasSummaryRefused || !isNearlyFull(thread)) return;
  try {
    await compact(thread, signal);
  } catch (error) {
    if (!(error instanceof SummaryRefused)) throw error;
    thread.wasSummaryRefused = true;
    thread.emit({ type: "warning", message: goingOnUncompacted[thread.language] });
  }
}

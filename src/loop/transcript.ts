import type { Message } from "../models/model.ts";
import { fitText } from "./fit.ts";
import { estimateTokens } from "./history.ts";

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
export function transcriptOf(messages: readonly Message[], maxTokens: number): string {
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

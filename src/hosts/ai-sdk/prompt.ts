import { createHash } from "node:crypto";
import type { wrapLanguageModel } from "ai";
import type { FinishedCall } from "../../planner/interface.ts";

export type ProviderModel = ReturnType<typeof wrapLanguageModel>;
export type Request = Parameters<ProviderModel["doGenerate"]>[0];
export type Prompt = Request["prompt"];
type Message = Prompt[number];

/** Text for the model, by the anchor of the message that it follows. */
export type Notes = Record<string, string>;

export interface SentCall {
  toolCallId: string;
  toolName: string;
  input: string;
}

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 16);

/** What tells a message from others, and survives its way through a database or a chat interface. */
export function marksOf(message: Message): string[] {
  if (message.role === "system") return [];
  const ids = message.content.flatMap((part) => ("toolCallId" in part ? part.toolCallId : []));
  const text = message.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  return ids.length > 0 ? ids : [digest(text)];
}

/** A name for each message that stays the same while the history grows, even if the user repeats themselves. */
export function anchorsOf(prompt: Prompt): string[] {
  const seen = new Map<string, number>();
  return prompt.map((message) => {
    const key = `${message.role} ${marksOf(message).toSorted()[0] ?? ""}`;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return `${key} ${count}`;
  });
}

/** Those of the calls that have a result after the model's last reply. */
export function finishedCalls(prompt: Prompt, calls: readonly SentCall[]): FinishedCall[] {
  const results = prompt
    .slice(prompt.findLastIndex((message) => message.role === "assistant") + 1)
    .flatMap((message) => (message.role === "tool" ? message.content : []))
    .filter((part) => part.type === "tool-result");
  return calls.flatMap(({ toolCallId, toolName, input }) => {
    const result = results.find((part) => part.toolCallId === toolCallId);
    return result ? { name: toolName, input, result: JSON.stringify(result.output) } : [];
  });
}

/** The SDK keeps no message but its own, so every request gets each note again, in the place where it first stood. */
export function withNotes(prompt: Prompt, notes: Notes): Prompt {
  const anchors = anchorsOf(prompt);
  return prompt.flatMap((message, index): Message[] => {
    const text = notes[anchors[index] ?? ""];
    return text ? [message, { role: "user", content: [{ type: "text", text }] }] : [message];
  });
}

/** The guide joins the user's own system message, since some servers take only one. */
export function withGuide(prompt: Prompt, guide: string): Prompt {
  if (!guide) return prompt;
  const [first, ...rest] = prompt;
  return first?.role === "system"
    ? [{ ...first, content: `${first.content}\n\n${guide}` }, ...rest]
    : [{ role: "system", content: guide }, ...prompt];
}

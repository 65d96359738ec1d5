import * as z from "zod/mini";
import { parseJson } from "../text/json.ts";
import { reportedFailure } from "./failure.ts";
import type { Reply, Usage } from "./model.ts";
import { type Draft, type DraftCall, type Events, parseEvent } from "./protocol.ts";
import type { Target } from "./target.ts";

const STOPS: Record<string, Reply["stop"]> = {
  length: "length",
  max_tokens: "length",
  model_length: "length",
  content_filter: "refusal",
};
const FAILED =
  /^(error|abort|insufficient_system_resource|network_error|model_context_window_exceeded)$|MALFORMED_FUNCTION_CALL/;

const text = z.nullish(z.string());
const count = z.nullish(z.number());
const anything = z.optional(z.unknown());
const Detail = z.record(z.string(), z.unknown());
const CallDelta = z.object({
  index: count,
  id: z.nullish(z.union([z.string(), z.number()])),
  function: z.nullish(z.object({ name: text, arguments: anything })),
  extra_content: anything,
});
const Delta = z.object({
  content: z.nullish(z.union([z.string(), z.array(z.object({ text }))])),
  refusal: text,
  reasoning_content: text,
  reasoning: text,
  reasoning_details: z.nullish(z.array(Detail)),
  tool_calls: z.nullish(z.array(CallDelta)),
});
const Tokens = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_cache_hit_tokens: count,
  prompt_tokens_details: z.nullish(z.object({ cached_tokens: count })),
});
const Choice = z.object({ delta: z.nullish(Delta), message: z.nullish(Delta), finish_reason: text, error: anything });
const Chunk = z.object({ choices: z.nullish(z.array(Choice)), usage: z.nullish(Tokens) });

/** The reasoning, under the names that it came with, and each call's `extra_content` (null where it had none). */
export const ChatReplay = z.object({
  reasoning_content: z.optional(z.string()),
  reasoning: z.optional(z.string()),
  reasoning_details: z.optional(z.array(Detail)),
  extras: z.optional(z.array(z.unknown())),
});
type ChatReplay = z.infer<typeof ChatReplay>;
type Detail = z.infer<typeof Detail>;

interface OpenCall extends DraftCall {
  index: number | undefined;
  extra?: unknown;
}

const isWhole = (json: string): boolean => json.trimEnd().endsWith("}") && parseJson(json) !== undefined;

/** A name starts a new call, except from servers that repeat the name with every piece of the arguments. */
function continues(call: OpenCall, next: DraftCall): boolean {
  if (!next.name || !call.name) return true;
  if (next.name !== call.name || (next.id && next.id !== call.id) || !next.arguments) return false;
  return call.arguments ? !isWhole(call.arguments) : next.id !== "" || !isWhole(next.arguments);
}

function addCallDelta(calls: OpenCall[], delta: z.infer<typeof CallDelta>): void {
  const given = delta.function?.arguments ?? "";
  const next = {
    id: String(delta.id ?? ""),
    name: delta.function?.name ?? "",
    arguments: typeof given === "string" ? given : JSON.stringify(given),
  };
  const index = delta.index ?? undefined;
  const atIndex = calls.filter((call) => index === undefined || call.index === index);
  let call = atIndex.findLast(({ id }) => id && id === next.id) ?? atIndex.at(-1);
  if (!next.name && !next.id) call ??= calls.at(-1);
  if (!call || !continues(call, next)) {
    call = { id: "", name: "", arguments: "", index };
    calls.push(call);
  }
  call.id ||= next.id;
  call.name ||= next.name;
  call.arguments += next.arguments;
  call.extra = delta.extra_content ?? call.extra;
}

/** OpenRouter streams one block of reasoning as many details, and its signature holds only for the whole. */
function addDetail(details: Detail[], next: Detail): void {
  const last = details.at(-1);
  const field = next.type === "reasoning.summary" ? "summary" : "text";
  const isPiece = next.type === "reasoning.text" || next.type === "reasoning.summary";
  if (!last || !isPiece || last.type !== next.type || last.index !== next.index || last.signature) {
    details.push(next);
    return;
  }
  const whole = `${last[field] ?? ""}${next[field] ?? ""}`;
  for (const [key, value] of Object.entries(next)) if (value) last[key] = value;
  last[field] = whole;
}

function addReasoning(replay: ChatReplay, delta: z.infer<typeof Delta>): void {
  for (const field of ["reasoning_content", "reasoning"] as const) {
    if (delta[field]) replay[field] = (replay[field] ?? "") + delta[field];
  }
  for (const detail of delta.reasoning_details ?? []) {
    replay.reasoning_details ??= [];
    addDetail(replay.reasoning_details, detail);
  }
}

function replayFrom({ reasoning, ...rest }: ChatReplay, calls: OpenCall[]): ChatReplay | undefined {
  // Beside either of the other two fields, `reasoning` only repeats it.
  const replay: ChatReplay = reasoning && Object.keys(rest).length === 0 ? { reasoning } : rest;
  if (calls.some(({ extra }) => extra)) replay.extras = calls.map(({ extra }) => extra ?? null);
  return Object.keys(replay).length > 0 ? replay : undefined;
}

function usageOf(tokens: z.infer<typeof Tokens>): Usage {
  const inputTokens = tokens.prompt_tokens ?? 0;
  return {
    inputTokens,
    cachedTokens: tokens.prompt_cache_hit_tokens ?? tokens.prompt_tokens_details?.cached_tokens ?? 0,
    // Gemini counts thinking in the total only.
    outputTokens: Math.max(tokens.completion_tokens ?? 0, (tokens.total_tokens ?? 0) - inputTokens),
  };
}

/** A finish reason closes the stream, and so does `[DONE]`: some servers send only one of the two. */
export async function readChatStream(
  target: Target,
  events: Events,
  onText: (text: string) => void,
): Promise<Draft | undefined> {
  const draft: Draft = { text: "", calls: [], stop: "done", usage: usageOf({}) };
  const calls: OpenCall[] = [];
  const reasoning: ChatReplay = {};
  let hasBegun = false;
  let isClosed = false;
  for await (const { data } of events) {
    if (data.startsWith("[DONE]")) {
      isClosed = hasBegun;
      break;
    }
    if (!data.trim()) continue;
    const { choices, usage } = parseEvent(target, Chunk, data);
    if (usage) draft.usage = usageOf(usage);
    const choice = choices?.[0];
    if (!choice) continue;
    hasBegun = true;
    const reason = choice.finish_reason ?? "";
    if (choice.error || FAILED.test(reason))
      throw reportedFailure(target, JSON.stringify({ error: choice.error ?? reason }));
    const delta = choice.delta ?? choice.message ?? {};
    const content = Array.isArray(delta.content)
      ? delta.content.map((part) => part.text ?? "").join("")
      : delta.content;
    const piece = content || delta.refusal || "";
    draft.text += piece;
    onText(piece);
    addReasoning(reasoning, delta);
    for (const call of delta.tool_calls ?? []) addCallDelta(calls, call);
    draft.stop = delta.refusal ? "refusal" : (STOPS[reason.replace(/:.*/, "")] ?? draft.stop);
    isClosed ||= reason !== "";
  }
  const made = calls.filter((call) => call.name || call.arguments);
  return isClosed ? { ...draft, calls: made, replay: replayFrom(reasoning, made) } : undefined;
}

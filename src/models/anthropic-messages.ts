import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { Stream } from "@anthropic-ai/sdk/core/streaming";
import type { MessageCreateParamsStreaming } from "@anthropic-ai/sdk/resources/messages";
import * as z from "zod/mini";
import { createBodyMaker, createWireCache, toJson, type WireCache, wellFormed } from "./body.ts";
import { idIn, validName } from "./calls.ts";
import type { AssistantMessage, Message, ModelRequest, Reply, ToolCall } from "./model.ts";
import {
  type Draft,
  type DraftCall,
  type Events,
  type Fetch,
  type Protocol,
  parseEvent,
  replayOf,
} from "./protocol.ts";
import { PROVIDERS } from "./providers.ts";
import { CLIENT_OPTIONS, REQUEST_HEADERS, withoutEnvironment } from "./sdk.ts";
import type { Effort, Target } from "./target.ts";
import { BLANK } from "./wording.ts";

const MAX_TOKENS = 64_000;
const ID_FORM = /^[\w-]+$/;
const CACHE_MARK = { type: "ephemeral" } as const;
const STOPS: Record<string, Reply["stop"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  pause_turn: "pause",
  refusal: "refusal",
};

const text = z.nullish(z.string());
const count = z.nullish(z.number());
const Block = z.looseObject({ type: z.string(), text, thinking: text, signature: text, id: text, name: text });
const Tokens = z.nullish(
  z.object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  }),
);
const StreamEvent = z.object({
  type: text,
  index: count,
  message: z.nullish(z.object({ usage: Tokens })),
  content_block: z.nullish(Block),
  delta: z.nullish(z.object({ text, thinking: text, signature: text, partial_json: text, stop_reason: text })),
  usage: Tokens,
});
/** The content blocks in order. A `tool_use` block only keeps the place of the message's next call. */
const Replay = z.array(Block);
type Block = z.infer<typeof Block>;

/** The arguments go in as text, since parsing them would reorder numeric keys and round long numbers. */
function toolUse(call: ToolCall): string {
  const opening = toJson({ type: "tool_use", id: idIn(ID_FORM, call.id), name: validName(call.name) });
  return `${opening.slice(0, -1)},"input":${wellFormed(call.arguments)}}`;
}

function assistantBlocks(target: Target, message: AssistantMessage): string[] {
  const stored = replayOf(target, Replay, message) ?? [{ type: "text", text: message.text }];
  const calls = message.calls.map(toolUse);
  const blocks = stored.flatMap((block) => {
    if (block.type === "tool_use") return calls.splice(0, 1);
    return block.type === "text" && !block.text?.trim() ? [] : [toJson(block)];
  });
  return [...blocks, ...calls];
}

/** A message's content blocks, without the brackets: neighbours of one role share a turn. */
function encodeBlocks(target: Target, message: Message): string {
  if (message.role === "assistant") return assistantBlocks(target, message).join(",");
  const said = { type: "text", text: message.text.trim() ? message.text : BLANK };
  const images = (message.images ?? []).map(({ mediaType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mediaType, data },
  }));
  if (message.role === "user") return [...images, said].map(toJson).join(",");
  const content = images.length > 0 ? [said, ...images] : said.text;
  const is_error = message.isError || undefined;
  return toJson({ type: "tool_result", tool_use_id: idIn(ID_FORM, message.callId), content, is_error });
}

const PUNCTUATION = {
  user: Buffer.from('{"role":"user","content":['),
  assistant: Buffer.from('{"role":"assistant","content":['),
  comma: Buffer.from(","),
  close: Buffer.from("]}"),
  mark: Buffer.from(`,"cache_control":${JSON.stringify(CACHE_MARK)}}`),
};

/**
 * The last two user turns end in a cache mark. The newer one writes the cache. The older one is where the last request
 * wrote it, which the server would not find by itself behind a round of more than twenty blocks.
 */
function encodeTurns(messages: readonly Message[], cache: WireCache): Buffer[] {
  const pieces: Buffer[] = [];
  const userEnds: number[] = [];
  let open: "user" | "assistant" | undefined;
  for (const message of messages) {
    const blocks = cache.of(message);
    if (blocks.length === 0) continue;
    const role = message.role === "assistant" ? "assistant" : "user";
    if (role === open) pieces.push(PUNCTUATION.comma);
    else if (open) pieces.push(PUNCTUATION.close, PUNCTUATION.comma, PUNCTUATION[role]);
    else pieces.push(PUNCTUATION[role]);
    if (role === "user" && open === "user") userEnds.pop();
    if (role === "user") userEnds.push(pieces.length);
    pieces.push(blocks);
    open = role;
  }
  for (const at of userEnds.slice(-2)) {
    const block = pieces[at];
    if (block) pieces[at] = Buffer.concat([block.subarray(0, -1), PUNCTUATION.mark]);
  }
  if (open) pieces.push(PUNCTUATION.close);
  return pieces;
}

function effortFields(effort: Effort | undefined): Pick<MessageCreateParamsStreaming, "thinking" | "output_config"> {
  if (!effort) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  return { thinking: { type: "adaptive" }, output_config: { effort: effort === "minimal" ? "low" : effort } };
}

function fieldsOf(
  target: Target,
  { system, tools }: ModelRequest,
  maxTokens: number,
): Omit<MessageCreateParamsStreaming, "messages"> {
  const offered = tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters }));
  return {
    model: target.id,
    max_tokens: maxTokens,
    stream: true,
    ...effortFields(target.effort),
    system: system.trim() ? [{ type: "text", text: system, cache_control: CACHE_MARK }] : undefined,
    tools: offered.length > 0 ? offered : undefined,
  };
}

/** Which headers carry the key. Anthropic takes a bearer token, and many gateways still look in `x-api-key`. */
type KeyPlace = "bearer" | "x-api-key" | "both";

/** Where to put the key after this complaint: a server that refuses both headers gets each of them in turn. */
function nextKeyPlace(place: KeyPlace, complaint: string): KeyPlace {
  if (place === "both" && /authorization/i.test(complaint) && /x-api-key/i.test(complaint)) return "x-api-key";
  return place === "x-api-key" && /authenticat|authoriz|bearer/i.test(complaint) ? "bearer" : place;
}

async function open({ apiKey, url }: Target, place: KeyPlace, body: Buffer, fetch: Fetch): Promise<Events> {
  const client = withoutEnvironment(
    () => new BaseAnthropic({ ...CLIENT_OPTIONS, apiKey, fetch, openTelemetry: false }),
  );
  const headers = {
    ...REQUEST_HEADERS,
    authorization: place === "x-api-key" ? null : `Bearer ${apiKey}`,
    "x-api-key": place === "bearer" ? null : apiKey,
  };
  return Stream.rawEvents(await client.post(url.href, { body, headers }).asResponse());
}

function contentOf(parts: { block: Block; json: string }[]): Pick<Draft, "text" | "calls" | "replay"> {
  const calls: DraftCall[] = [];
  const blocks = parts.map(({ block, json }): Block => {
    if (block.type === "text") return { type: "text", text: block.text ?? "" };
    if (block.type !== "tool_use") return block;
    // The opening block's `input` is an empty placeholder, except from gateways that send no deltas.
    const whole = JSON.stringify(block.input ?? {}).replace(/^\{\}$/, "");
    calls.push({ id: block.id ?? "", name: block.name ?? "", arguments: json || whole });
    return { type: "tool_use" };
  });
  // A message may not end in thinking, as one does that was cut short there.
  const kept = blocks.slice(0, blocks.findLastIndex((block) => block.type === "tool_use" || block.text?.trim()) + 1);
  const isPlain = kept.every(({ type }, index) => type === "tool_use" || (type === "text" && index === 0));
  return { text: blocks.map((block) => block.text ?? "").join(""), calls, replay: isPlain ? undefined : kept };
}

async function read(target: Target, events: Events, onText: (text: string) => void): Promise<Draft | undefined> {
  const parts = new Map<unknown, { block: Block; json: string }>();
  let [fresh, written, cachedTokens, outputTokens] = [0, 0, 0, 0];
  let stop: Reply["stop"] = "done";
  for await (const { data } of events) {
    if (!data || data === "[DONE]") continue;
    const { type, index, content_block, delta, ...event } = parseEvent(target, StreamEvent, data);
    const tokens = event.usage ?? event.message?.usage;
    fresh = tokens?.input_tokens || fresh;
    written = tokens?.cache_creation_input_tokens || written;
    cachedTokens = tokens?.cache_read_input_tokens || cachedTokens;
    outputTokens = tokens?.output_tokens || outputTokens;
    if (content_block) parts.set(index, { block: content_block, json: "" });
    onText(content_block?.text ?? delta?.text ?? "");
    const part = parts.get(index);
    if (part && delta) {
      part.json += delta.partial_json ?? "";
      for (const field of ["text", "thinking", "signature"] as const) {
        if (delta[field]) part.block[field] = (part.block[field] ?? "") + delta[field];
      }
    }
    if (delta?.stop_reason) stop = STOPS[delta.stop_reason] ?? "done";
    if (type === "message_stop") {
      const usage = { inputTokens: fresh + written + cachedTokens, cachedTokens, outputTokens };
      return { ...contentOf([...parts.values()]), stop, usage, writtenTokens: written };
    }
  }
  return undefined;
}

export function anthropicMessages(target: Target): Protocol {
  const cache = createWireCache((message) => encodeBlocks(target, message));
  const bodyOf = createBodyMaker("messages");
  let maxTokens = MAX_TOKENS;
  let keyPlace: KeyPlace = target.isBearer || target.url.origin === PROVIDERS.anthropic.baseUrl ? "bearer" : "both";
  return {
    encode: (request) => bodyOf(fieldsOf(target, request, maxTokens), encodeTurns(request.messages, cache)),
    open: (body, fetch) => open(target, keyPlace, body, fetch),
    read: (events, onText) => read(target, events, onText),
    adapt(complaint, { messages }): boolean {
      const refused = keyPlace;
      keyPlace = nextKeyPlace(refused, complaint);
      if (keyPlace !== refused) return true;
      // Thinking is signed together with all that came before it, which a summary request or a new prompt changes.
      if (/signature|thinking.{0,40}(prefix|modified)/i.test(complaint) && /thinking/i.test(complaint))
        return cache.dropReplay(messages);
      const allowed = Number(/max_tokens: \d+ (?:>|\\u003e) (\d+)/.exec(complaint)?.[1]);
      if (!(allowed > 0 && allowed < maxTokens)) return false;
      maxTokens = allowed;
      return true;
    },
  };
}

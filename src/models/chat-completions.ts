import { createBodyMaker, createWireCache, joined, toJson, type WireCache, wellFormed } from "./body.ts";
import { idIn, validName } from "./calls.ts";
import { ChatReplay, readChatStream } from "./chat-stream.ts";
import { dataUrlOf, type Image } from "./image.ts";
import { type AssistantMessage, imagesIn, type Message, type ModelRequest } from "./model.ts";
import { openAiOpener } from "./openai-client.ts";
import { type Protocol, replayOf } from "./protocol.ts";
import type { Target } from "./target.ts";
import { IMAGES_OF_RESULTS } from "./wording.ts";

/**
 * - `reasoning_always`: every assistant message must have `reasoning_content`.
 * - `reasoning_never`: no message may have it.
 * - `strict_turns`: a user message may not follow a tool message or another user message.
 * - `short_ids`: call ids must be nine letters and digits.
 * - `no_usage_option`: `stream_options` is refused.
 */
type Quirk = "reasoning_always" | "reasoning_never" | "strict_turns" | "short_ids" | "no_usage_option";

/** How a server whose name tells nothing gives its quirks away. */
const COMPLAINTS: [Quirk, RegExp][] = [
  ["reasoning_always", /reasoning_content.{0,60}(passed back|missing)|missing.{0,20}reasoning_content/i],
  ["reasoning_never", /^(?=.*reasoning(_content)?['"`\\])(?=.*assistant)(?=.*(unsupported|not permitted))/is],
  ["strict_turns", /role .{1,2}user.{1,2} after role .{1,2}tool|roles must alternate/i],
  ["short_ids", /tool call id.{0,120}(length (of )?9)/i],
  ["no_usage_option", /stream_options/],
];

/** Google's documented stand-in for the signature of a call that Gemini did not write. */
const UNSIGNED = { google: { thought_signature: "skip_thought_signature_validator" } };
/** DeepSeek's own limit without thinking is too low to write a long file. */
const DEEPSEEK_MAX_TOKENS = 65_536;

function knownQuirks({ provider, id, url }: Target): Quirk[] {
  if (provider === "deepseek" || /(^|\.)deepseek\.com$/.test(url.hostname)) return ["reasoning_always"];
  if (/(^|\.)mistral\.ai$/.test(url.hostname)) return ["strict_turns", "short_ids", "no_usage_option"];
  return /(mis|mix|codes|devs|magis|minis)tral/i.test(id) ? ["strict_turns", "short_ids"] : [];
}

/** With less, a reply would be cut off inside its first call. */
const LEAST_MAX_TOKENS = 256;

function providerFields({ provider, id, effort }: Target): object {
  const upToHigh = effort === "xhigh" || effort === "max" ? "high" : effort;
  switch (provider) {
    case "deepseek":
      return {
        max_tokens: DEEPSEEK_MAX_TOKENS,
        ...(effort === "none" ? { thinking: { type: "disabled" } } : { reasoning_effort: effort }),
      };
    case "openrouter":
      // Claude caches only when asked. A mark at the top moves along with the end of the conversation.
      return {
        reasoning: effort && { effort },
        cache_control: /claude|^~?anthropic\//i.test(id) ? { type: "ephemeral" } : undefined,
      };
    case "gemini":
      return { reasoning_effort: upToHigh };
    case "ollama":
      return { reasoning_effort: effort === "minimal" ? "low" : upToHigh };
    default:
      return { reasoning_effort: effort };
  }
}

function fieldsOf(
  target: Target,
  { tools }: ModelRequest,
  quirks: ReadonlySet<Quirk>,
): { model: string } & Record<string, unknown> {
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return {
    model: target.id,
    stream: true,
    stream_options: quirks.has("no_usage_option") ? undefined : { include_usage: true },
    ...providerFields(target),
    tools: offered.length > 0 ? offered : undefined,
  };
}

const wireId = (id: string, quirks: ReadonlySet<Quirk>): string =>
  quirks.has("short_ids") ? idIn(/^[a-z\d]{9}$/i, id) : id;

function assistantFields(target: Target, message: AssistantMessage, quirks: ReadonlySet<Quirk>): object {
  const { extras, ...reasoning } = replayOf(target, ChatReplay, message) ?? {};
  const isGemini = target.provider === "gemini";
  const calls = message.calls.map((call, index) => ({
    id: wireId(call.id, quirks),
    type: "function",
    function: { name: validName(call.name), arguments: wellFormed(call.arguments) },
    extra_content: extras?.[index] ?? (isGemini && index === 0 && !extras ? UNSIGNED : undefined),
  }));
  return {
    role: "assistant",
    // Local chat templates trip over null; the hosted translators make an empty text part of "", and refuse that.
    content: message.text || (isGemini || target.provider === "openrouter" ? null : ""),
    ...(quirks.has("reasoning_always") ? { reasoning_content: "" } : {}),
    ...(quirks.has("reasoning_never") ? {} : reasoning),
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

function contentOf(message: Message): string | object[] {
  const images = imagesIn(message).map((image) => ({ type: "image_url", image_url: { url: dataUrlOf(image) } }));
  return images.length > 0 ? [{ type: "text", text: message.text }, ...images] : message.text;
}

function encodeMessage(target: Target, message: Message, quirks: ReadonlySet<Quirk>): string {
  if (message.role === "user") return toJson({ role: "user", content: contentOf(message) });
  if (message.role === "tool") {
    // Where no user message may follow a result, the result itself is the only place for its images.
    const content = quirks.has("strict_turns") ? contentOf(message) : message.text;
    return toJson({ role: "tool", tool_call_id: wireId(message.callId, quirks), content });
  }
  return message.text || message.calls.length > 0 ? toJson(assistantFields(target, message, quirks)) : "";
}

/** Adds each user message to the user or tool message before it. */
function foldUserMessages(messages: readonly Message[], cache: WireCache): Message[] {
  const folded: Message[] = [];
  for (const message of messages) {
    if (message.role === "assistant" && cache.of(message).length === 0) continue;
    const host = folded.at(-1);
    if (!host || host.role === "assistant" || message.role !== "user") folded.push(message);
    else
      folded[folded.length - 1] = {
        ...host,
        text: `${host.text}\n\n${message.text}`,
        images: [...imagesIn(host), ...imagesIn(message)],
      };
  }
  return folded;
}

/** A tool message holds only text, so the images of a round's results follow the last of them as the user's. */
function withImagesAfterResults(messages: readonly Message[]): Message[] {
  const sent: Message[] = [];
  const images: Image[] = [];
  for (const [index, message] of messages.entries()) {
    sent.push(message);
    if (message.role === "tool" && message.images) images.push(...message.images);
    if (images.length > 0 && messages[index + 1]?.role !== "tool")
      sent.push({ role: "user", text: IMAGES_OF_RESULTS, images: images.splice(0) });
  }
  return sent;
}

export function chatCompletions(target: Target): Protocol {
  const quirks = new Set(knownQuirks(target));
  const cache = createWireCache((message) => encodeMessage(target, message, quirks));
  const bodyOf = createBodyMaker("messages");
  let limit: { max_tokens: number } | undefined;
  let opening = { system: "", bytes: Buffer.alloc(0) };
  return {
    encode(request, isAlone): Buffer {
      const { system, messages } = request;
      if (system !== opening.system)
        opening = { system, bytes: Buffer.from(system ? toJson({ role: "system", content: system }) : "") };
      const sent = quirks.has("strict_turns") ? foldUserMessages(messages, cache) : withImagesAfterResults(messages);
      const items = sent.map(cache.of);
      return bodyOf({ ...fieldsOf(target, request, quirks), ...limit }, joined([opening.bytes, ...items]), isAlone);
    },
    open: openAiOpener(target),
    read: (events, onText) => readChatStream(target, events, onText),
    adapt(complaint, { messages }): boolean {
      // OpenRouter wants credit for the longest reply that could come. The margin is for the prompt, which grows.
      const affordable = Math.floor(Number(/can only afford (\d+)/.exec(complaint)?.[1]) * 0.9);
      if (affordable >= LEAST_MAX_TOKENS && affordable < (limit?.max_tokens ?? Number.POSITIVE_INFINITY)) {
        limit = { max_tokens: affordable };
        return true;
      }
      const [quirk] = COMPLAINTS.find(([known, sign]) => !quirks.has(known) && sign.test(complaint)) ?? [];
      if (!quirk) return /(invalid|corrupted).{0,12}signature/i.test(complaint) && cache.dropReplay(messages);
      quirks.add(quirk);
      cache.clear();
      return true;
    },
  };
}

import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses";
import * as z from "zod/mini";
import { createBodyMaker, createWireCache, joined, toJson, wellFormed } from "./body.ts";
import { idIn, validName } from "./calls.ts";
import { reportedFailure } from "./failure.ts";
import { dataUrlOf } from "./image.ts";
import type { AssistantMessage, Message, ModelRequest, Reply } from "./model.ts";
import { openAiOpener } from "./openai-client.ts";
import { type Draft, type Events, type Protocol, parseEvent, replayOf } from "./protocol.ts";
import type { Target } from "./target.ts";

const ID_FORM = /^.{1,64}$/;

const text = z.nullish(z.string());
const count = z.nullish(z.number());
const Item = z.looseObject({
  type: z.string(),
  id: text,
  call_id: text,
  name: text,
  arguments: text,
  content: z.nullish(z.array(z.looseObject({ type: text, text, refusal: text }))),
});
const Outcome = z.object({
  output: z.nullish(z.array(Item)),
  error: z.optional(z.unknown()),
  incomplete_details: z.nullish(z.object({ reason: text })),
  usage: z.nullish(
    z.object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.nullish(z.object({ cached_tokens: count })),
    }),
  ),
});
const StreamEvent = z.object({
  type: text,
  output_index: count,
  delta: z.optional(z.unknown()),
  item: z.nullish(Item),
  response: z.nullish(Outcome),
});
/** The output items in order. A `function_call` item only keeps the place and item id of the message's next call. */
const Replay = z.array(Item);
type Item = z.infer<typeof Item>;

function assistantItems(target: Target, message: AssistantMessage): object[] {
  const calls = message.calls.map((call) => ({
    type: "function_call",
    call_id: idIn(ID_FORM, call.id),
    name: validName(call.name),
    arguments: wellFormed(call.arguments),
  }));
  const stored = replayOf(target, Replay, message);
  if (!stored) return message.text ? [{ role: "assistant", content: message.text }, ...calls] : calls;
  const items = stored.flatMap((item): object[] =>
    item.type === "function_call" ? calls.splice(0, 1).map((call) => ({ ...item, ...call })) : [item],
  );
  return [...items, ...calls];
}

function encodeItems(target: Target, message: Message): string {
  if (message.role === "assistant") return assistantItems(target, message).map(toJson).join(",");
  const images = (message.images ?? []).map((image) => ({
    type: "input_image",
    image_url: dataUrlOf(image),
    detail: "auto",
  }));
  const content = images.length > 0 ? [{ type: "input_text", text: message.text }, ...images] : message.text;
  if (message.role === "user") return toJson({ role: "user", content });
  return toJson({ type: "function_call_output", call_id: idIn(ID_FORM, message.callId), output: content });
}

/** Fields that a request can do without, each with the complaint of a server that does not take it. */
const EXTRAS = [
  ["include", /encrypted content is not supported/i],
  ["prompt_cache_key", /prompt_cache_key/],
] as const;
type Extra = (typeof EXTRAS)[number][0];

/** Requests with one key go to one cache, so it is the same for all that open alike, also after a resume. */
const cacheKeyOf = (system: string): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(system).digest("hex").slice(0, 32);

function fieldsOf(
  target: Target,
  { system, tools }: ModelRequest,
  refused: ReadonlySet<Extra>,
): ResponseCreateParamsStreaming & { model: string } {
  return {
    model: target.id,
    stream: true,
    store: false,
    include: refused.has("include") ? undefined : ["reasoning.encrypted_content"],
    prompt_cache_key: refused.has("prompt_cache_key") ? undefined : cacheKeyOf(system),
    reasoning: target.effort && { effort: target.effort },
    instructions: system || undefined,
    // Left to itself the server makes a schema strict, and with that every optional argument required.
    tools:
      tools.length > 0
        ? tools.map(({ name, description, parameters }) => ({
            type: "function",
            name,
            description,
            parameters,
            strict: false,
          }))
        : undefined,
  };
}

/** The server refuses reasoning that no item follows, and reasoning that it would have to look up by its id. */
function replayable(output: Item[]): Item[] | undefined {
  const items = output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  const reasoning = items.filter(({ type }) => type === "reasoning");
  if (reasoning.some((item) => !item.encrypted_content && !item.content?.length)) return undefined;
  if (reasoning.length === 0 && !items.some((item) => item.phase)) return undefined;
  return items.map((item) => (item.type === "function_call" ? { type: item.type, id: item.id ?? undefined } : item));
}

function draftOf(output: Item[], streamed: string, outcome: z.infer<typeof Outcome>, isIncomplete: boolean): Draft {
  const parts = output.flatMap((item) => (item.type === "message" ? (item.content ?? []) : []));
  const isRefused = outcome.incomplete_details?.reason === "content_filter" || parts.some((part) => part.refusal);
  const finished: Reply["stop"] = isIncomplete ? "length" : "done";
  const written = parts.map((part) => part.text ?? part.refusal ?? "").join("");
  return {
    text: written || streamed,
    calls: output
      .filter(({ type }) => type === "function_call")
      .map((item) => ({ id: item.call_id ?? "", name: item.name ?? "", arguments: item.arguments ?? "" })),
    replay: streamed && !written ? undefined : replayable(output),
    stop: isRefused ? "refusal" : finished,
    usage: {
      inputTokens: outcome.usage?.input_tokens ?? 0,
      cachedTokens: outcome.usage?.input_tokens_details?.cached_tokens ?? 0,
      outputTokens: outcome.usage?.output_tokens ?? 0,
    },
  };
}

async function read(target: Target, events: Events, onText: (text: string) => void): Promise<Draft | undefined> {
  const items = new Map<unknown, Item>();
  let streamed = "";
  for await (const { data } of events) {
    if (!data || data === "[DONE]") continue;
    const { type, output_index, delta, item, response } = parseEvent(target, StreamEvent, data);
    const piece = typeof delta === "string" ? delta : "";
    if (item) items.set(output_index ?? item.id ?? items.size, item);
    switch (type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        streamed += piece;
        onText(piece);
        break;
      case "response.function_call_arguments.delta": {
        const call = items.get(output_index);
        if (call) call.arguments = (call.arguments ?? "") + piece;
        break;
      }
      case "response.failed":
        throw reportedFailure(target, JSON.stringify({ error: response?.error }));
      case "response.completed":
      case "response.incomplete": {
        const output = response?.output?.length ? response.output : [...items.values()];
        return draftOf(output, streamed, response ?? {}, type === "response.incomplete");
      }
    }
  }
  return undefined;
}

export function openaiResponses(target: Target): Protocol {
  const cache = createWireCache((message) => encodeItems(target, message));
  const bodyOf = createBodyMaker("input");
  const refused = new Set<Extra>();
  return {
    encode: (request, isAlone) =>
      bodyOf(fieldsOf(target, request, refused), joined(request.messages.map(cache.of)), isAlone),
    open: openAiOpener(target),
    read: (events, onText) => read(target, events, onText),
    adapt(complaint, { messages }): boolean {
      const [extra] = EXTRAS.find(([field, sign]) => !refused.has(field) && sign.test(complaint)) ?? [];
      if (extra) {
        refused.add(extra);
        return true;
      }
      // Reasoning is sealed for one organisation, so it cannot be read after a change of key.
      return /invalid_encrypted_content/.test(complaint) && cache.dropReplay(messages);
    },
  };
}

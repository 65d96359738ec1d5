// A scripted reply as the server-sent events of each protocol.
import type { Protocol, ServedReply } from "./model-requests.ts";

interface Turn extends Omit<ServedReply, "calls" | "usage"> {
  index: number;
  calls: { id: string; name: string; json: string; extra?: object }[];
  usage: Required<NonNullable<ServedReply["usage"]>>;
}

/** Text comes in two pieces, so that a client has to join them. */
const pieces = (text = ""): string[] => [text.slice(0, text.length / 2), text.slice(text.length / 2)].filter(Boolean);

export const dataFrame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;
export const eventFrame = (type: string, fields = {}): string => `event: ${type}\n${dataFrame({ type, ...fields })}`;

function chat(turn: Turn): string[] {
  const envelope = { id: `chatcmpl-${turn.index}`, object: "chat.completion.chunk", created: 0, model: "scripted" };
  const chunk = (delta: object, finish_reason: string | null = null) =>
    dataFrame({ ...envelope, choices: [{ index: 0, delta, finish_reason }] });
  const frames = [
    chunk({ role: "assistant", content: null }),
    ...pieces(turn.reasoning).map((reasoning_content) => chunk({ reasoning_content })),
    ...pieces(turn.text).map((content) => chunk({ content })),
    ...turn.calls.flatMap(({ id, name, json, extra }, index) => [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" }, ...extra }] }),
      ...pieces(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  if (turn.fail === "error") return [...frames, dataFrame({ error: { message: "Overloaded" } })];
  if (turn.fail) return frames;
  const done = turn.calls.length > 0 ? "tool_calls" : "stop";
  const { inputTokens, cachedTokens, outputTokens } = turn.usage;
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
  };
  const reason = { done, pause: done, length: "length", refusal: "content_filter" }[turn.stop ?? "done"];
  return [...frames, chunk({}, reason), dataFrame({ ...envelope, choices: [], usage }), "data: [DONE]\n\n"];
}

function messages(turn: Turn): string[] {
  const blocks: [object, object[]][] = [];
  if (turn.reasoning !== undefined) {
    const thoughts = pieces(turn.reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
    blocks.push([
      { type: "thinking", thinking: "", signature: "" },
      [...thoughts, { type: "signature_delta", signature: `signed-${turn.index}` }],
    ]);
  }
  if (turn.text !== undefined)
    blocks.push([{ type: "text", text: "" }, pieces(turn.text).map((text) => ({ type: "text_delta", text }))]);
  for (const { id, name, json } of turn.calls)
    blocks.push([
      { type: "tool_use", id, name, input: {} },
      pieces(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ]);
  const { inputTokens, cachedTokens, outputTokens } = turn.usage;
  const usage = { input_tokens: inputTokens - cachedTokens, cache_read_input_tokens: cachedTokens, output_tokens: 0 };
  const frames = [
    eventFrame("message_start", {
      message: { id: `msg_${turn.index}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    }),
    eventFrame("ping"),
    ...blocks.flatMap(([content_block, deltas], index) => [
      eventFrame("content_block_start", { index, content_block }),
      ...deltas.map((delta) => eventFrame("content_block_delta", { index, delta })),
      eventFrame("content_block_stop", { index }),
    ]),
  ];
  if (turn.fail === "error")
    return [...frames, eventFrame("error", { error: { type: "overloaded_error", message: "Overloaded" } })];
  if (turn.fail) return frames;
  const done = turn.calls.length > 0 ? "tool_use" : "end_turn";
  const stop_reason = { done, pause: "pause_turn", length: "max_tokens", refusal: "refusal" }[turn.stop ?? "done"];
  return [
    ...frames,
    eventFrame("message_delta", { delta: { stop_reason }, usage: { output_tokens: outputTokens } }),
    eventFrame("message_stop"),
  ];
}

function responses(turn: Turn): string[] {
  const output: object[] = [];
  const envelope = { id: `resp_${turn.index}`, object: "response", created_at: 0, model: "scripted" };
  const frames = [eventFrame("response.created", { response: { ...envelope, status: "in_progress", output } })];
  const add = (item: { id: string; [field: string]: unknown }, opening: object, deltaType = "", text = "") => {
    const place = { output_index: output.push(item) - 1, item_id: item.id };
    frames.push(
      eventFrame("response.output_item.added", { ...place, item: { ...item, ...opening } }),
      ...pieces(text).map((delta) => eventFrame(deltaType, { ...place, content_index: 0, delta })),
      eventFrame("response.output_item.done", { ...place, item }),
    );
  };
  if (turn.reasoning !== undefined)
    add(
      { type: "reasoning", id: `rs_${turn.index}`, summary: [], encrypted_content: `sealed:${turn.reasoning}` },
      { encrypted_content: null },
    );
  if (turn.text !== undefined) {
    const content = [{ type: "output_text", text: turn.text, annotations: [] }];
    add(
      { type: "message", id: `msg_${turn.index}`, role: "assistant", status: "completed", content },
      { content: [] },
      "response.output_text.delta",
      turn.text,
    );
  }
  for (const { id, name, json } of turn.calls)
    add(
      { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: json, status: "completed" },
      { arguments: "" },
      "response.function_call_arguments.delta",
      json,
    );
  if (turn.fail === "error")
    return [
      ...frames,
      eventFrame("response.failed", {
        response: { ...envelope, status: "failed", error: { code: "server_error", message: "Overloaded" } },
      }),
    ];
  if (turn.fail) return frames;
  const { inputTokens, cachedTokens, outputTokens } = turn.usage;
  const usage = {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cachedTokens },
    output_tokens: outputTokens,
  };
  const reason = { done: "", pause: "", length: "max_output_tokens", refusal: "content_filter" }[turn.stop ?? "done"];
  const status = reason ? "incomplete" : "completed";
  return [
    ...frames,
    eventFrame(`response.${status}`, {
      response: { ...envelope, status, output, usage, incomplete_details: reason ? { reason } : null },
    }),
  ];
}

export function framesOf(protocol: Protocol, reply: ServedReply, index: number, inputTokens: number): string[] {
  const calls = (reply.calls ?? []).map(({ id, name, input = {}, raw, extra }, at) => ({
    id: id ?? `call_${index}_${at}`,
    name,
    json: raw ?? JSON.stringify(input),
    extra,
  }));
  const usage = { inputTokens, cachedTokens: 0, outputTokens: 10, ...reply.usage };
  return { chat, messages, responses }[protocol]({ ...reply, index, calls, usage });
}

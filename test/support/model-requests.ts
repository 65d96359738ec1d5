// What the scripted server reads from a request, and the grounds on which real providers refuse one.
import type { ServerResponse } from "node:http";

export type Protocol = "messages" | "responses" | "chat";

export interface ServedReply {
  text?: string;
  /** `raw` is sent as the arguments in place of `input`. `extra` adds fields to a Chat Completions call. */
  calls?: { name: string; input?: unknown; raw?: string; id?: string; extra?: object }[];
  reasoning?: string;
  stop?: "done" | "length" | "refusal" | "pause";
  usage?: { inputTokens?: number; cachedTokens?: number; outputTokens?: number };
  /** In place of the closing event: the body ends, the socket dies, an error event comes, or nothing ever does. */
  fail?: "end" | "reset" | "error" | "hang";
  /** An HTTP status to answer with, in place of a stream. */
  status?: number;
  headers?: Record<string, string>;
  /** The exact body to send. */
  body?: string;
  /** Takes over the response. */
  respond?: (response: ServerResponse) => void;
}

export interface Entry {
  kind: "user" | "assistant" | "result";
  text: string;
  /** Of an assistant entry. */
  calls?: { id: string; name: string; input: unknown }[];
  /** Of a result. Only the Messages protocol carries `isError`. */
  callId?: string;
  isError?: boolean;
}

type Json = ReturnType<typeof JSON.parse>;
type Refuse = (reason: string) => void;
type View = { system: string; entries: Entry[]; history: unknown[] };

const partsOf = (content: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
const textOf = (content: Json): string =>
  partsOf(content)
    .map((part) => part.text ?? "")
    .join("");

function readChat(body: Json, refuse: Refuse): View {
  const system = body.messages[0]?.role === "system" ? textOf(body.messages[0].content) : undefined;
  const entries = body.messages.slice(system === undefined ? 0 : 1).map((message: Json): Entry => {
    const text = textOf(message.content);
    if (message.role === "system") refuse("only the first message may be a system message");
    if (message.role === "tool") return { kind: "result", text, callId: message.tool_call_id };
    if (message.role !== "assistant") return { kind: "user", text };
    if (message.tool_calls?.length === 0) refuse("tool_calls is empty");
    if (!text && !message.tool_calls) refuse("an assistant message is empty");
    const calls = (message.tool_calls ?? []).map((call: Json) => ({
      id: call.id,
      name: call.function.name,
      input: JSON.parse(call.function.arguments),
    }));
    return { kind: "assistant", text, calls };
  });
  if (body.tools?.length === 0) refuse("tools is empty");
  return { system: system ?? "", entries, history: body.messages };
}

function readMessages(body: Json, refuse: Refuse): View {
  if (!(body.max_tokens > 0)) refuse("max_tokens is required");
  if (partsOf(body.system).some((block) => !block.text.trim())) refuse("a system block is blank");
  const entries = body.messages.flatMap((message: Json, at: number): Entry[] => {
    const blocks = partsOf(message.content);
    if (blocks.length === 0) refuse("a message is empty");
    if (blocks.some((block) => block.type === "text" && !block.text.trim())) refuse("a text block is blank");
    if (blocks.some((block) => block.type === "thinking" && !block.signature)) refuse("thinking is unsigned");
    if (blocks.some((block) => block.is_error && !block.content)) refuse("an error result is empty");
    if (blocks.some((block) => block.type === "tool_result") && body.messages[at - 1]?.role !== "assistant")
      refuse("a result is not in the message after its call");
    if (message.role === "user")
      return blocks.map((block) =>
        block.type === "tool_result"
          ? { kind: "result", text: textOf(block.content), callId: block.tool_use_id, isError: block.is_error === true }
          : { kind: "user", text: block.text },
      );
    const calls = blocks
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, input }));
    if (calls.some(({ id }) => !/^[\w-]+$/.test(id))) refuse("a tool_use id has a forbidden character");
    if (blocks.at(-1)?.type === "thinking") refuse("a message ends in thinking");
    return [{ kind: "assistant", text: textOf(blocks), calls }];
  });
  const history = body.messages.flatMap((message: Json) =>
    partsOf(message.content).map(({ cache_control: _, ...block }) => block),
  );
  return { system: textOf(body.system), entries, history };
}

function readResponses(body: Json, refuse: Refuse): View {
  const entries: Entry[] = [];
  for (const [at, item] of partsOf(body.input).entries()) {
    if (item.type === "function_call_output")
      entries.push({ kind: "result", text: textOf(item.output), callId: item.call_id });
    else if (item.role && item.role !== "assistant") entries.push({ kind: "user", text: textOf(item.content) });
    else if (item.type === "reasoning") {
      const next = body.input[at + 1];
      if (body.store === false && !item.encrypted_content) refuse("a reasoning item is neither stored nor encrypted");
      if (!next || next.role === "user") refuse("a reasoning item lacks the item that followed it");
    } else {
      if (entries.at(-1)?.kind !== "assistant") entries.push({ kind: "assistant", text: "", calls: [] });
      const entry = entries.at(-1) as Required<Entry>;
      if (item.type !== "function_call") entry.text += textOf(item.content);
      else entry.calls.push({ id: item.call_id, name: item.name, input: JSON.parse(item.arguments) });
      if (item.call_id?.length > 64) refuse("a call_id is too long");
    }
  }
  return { system: body.instructions ?? "", entries, history: body.input };
}

function checkPairs(entries: Entry[], refuse: Refuse) {
  const used = new Set<string>();
  const open = new Set<string | undefined>();
  for (const entry of [...entries, undefined]) {
    if (entry?.kind === "result") {
      if (!open.delete(entry.callId)) refuse("a result answers no open call");
      continue;
    }
    if (open.size > 0) refuse("a call has no result straight after it");
    open.clear();
    for (const { id, name, input } of entry?.calls ?? []) {
      if (!id || used.has(id)) refuse("a call id is empty or used twice");
      if (!name) refuse("a call has no name");
      if (typeof input !== "object" || input === null || Array.isArray(input)) refuse("arguments are not an object");
      used.add(id);
      open.add(id);
    }
  }
}

export function viewOf(protocol: Protocol, raw: string) {
  const refusals: string[] = [];
  const refuse: Refuse = (reason) => void refusals.push(reason);
  let marks = 0;
  const body: Json = JSON.parse(raw, (key, value) => {
    if (key === "cache_control") marks++;
    if (typeof value === "string" && !value.isWellFormed()) refuse("a string holds a lone surrogate");
    return value;
  });
  const view = { chat: readChat, messages: readMessages, responses: readResponses }[protocol](body, refuse);
  checkPairs(view.entries, refuse);
  if (marks > 4) refuse("more than four cache_control marks");
  if (view.entries.length === 0) refuse("there is no message");
  if (!["auto", "none"].includes(body.tool_choice?.type ?? body.tool_choice ?? "auto")) refuse("a tool is forced");
  const tools: Json[] = body.tools ?? [];
  const toolNames: string[] = tools.map((tool) => (tool.function ?? tool).name);
  if (new Set(toolNames).size < toolNames.length) refuse("two tools share a name");
  if (toolNames.some((name) => !/^[\w-]{1,64}$/.test(name))) refuse("a tool name is not valid");
  const fixed = [view.system, tools.map(({ cache_control: _, ...tool }) => tool)];
  return { ...view, body, toolNames, refusals, fixed };
}

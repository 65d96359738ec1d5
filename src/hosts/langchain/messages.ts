import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { getConfig } from "@langchain/langgraph";
import { AIMessage, type BaseMessage, ToolMessage } from "langchain";
import type { FinishedCall } from "../../planner/interface.ts";
import type { Phrase } from "../../text/phrase.ts";
import { frameworkPhrases } from "../phrases.ts";

type ToolCall = NonNullable<AIMessage["tool_calls"]>[number];

/** LangChain's approval middleware moves approved calls to the end, so a reply keeps a record of the model's order. */
export function recordOrder(reply: unknown): void {
  if (!AIMessage.isInstance(reply) || !reply.tool_calls || reply.tool_calls.length < 2) return;
  reply.response_metadata.planproof_order = reply.tool_calls.map(({ id }) => id);
}

/** When LangChain streams, it tells why the model stopped only to callbacks. This puts that into the reply. */
export async function withFinishReason<Reply>(ask: () => Reply | Promise<Reply>): Promise<Reply> {
  const { callbacks } = getConfig();
  // Streaming is itself done by a handler, which a graph keeps in a manager.
  if (!callbacks || Array.isArray(callbacks)) return ask();
  let said: Record<string, unknown> = {};
  const listener = BaseCallbackHandler.fromMethods({
    handleLLMEnd({ generations }): void {
      said = generations[0]?.[0]?.generationInfo ?? {};
    },
  });
  callbacks.addHandler(Object.assign(listener, { awaitHandlers: true }));
  try {
    const reply = await ask();
    if (AIMessage.isInstance(reply) && said.finish_reason) reply.response_metadata.finish_reason ??= said.finish_reason;
    return reply;
  } finally {
    callbacks.removeHandler(listener);
  }
}

function callsOf({ tool_calls: calls = [], response_metadata: { planproof_order: ids } }: AIMessage): ToolCall[] {
  return Array.isArray(ids) ? calls.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)) : calls;
}

/** The calls of the model's last reply, each with its result if the history has one. */
function lastRound(messages: readonly BaseMessage[]): { call: ToolCall; result: ToolMessage | undefined }[] {
  const place = messages.findLastIndex((message) => AIMessage.isInstance(message));
  const reply = messages[place];
  const results = messages.slice(place + 1).filter((message) => ToolMessage.isInstance(message));
  const calls = AIMessage.isInstance(reply) ? callsOf(reply) : [];
  return calls.map((call) => ({ call, result: results.find((message) => message.tool_call_id === call.id) }));
}

export const unansweredCalls = (messages: readonly BaseMessage[]): ToolCall[] =>
  lastRound(messages).flatMap(({ call, result }) => (result ? [] : call));

/** The calls of the round that the history ends with. None, if it ends with anything but a tool's result. */
export function finishedCalls(messages: readonly BaseMessage[]): FinishedCall[] {
  if (!ToolMessage.isInstance(messages.at(-1))) return [];
  return lastRound(messages).flatMap(({ call, result }) =>
    result ? { name: call.name, input: call.args, result: JSON.stringify(result.content) } : [],
  );
}

/** Why the agent is ending, if that is not because the model has finished. Each provider has its own words for it. */
export function whyCutShort(messages: readonly BaseMessage[]): Phrase | undefined {
  const last = messages.at(-1);
  if (!AIMessage.isInstance(last)) return undefined;
  const { finish_reason, stop_reason, finishReason } = last.response_metadata;
  const reason = String(finish_reason ?? stop_reason ?? finishReason).toLowerCase();
  if (last.additional_kwargs.refusal || ["content_filter", "refusal", "safety"].includes(reason))
    return frameworkPhrases.refused;
  if (last.invalid_tool_calls?.length || ["length", "max_tokens"].includes(reason)) return frameworkPhrases.cutOff;
  return last.tool_calls?.length ? frameworkPhrases.stepLimit : undefined;
}

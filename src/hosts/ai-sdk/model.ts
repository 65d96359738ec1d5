import { randomUUID } from "node:crypto";
import type { LanguageModelMiddleware } from "ai";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { frameworkPhrases } from "../phrases.ts";
import { beforeRequest, conversationFor, type Phase, type SdkLoop } from "./conversation.ts";
import { digest, type ProviderModel, type Request, type SentCall, withGuide, withNotes } from "./prompt.ts";

type Reply = Awaited<ReturnType<ProviderModel["doGenerate"]>>;
type Content = Reply["content"][number];
type CallPart = Extract<Content, { type: "tool-call" }>;
type FinishReason = Reply["finishReason"];
type Stream = Awaited<ReturnType<ProviderModel["doStream"]>>["stream"];
type StreamPart = Stream extends ReadableStream<infer Part> ? Part : never;

/** The SDK's loop goes on only after a tool call, so a send-back travels as the result of a call to this tool. */
export const SEND_BACK_TOOL = "todo_list";

const CALLING: FinishReason = { unified: "tool-calls", raw: undefined };

/** Gemini refuses a call that it did not sign, unless the call carries this. */
const UNSIGNED = { google: { thoughtSignature: "skip_thought_signature_validator" } };

const CUT_SHORT: Partial<Record<FinishReason["unified"], Phrase>> = {
  "content-filter": frameworkPhrases.refused,
  length: frameworkPhrases.cutOff,
};

/** The calls that are still to be answered. A provider answers calls to its own tools, as a rule in the same reply. */
function openCalls(content: readonly Content[]): SentCall[] {
  const answered = content.flatMap((part) => (part.type === "tool-result" ? part.toolCallId : []));
  return content.filter((part) => part.type === "tool-call").filter((call) => !answered.includes(call.toolCallId));
}

const canSendBack = ({ tools, toolChoice }: Request): boolean =>
  toolChoice?.type !== "none" && tools?.some((tool) => tool.name === SEND_BACK_TOOL) === true;

interface Exchange {
  conversation: SdkLoop;
  /** As the SDK made it. */
  params: Request;
  modelId: string;
  /** The phase that this request began. Once another has followed, as after an abort, its reply counts for nothing. */
  asking: Phase;
}

/** Returns whether the request was still the conversation's latest. */
function conclude({ conversation, asking }: Exchange, phase: Phase): boolean {
  const isLatest = conversation.phase === asking;
  if (isLatest) conversation.phase = phase;
  return isLatest;
}

const fail = (exchange: Exchange, error: unknown): boolean => conclude(exchange, { kind: "failed", error });

/** Takes note of a reply. If the model stopped too early, returns the call that sends it back. */
async function afterReply(
  exchange: Exchange,
  content: readonly Content[],
  finishReason: FinishReason,
): Promise<CallPart | undefined> {
  const { conversation, params, modelId, asking } = exchange;
  const { planner, marks } = conversation;
  for (const part of content) if (part.type === "tool-call") marks.add(part.toolCallId);
  marks.add(digest(content.map((part) => (part.type === "text" ? part.text : "")).join("")));
  const calls = openCalls(content);
  const reason = CUT_SHORT[finishReason.unified];
  if (finishReason.unified === "error") fail(exchange, new UserError(frameworkPhrases.streamFailed));
  else if (reason) conclude(exchange, { kind: "stopped", reason });
  else if (calls.length > 0) conclude(exchange, { kind: "calling", calls });
  if (conversation.phase !== asking) return undefined;

  const sendBack = await planner.beforeFinish({ signal: params.abortSignal });
  if (!sendBack || !canSendBack(params)) {
    conclude(exchange, { kind: "stopped", reason: sendBack ? frameworkPhrases.stepLimit : undefined });
    return undefined;
  }
  // Nine letters and digits are what the strictest provider takes as an id.
  const toolCallId = randomUUID().replaceAll("-", "").slice(0, 9);
  const call: CallPart = { type: "tool-call", toolCallId, toolName: SEND_BACK_TOOL, input: "{}" };
  marks.add(toolCallId);
  if (!conclude(exchange, { kind: "calling", calls: [call], sendBack })) return undefined;
  return /gemini/i.test(modelId) ? { ...call, providerMetadata: UNSIGNED } : call;
}

async function* gated(exchange: Exchange, stream: Stream): AsyncGenerator<StreamPart> {
  const content: Content[] = [];
  try {
    for await (const part of stream) {
      if (part.type === "text-delta") content.push({ type: "text", text: part.delta });
      if (part.type === "tool-call" || part.type === "tool-result") content.push(part);
      if (part.type === "error") fail(exchange, part.error);
      const call = part.type === "finish" && (await afterReply(exchange, content, part.finishReason));
      if (call) yield* [call, { ...part, finishReason: CALLING }];
      else yield part;
    }
    fail(exchange, new UserError(frameworkPhrases.streamFailed));
  } catch (error) {
    fail(exchange, error);
    throw error;
  }
}

function streamOf(parts: AsyncGenerator<StreamPart>): Stream {
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const next = await parts.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void parts.return(undefined),
  });
}

/** `hidden` names the plan tools that are understood but not offered. */
export function planningMiddleware(
  held: { conversation: SdkLoop },
  hidden: ReadonlySet<string>,
): LanguageModelMiddleware {
  async function ask<Result>(
    params: Request,
    { modelId }: ProviderModel,
    send: (request: Request, exchange: Exchange) => Promise<Result>,
  ): Promise<Result> {
    const conversation = conversationFor(held.conversation, params.prompt);
    held.conversation = conversation;
    const asking: Phase = { kind: "asking" };
    const exchange = { conversation, params, modelId, asking };
    try {
      await beforeRequest(conversation, asking, params);
      const prompt = withGuide(withNotes(params.prompt, conversation.notes), conversation.planner.guide);
      const tools = params.tools?.filter((tool) => !hidden.has(tool.name));
      return await send({ ...params, prompt, tools }, exchange);
    } catch (error) {
      fail(exchange, error);
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    wrapGenerate: ({ params, model }) =>
      ask(params, model, async (request, exchange) => {
        const reply = await model.doGenerate(request);
        const call = await afterReply(exchange, reply.content, reply.finishReason);
        return call ? { ...reply, content: [...reply.content, call], finishReason: CALLING } : reply;
      }),
    wrapStream: ({ params, model }) =>
      ask(params, model, async (request, exchange) => {
        const reply = await model.doStream(request);
        return { ...reply, stream: streamOf(gated(exchange, reply.stream)) };
      }),
  };
}

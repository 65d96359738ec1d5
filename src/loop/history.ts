import type { Image } from "../models/image.ts";
import {
  type AssistantMessage,
  imagesIn,
  type Message,
  type Reply,
  type ToolCall,
  type Usage,
} from "../models/model.ts";
import { clipMiddle } from "../text/clip.ts";
import type { Effect } from "../tools/tool.ts";

export type LoopEvent =
  /** A message from the user. `typed` is the saved command that it stands for, and `attached` are the paths it named. */
  | { type: "request"; text: string; images?: readonly Image[]; typed?: string; attached?: readonly string[] }
  /** A message from the harness to the model. */
  | { type: "note"; text: string }
  /** A piece of the reply that is being written. It is not stored: the `reply` has the whole text. */
  | { type: "text"; text: string }
  /** The text since the last `reply` is void, and the request is sent again. */
  | { type: "retry"; cause: string; attempt: number; waitMs: number }
  | { type: "reply"; message: AssistantMessage; stop: Reply["stop"]; usage: Usage }
  /** The call has passed the gates and permissions. `subject` is its path, command or the like. */
  | { type: "tool_started"; callId: string; name: string; subject: string; effect: Effect; diff?: string }
  /** Every call gets one, whether or not it started. Plan calls have no `tool_started`. */
  | {
      type: "tool_finished";
      callId: string;
      name: string;
      subject: string;
      text: string;
      isError: boolean;
      images?: readonly Image[];
    }
  | { type: "compaction_started" }
  /** `text` is the one message that takes the place of the history. `usage` is that of writing the summary. */
  | { type: "compacted"; text: string; usage: Usage }
  | { type: "warning"; message: string };

/** On the safe side for code and English, and about right for Chinese. */
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 12;
/** Providers scale a large image down to about this. */
const TOKENS_PER_IMAGE = 1600;

export const estimateTokens = (text: string): number =>
  Math.ceil(Buffer.byteLength(JSON.stringify(text)) / BYTES_PER_TOKEN);

const tokensOf = (message: Message): number =>
  (message.role === "assistant" ? message.calls : []).reduce(
    (sum, call) => sum + TOKENS_PER_MESSAGE + estimateTokens(call.arguments),
    TOKENS_PER_MESSAGE + estimateTokens(message.text) + TOKENS_PER_IMAGE * imagesIn(message).length,
  );

const HISTORY_EVENTS = ["request", "note", "reply", "tool_started", "tool_finished", "compacted"] as const;

type HistoryEvent = Extract<LoopEvent, { type: (typeof HISTORY_EVENTS)[number] }>;

export const shapesHistory = <Event extends { type: string }>(event: Event): event is Extract<Event, HistoryEvent> =>
  HISTORY_EVENTS.some((type) => type === event.type);

/** What the model is sent, made from events alone, so that replaying a journal gives the same bytes. */
export interface History {
  readonly messages: readonly Message[];
  apply(event: HistoryEvent): void;
  /** The calls of the last reply that have no result yet. */
  unanswered(): { call: ToolCall; started: boolean }[];
  /** About how many tokens the next request has, given those of the system prompt and the tools. */
  tokens(fixed: number): number;
  /** About how many of them compaction could remove: all from the first reply on. */
  compactable(): number;
}

export function createHistory(): History {
  let messages: Message[] = [];
  const waiting = new Map<string, { call: ToolCall; started: boolean }>();
  let estimate = 0;
  let estimateBeforeFirstReply: number | undefined;
  /** What the server last counted, and what the estimate was at that point. */
  let counted: { tokens: number; estimate: number } | undefined;

  function add(message: Message): void {
    messages.push(message);
    estimate += tokensOf(message);
  }

  function apply(event: HistoryEvent): void {
    switch (event.type) {
      case "request":
        add({ role: "user", text: event.text, ...(event.images && { images: event.images }) });
        break;
      case "note":
        add({ role: "user", text: event.text });
        break;
      case "reply": {
        // Sent back, a refused reply brings more refusals.
        if (event.stop === "refusal") break;
        const { inputTokens, outputTokens } = event.usage;
        estimateBeforeFirstReply ??= estimate;
        add(event.message);
        if (inputTokens > 0) counted = { tokens: inputTokens + outputTokens, estimate };
        for (const call of event.message.calls) waiting.set(call.id, { call, started: false });
        break;
      }
      case "tool_started": {
        const entry = waiting.get(event.callId);
        if (entry) entry.started = true;
        break;
      }
      case "tool_finished":
        // Older journals have results for the calls of a refused reply.
        if (!waiting.delete(event.callId)) break;
        add({
          role: "tool",
          callId: event.callId,
          text: event.text,
          isError: event.isError,
          ...(event.images && { images: event.images }),
        });
        break;
      case "compacted":
        messages = [];
        estimate = 0;
        estimateBeforeFirstReply = undefined;
        counted = undefined;
        add({ role: "user", text: event.text });
        break;
    }
  }

  return {
    get messages(): Message[] {
      return messages;
    },
    apply,
    unanswered: () => [...waiting.values()],
    // A server that cuts the prompt, or leaves cached tokens out, counts too few: half the estimate is the least.
    tokens: (fixed) =>
      counted ? Math.max(counted.tokens + estimate - counted.estimate, (fixed + estimate) >> 1) : fixed + estimate,
    compactable: () => estimate - (estimateBeforeFirstReply ?? estimate),
  };
}

/** The text, or its two ends if it has more than about `maxTokens`. */
export function fitText(text: string, maxTokens: number): string {
  let fitted = text;
  let limit = text.length;
  // The ends may be denser than the whole, so one cut is not always enough.
  for (let tokens = estimateTokens(text); tokens > maxTokens && limit > 0; tokens = estimateTokens(fitted)) {
    limit = Math.floor(limit * Math.min(0.95, maxTokens / tokens));
    fitted = clipMiddle(text, limit);
  }
  return fitted;
}

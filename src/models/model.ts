import { type Phrase, UserError } from "../text/phrase.ts";
import type { Image } from "./image.ts";

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema for the arguments. */
  parameters: { type: "object"; [keyword: string]: unknown };
}

export interface ToolCall {
  /** Never empty, and unique in its conversation. */
  id: string;
  name: string;
  /** Always the text of a JSON object: as the model sent it, repaired, or `{}` when there is a `fault`. */
  arguments: string;
  /** Why the call must not run: the reply ended inside its arguments, or they have no one clear meaning. */
  fault?: "cut_off" | "not_json";
}

interface UserMessage {
  role: "user";
  text: string;
  images?: readonly Image[];
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  calls: ToolCall[];
  /** What the model that wrote this message needs back unchanged, such as signed reasoning. `data` is plain JSON. */
  replay?: { model: string; data: unknown };
}

interface ToolMessage {
  role: "tool";
  callId: string;
  text: string;
  isError: boolean;
  images?: readonly Image[];
}

/** Messages are plain JSON and are never mutated, so what is derived from one can be cached by its identity. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

export const imagesIn = (message: Message): readonly Image[] => (message.role !== "assistant" && message.images) || [];

export interface Usage {
  /** All tokens of the prompt, the cached ones included. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** In US dollars. Absent where it is not known. */
  cost?: number;
}

export interface Reply {
  message: AssistantMessage;
  /** `length`: cut short by a token limit. `pause`: the provider wants the same history sent again. */
  stop: "done" | "length" | "pause" | "refusal";
  /** Zeros where the server reports none. */
  usage: Usage;
}

export type ModelEvent =
  | { type: "text"; text: string }
  /** The attempt failed: the text streamed since the request began is void. */
  | { type: "retry"; cause: Phrase; attempt: number; waitMs: number }
  | { type: "warning"; message: Phrase };

export interface ModelRequest {
  system: string;
  tools: readonly ToolDefinition[];
  messages: readonly Message[];
  signal: AbortSignal;
  onEvent(event: ModelEvent): void;
}

export interface Model {
  /** `PROVIDER/ID`. */
  readonly name: string;
  /** In tokens. */
  readonly contextWindow: number;
  /** A better figure than `contextWindow`, where that is only assumed. Asked for once a conversation has grown long. */
  lookUpWindow?(): Promise<number | undefined>;
  /** Whether its replies will have a cost. */
  hasPrice?(): Promise<boolean>;
  /**
   * Retries what can be retried. Rejects with `ContextOverflow`, with a `UserError` when the provider has failed for
   * good, or with the signal's reason.
   */
  reply(request: ModelRequest): Promise<Reply>;
}

/** The server says that the prompt does not fit. */
export class ContextOverflow extends UserError {
  /** The size of the window in tokens, where the server named it. */
  readonly contextWindow: number | undefined;

  constructor(phrase: Phrase, contextWindow?: number) {
    super(phrase);
    this.contextWindow = contextWindow;
  }
}

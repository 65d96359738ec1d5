import type * as z from "zod/mini";
import { isRecord, parseJson } from "../text/json.ts";
import { garbledEvent, reportedFailure } from "./failure.ts";
import type { AssistantMessage, ModelRequest, Reply, Usage } from "./model.ts";
import type { Target } from "./target.ts";

export type Fetch = (url: unknown, init?: RequestInit) => Promise<Response>;

export type Events = AsyncIterable<{ data: string }>;

/** A call as it came: its id may be empty or repeated, and its arguments may be any text. */
export interface DraftCall {
  id: string;
  name: string;
  arguments: string;
}

/** A reply as it came. */
export interface Draft {
  text: string;
  calls: DraftCall[];
  /** Becomes `replay.data`. */
  replay?: unknown;
  stop: Reply["stop"];
  usage: Usage;
  /** The input tokens that went into the cache, where that has a price of its own. */
  writtenTokens?: number;
}

/** One wire protocol, bound to one target. */
export interface Protocol {
  /** `isAlone`: no other request is under way, so an earlier body may be overwritten. */
  encode(request: ModelRequest, isAlone: boolean): Buffer;
  /** Sends the body through the vendor's SDK. */
  open(body: Buffer, fetch: Fetch): Promise<Events>;
  /** Gives undefined for a stream that lacks its closing event. */
  read(events: Events, onText: (text: string) => void): Promise<Draft | undefined>;
  /** Whether the text of a server's refusal has taught `encode` something, so that another try is worth it. */
  adapt(complaint: string, request: ModelRequest): boolean;
}

/** Throws a `Failure` for an error event, and for one that has not the shape of `schema`. */
export function parseEvent<Event>(target: Target, schema: z.ZodMiniType<Event>, data: string): Event {
  const value = parseJson(data);
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (isRecord(first) && (first.error || first.type === "error" || first.object === "error")) {
    throw reportedFailure(target, data);
  }
  const event = schema.safeParse(value);
  if (!event.success) throw garbledEvent(target, data);
  return event.data;
}

/** What `target` stored with the message, if it wrote it. Another model's reasoning means nothing to it. */
export function replayOf<Data>(
  target: Target,
  schema: z.ZodMiniType<Data>,
  { replay }: AssistantMessage,
): Data | undefined {
  return replay?.model === target.name ? schema.safeParse(replay.data).data : undefined;
}

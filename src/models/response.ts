import type { IncomingMessage } from "node:http";
import { setImmediate } from "node:timers/promises";
import { isRecord, parseJson } from "../text/json.ts";
import { Failure } from "./failure.ts";
import * as say from "./phrases.ts";
import type { Target } from "./target.ts";

const MAX_REPLY_MB = 256;

export interface Attempt {
  signal: AbortSignal;
  /** Ends the attempt. The first reason counts. */
  fail(reason: unknown): void;
  heard(): void;
}

export async function* chunksOf(target: Target, response: IncomingMessage, attempt: Attempt): AsyncGenerator<Buffer> {
  let size = 0;
  try {
    for await (const chunk of response.iterator({ destroyOnReturn: false })) {
      attempt.heard();
      size += chunk.length;
      if (size > MAX_REPLY_MB * 2 ** 20) throw new Failure(say.tooLarge(target.shownUrl, MAX_REPLY_MB), "final");
      yield chunk;
    }
  } catch (error) {
    attempt.fail(error instanceof Failure ? error : new Failure(say.brokeOff(target.shownUrl), "passing"));
    throw attempt.signal.reason;
  }
}

export async function textOf(chunks: AsyncIterable<Buffer>): Promise<string> {
  const all: Buffer[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all).toString();
}

/** A 200 that is no stream: an error, a whole completion from a server that cannot stream, or a page. */
function asEvents(target: Target, body: string): Buffer {
  const value = parseJson(body.trim());
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (!isRecord(first) || !(first.error || first.choices)) throw new Failure(say.notAnApi(target.shownUrl), "final");
  return Buffer.from(`data: ${JSON.stringify(first)}\n\ndata: [DONE]\n\n`);
}

const mayEndEvent = (chunk: Buffer): boolean =>
  chunk[0] === 0x0a || chunk[0] === 0x0d || ["\n\n", "\n\r", "\r\r"].some((end) => chunk.includes(end));

/** Joins the chunks of an unfinished event. The SDKs copy and search all of it for each chunk, which is quadratic. */
async function* inWholeEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const held: Buffer[] = [];
  for await (const chunk of chunks) {
    held.push(chunk);
    if (mayEndEvent(chunk)) yield Buffer.concat(held.splice(0));
  }
  if (held.length > 0) yield Buffer.concat(held);
}

/** Goes by the first bytes, because servers label their streams carelessly. */
export async function eventStream(target: Target, chunks: AsyncGenerator<Buffer>, contentType = ""): Promise<Response> {
  let start = Buffer.alloc(0);
  while (!start.toString("utf8", 0, 4096).trim() && start.length < 4096) {
    const next = await chunks.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  const opening = start.toString("utf8", 0, 4096).trimStart();
  if (opening.startsWith("<") || (contentType.includes("html") && !/^(data|event)?:/.test(opening))) {
    throw new Failure(say.notAnApi(target.shownUrl), "final");
  }
  const isJson = /^[[{]/.test(opening);
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield start;
      yield* chunks;
    } finally {
      await chunks.return(undefined);
    }
  }
  if (isJson) return new Response(asEvents(target, await textOf(whole())));
  // Both SDKs read any async iterable, and a web stream around it would cost a tenth of the round.
  return Object.defineProperty(new Response(), "body", { value: inWholeEvents(whole()) });
}

/** Lets a response whose closing event has come run out, so that its connection can serve the next request. */
export async function release(response: IncomingMessage): Promise<void> {
  response.resume();
  // The connection is back in the pool a few ticks after the end, and the next request may come sooner than that.
  await setImmediate();
  if (response.complete || response.destroyed) return;
  response.socket.unref();
  const timer = setTimeout(() => response.destroy(), 1000).unref();
  response.once("close", () => clearTimeout(timer));
}

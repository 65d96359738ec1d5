import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import { type Image, imageOf } from "../models/image.ts";
import { type Environment, proxyFor, routeTo } from "../models/proxy.ts";
import { abortable } from "../system/async.ts";
import { decodeAs, decodeText, statedFormat } from "../system/encoding.ts";
import { codeOf, messageOf } from "../text/phrase.ts";
import { markdownOf } from "./html-markdown.ts";
import * as wording from "./wording.ts";

export interface WebPage {
  /** Where it was found, after any redirects. */
  url: string;
  text: string;
  /** Only the start of it was downloaded. */
  isCut: boolean;
  image?: Image;
}

const MAX_BYTES = 5 * 2 ** 20;
const TIME_LIMIT_MS = 30_000;
const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
  "accept-encoding": "gzip",
  "user-agent": "planproof",
};

/** The limit counts unpacked bytes. */
async function bodyOf(response: IncomingMessage): Promise<Buffer> {
  const isPacked = response.headers["content-encoding"] === "gzip";
  const stream: Readable = isPacked ? pipeline(response, createUnzip(), () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return Buffer.concat(chunks);
}

async function download(url: URL, env: Environment, signal: AbortSignal): Promise<[IncomingMessage, Buffer]> {
  const request = (await routeTo(url, proxyFor(url, env), "GET"))(url, HEADERS, signal);
  try {
    const answered = new Promise<IncomingMessage>((resolve, reject) =>
      request.on("response", resolve).on("error", reject).end(),
    );
    const response = await abortable(answered, signal);
    return [response, await abortable(bodyOf(response), signal)];
  } finally {
    request.destroy();
  }
}

async function pageOf({ href }: URL, type: string, bytes: Buffer, signal: AbortSignal): Promise<WebPage | undefined> {
  const isCut = bytes.length > MAX_BYTES;
  const image = isCut ? undefined : imageOf(bytes);
  if (image) return { url: href, text: wording.isImage(href, bytes.length), isCut, image };
  const isHtml = /html/i.test(type);
  const charset = /charset=["']?([\w-]+)/i.exec(`${type} ${isHtml ? bytes.toString("latin1", 0, 1024) : ""}`)?.[1];
  const stated = charset ? await statedFormat(charset).catch(() => undefined) : undefined;
  const text = stated ? decodeAs(bytes, stated) : decodeText(bytes)?.text;
  if (text === undefined || /pdf/i.test(type)) return undefined;
  return { url: href, text: isHtml ? await markdownOf(text, signal) : text, isCut };
}

/** One GET, with no cookie or key. A redirect is the caller's to follow. Throws a message for the model. */
export async function getPage(
  url: URL,
  env: Environment,
  interrupt: AbortSignal,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<WebPage | { location: string }> {
  const timeout = AbortSignal.timeout(timeLimitMs);
  const signal = AbortSignal.any([interrupt, timeout]);
  const explain = (error: unknown): never => {
    const cause = timeout.aborted ? wording.notWithin(timeLimitMs / 1000) : (codeOf(error) ?? messageOf(error));
    throw new Error(wording.notFetched(url.href, cause), { cause: error });
  };
  const [{ statusCode = 0, headers }, bytes] = await download(url, env, signal).catch(explain);
  if (statusCode >= 300 && statusCode < 400 && headers.location) return { location: headers.location };
  const type = headers["content-type"] ?? "";
  const page = await pageOf(url, type, bytes, signal).catch(explain);
  if (statusCode >= 300) throw new Error(wording.badStatus(url.href, statusCode, page?.text ?? ""));
  if (!page) throw new Error(wording.notAPage(url.href, type));
  return page;
}

import type { IncomingHttpHeaders } from "node:http";
import { head, oneLine } from "../text/clip.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { plain } from "../text/plain.ts";
import { ContextOverflow } from "./model.ts";
import { garbled, keyRejected, keyWanted, notFound, overflowed, serverError } from "./phrases.ts";
import { keysInHeaders, PROVIDERS } from "./providers.ts";
import type { Target } from "./target.ts";

/** `passing` is likely to clear up, `unreachable` and `stalled` are less so, and `final` will not. */
export type Outlook = "passing" | "unreachable" | "stalled" | "final";

/** One attempt that failed. */
export class Failure extends UserError {
  readonly outlook: Outlook;
  /** How long the server asked to be left alone. */
  readonly waitMs: number | undefined;
  /** What the server said, with the key taken out. */
  readonly complaint: string;

  constructor(phrase: Phrase, outlook: Outlook, said: { waitMs?: number; complaint?: string } = {}) {
    super(phrase);
    this.outlook = outlook;
    this.waitMs = said.waitMs;
    this.complaint = said.complaint ?? "";
  }
}

const RATE_LIMIT = /rate.?limit|too many requests|per (min|day)|\bTP[MD]\b|quota|RESOURCE_EXHAUSTED|throttl/i;
const OUT_OF_CREDIT =
  /insufficient_quota|spend_limit_(reached|exceeded)|credit_balance_exhausted|organization_usage_limit_exceeded/;
const BAD_KEY = /API_KEY_INVALID|API key not valid|pass a valid API key/i;
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");
/** Every server has its own words for it, but they say that the prompt is too long, or that it exceeds the context. */
const OVERFLOW = anyOf(
  /(prompt|input) (is )?too long|range of input length|reduce the length of the messages|more than max tokens/,
  /(prompt( token count of \d+)?|context[ _](length|window|size)( has been)?)[ _]exceed/,
  /(exceed(s|ed)?|longer than|greater than)[ _](the |model'?s? |available |max )*(context|token limit)/,
  /maximum (context|prompt|model) length|exceeds the maximum|configured context size/,
);
const ABOUT_OUTPUT_ONLY = /^(?!.*(context|input|prompt)).*max_(completion_|output_)?tokens/is;
const WINDOW_SIZE = anyOf(
  /tokens > (\d+) maximum|maximum (?:context|prompt|model) length (?:is|of) (\d+)|with (\d+) maximum context/,
  /tokens allowed \(?(\d+)|"n_ctx": ?(\d+)|context (?:size|length) \((\d+)|context limit: \d+ \+ \d+ > (\d+)/,
  /input length should be \[1, ?(\d+)|exceeds the limit of (\d+)/,
);
const WAIT_IN_WORDS = /(?:try again|retry) (?:in|after) ((?:\d[\d.]{0,20} ?(?:ms|[hms])[a-z]{0,12} ?){1,3})/i;
const UNIT_MS: Record<string, number> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A placeholder key of a few letters is no secret, and taking it out would mangle ordinary words. */
function redact({ apiKey = "", headers }: Target, text: string): string {
  const keys = [apiKey, ...keysInHeaders(headers)].filter((key) => key.length >= 6);
  const forms = keys.flatMap((key) => [
    key,
    encodeURIComponent(key),
    JSON.stringify(key).slice(1, -1).replaceAll("/", "\\/"),
  ]);
  return forms.reduce((rest, form) => rest.replaceAll(form, "[key]"), text);
}

/** Server text made fit to show. */
export const quote = (target: Target, text: string): string =>
  oneLine(head(redact(target, plain(text)), 2000).replace(/\s+/g, " "), 500);

/** Servers put their error in an array, under `error` or `detail`, or at the top. */
function innermost(value: unknown, depth = 0): unknown {
  if (depth > 4 || (isRecord(value) && typeof value.message === "string" && !isRecord(value.error))) return value;
  const inner: unknown = isRecord(value) ? (value.error ?? value.detail) : Array.isArray(value) && value[0];
  return inner ? innermost(inner, depth + 1) : value;
}

function explain(body: string): { message: string; status?: number } {
  const error = innermost(parseJson(body));
  if (typeof error === "string") return { message: error };
  if (!isRecord(error) || typeof error.message !== "string") return { message: /^\s*</.test(body) ? "" : body };
  const code = Number(error.code);
  // OpenRouter's own message says little; the upstream provider's is in `metadata.raw`.
  const upstream = isRecord(error.metadata) && typeof error.metadata.raw === "string" ? ` ${error.metadata.raw}` : "";
  return { message: error.message + upstream, status: code >= 400 && code < 600 ? code : undefined };
}

/** Such as "try again in 1m2.5s". An error inside a stream has no header to say it with. */
function waitInWords(body: string): number {
  const parts = [...(WAIT_IN_WORDS.exec(body)?.[1] ?? "").toLowerCase().matchAll(/([\d.]+) ?(ms|mil|[hms])/g)];
  const total = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  return total || Number.NaN;
}

function requestedWait(headers: IncomingHttpHeaders, body: string): number | undefined {
  const after = headers["retry-after"] || undefined;
  return [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    Math.max(0, Date.parse(after ?? "") - Date.now()),
    Number(/"retryDelay": ?"([\d.]+)s"/.exec(body)?.[1]) * 1000,
    waitInWords(body),
  ].find((ms) => ms >= 0);
}

/** What an error from the server means. One inside a 200 stream has no `http`. */
export function reportedFailure(
  target: Target,
  body: string,
  http?: { status: number; headers: IncomingHttpHeaders },
): UserError {
  const { message, status: statusInBody } = explain(body);
  const status = http?.status ?? statusInBody;
  const complaint = head(redact(target, body), 20_000);
  const detail = quote(target, message);
  const url = target.shownUrl;
  if (status === 401 || (status === 400 && BAD_KEY.test(complaint))) {
    const variable = PROVIDERS[target.provider].keyVariables[0];
    return new Failure(
      target.apiKey ? keyRejected(url, status, target.keySource, detail) : keyWanted(url, variable),
      "final",
      { complaint },
    );
  }
  if (status === 404) return new Failure(notFound(url, target.id, detail), "final");
  const isRateLimit = status === 429 || RATE_LIMIT.test(complaint);
  if (!isRateLimit && (status === 413 || (OVERFLOW.test(complaint) && !ABOUT_OUTPUT_ONLY.test(complaint)))) {
    const size = WINDOW_SIZE.exec(`${detail} ${complaint}`)?.slice(1).find(Boolean);
    return new ContextOverflow(overflowed(target.name, detail), Number(size) || undefined);
  }
  const mayPass = status === undefined || status === 408 || status === 429 || status >= 500;
  const outlook = mayPass && !OUT_OF_CREDIT.test(complaint) ? "passing" : "final";
  const waitMs = requestedWait(http?.headers ?? {}, complaint);
  return new Failure(serverError(url, status, detail), outlook, { waitMs, complaint });
}

export const garbledEvent = (target: Target, data: string): Failure =>
  new Failure(garbled(target.shownUrl, quote(target, data)), "passing");

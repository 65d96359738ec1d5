import { UserError } from "../text/phrase.ts";
import { badBaseUrl, badEffort, badHeader, malformedKey, missingBaseUrl, missingKey } from "./phrases.ts";
import type { Price } from "./prices.ts";
import { PROVIDERS, type ProviderName, parseModelName } from "./providers.ts";

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface TargetOptions {
  /** `PROVIDER/ID`. */
  model: string;
  apiKey?: string;
  /** Where the key came from, such as `DEEPSEEK_API_KEY in .env`. Named when the server rejects it. */
  keySource?: string;
  /** The key is a token, which goes in `Authorization` alone. */
  isBearer?: boolean;
  baseUrl?: string;
  /** Sent with every request, in place of any header of the same name. */
  headers?: Record<string, string>;
  /** One of `EFFORTS`. */
  effort?: string;
  /** In place of the list price. */
  price?: Price;
}

/** Which model to ask, where and how. */
export interface Target {
  provider: ProviderName;
  id: string;
  /** `PROVIDER/ID`. */
  name: string;
  url: URL;
  /** The URL without its credentials and query, either of which may be secret. */
  shownUrl: string;
  apiKey: string | undefined;
  keySource: string;
  isBearer: boolean;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** Raised when the model refuses to think so little. */
  effort: Effort | undefined;
  price?: Price;
}

export const showUrl = (url: URL): string => url.origin + url.pathname;

/** Takes a base URL as people paste it: with or without `/v1`, a closing slash or the endpoint's own path. */
function endpointOf(provider: ProviderName, baseUrl: string | undefined): URL {
  const base = baseUrl?.trim() || PROVIDERS[provider].baseUrl;
  if (!base) throw new UserError(missingBaseUrl(provider));
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base))
    throw new UserError(badBaseUrl(base.replace(/[^/]*@|\?.*/g, "")));
  const url = new URL(base);
  const prefix = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|v1\/messages)$/, "");
  if (provider === "anthropic") url.pathname = `${prefix.replace(/\/v1$/, "")}/v1/messages`;
  else if (provider === "openai") url.pathname = `${prefix || "/v1"}/responses`;
  else url.pathname = `${provider === "ollama" ? prefix || "/v1" : prefix}/chat/completions`;
  url.hash = "";
  return url;
}

function parseEffort(text: string | undefined): Effort | undefined {
  if (!text) return undefined;
  const effort = EFFORTS.find((known) => known === text.trim().toLowerCase());
  if (!effort) throw new UserError(badEffort(text, EFFORTS));
  return effort;
}

function parseHeaders(given: Record<string, string> = {}): Record<string, string> {
  const entries = Object.entries(given).map(([name, value]) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value)) throw new UserError(badHeader);
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

export function resolveTarget(options: TargetOptions): Target {
  const { provider, id } = parseModelName(options.model);
  const { needsKey, keyVariables } = PROVIDERS[provider];
  const effort = parseEffort(options.effort);
  const url = endpointOf(provider, options.baseUrl);
  const apiKey = options.apiKey?.trim() || undefined;
  const keySource = options.keySource ?? "apiKey";
  if (!apiKey && needsKey) throw new UserError(missingKey(provider, keyVariables[0]));
  if (apiKey && /[^ -~]/.test(apiKey)) throw new UserError(malformedKey(keySource));
  const login = { apiKey, keySource, isBearer: options.isBearer ?? false, headers: parseHeaders(options.headers) };
  return {
    provider,
    id,
    name: `${provider}/${id}`,
    url,
    shownUrl: showUrl(url),
    ...login,
    effort,
    price: options.price,
  };
}

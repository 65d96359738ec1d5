import { UserError } from "../text/phrase.ts";
import { badModelName } from "./phrases.ts";

export type ProviderName = "anthropic" | "openai" | "deepseek" | "gemini" | "openrouter" | "ollama" | "compat";

export interface Provider {
  protocol: "messages" | "responses" | "chat";
  baseUrl?: string;
  /** The variables that may hold its key, the usual one first. */
  keyVariables: readonly [string, ...string[]];
  needsKey: boolean;
  defaultModel?: string;
  /** In tokens. On the low side, since a provider's models differ: see windows.ts. */
  contextWindow: number;
}

const BEARER_VARIABLE = "ANTHROPIC_AUTH_TOKEN";

export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = {
  anthropic: {
    protocol: "messages",
    baseUrl: "https://api.anthropic.com",
    keyVariables: ["ANTHROPIC_API_KEY", BEARER_VARIABLE],
    needsKey: true,
    defaultModel: "claude-sonnet-5-6",
    contextWindow: 200_000,
  },
  openai: {
    protocol: "responses",
    baseUrl: "https://api.openai.com/v1",
    keyVariables: ["OPENAI_API_KEY"],
    needsKey: true,
    defaultModel: "gpt-6.1-terra",
    contextWindow: 272_000,
  },
  deepseek: {
    protocol: "chat",
    baseUrl: "https://api.deepseek.com",
    keyVariables: ["DEEPSEEK_API_KEY"],
    needsKey: true,
    defaultModel: "deepseek-flash",
    contextWindow: 900_000,
  },
  gemini: {
    protocol: "chat",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    needsKey: true,
    defaultModel: "gemini-3.8-flash",
    contextWindow: 1_000_000,
  },
  openrouter: {
    protocol: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariables: ["OPENROUTER_API_KEY"],
    needsKey: true,
    defaultModel: "openrouter/auto",
    contextWindow: 128_000,
  },
  ollama: {
    protocol: "chat",
    baseUrl: "http://127.0.0.1:11434/v1",
    keyVariables: ["OLLAMA_API_KEY"],
    needsKey: false,
    contextWindow: 32_768,
  },
  compat: { protocol: "chat", keyVariables: ["COMPAT_API_KEY"], needsKey: false, contextWindow: 128_000 },
};

export const isProviderName = (name: string): name is ProviderName => Object.hasOwn(PROVIDERS, name);

export const PROVIDER_NAMES: readonly ProviderName[] = Object.keys(PROVIDERS).filter(isProviderName);

export const baseUrlVariable = (provider: ProviderName): string => `${provider.toUpperCase()}_BASE_URL`;

/** What a provider's variables say about the headers of a request. `keyVariable` is the one that gave the key. */
export function loginOf(
  provider: ProviderName,
  keyVariable: string | undefined,
  read: (variable: string) => string | undefined,
): { isBearer?: boolean; headers?: Record<string, string> } {
  const workspace = provider === "anthropic" && read("ANTHROPIC_WORKSPACE_ID")?.trim();
  return {
    ...(keyVariable === BEARER_VARIABLE && { isBearer: true }),
    ...(workspace && { headers: { "anthropic-workspace-id": workspace } }),
  };
}

/** The values that are keys, going by the header's name, without a scheme such as `Bearer`. */
export const keysInHeaders = (headers: Record<string, string>): string[] =>
  Object.entries(headers).flatMap(([name, value]) =>
    /auth|key|token|secret/i.test(name) ? value.replace(/^\w+ /, "") : [],
  );

/** Splits `PROVIDER/ID` at its first slash. A provider's name alone stands for its default model. */
export function parseModelName(name: string): { provider: ProviderName; id: string } {
  const [first = "", ...rest] = name.trim().split("/");
  const provider = first.toLowerCase();
  if (isProviderName(provider)) {
    const id = rest.length > 0 ? rest.join("/").trim() : PROVIDERS[provider].defaultModel;
    if (id) return { provider, id };
  }
  throw new UserError(badModelName(name, PROVIDER_NAMES));
}

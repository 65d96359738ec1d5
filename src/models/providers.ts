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
  /** In tokens. On the low side, since a provider's models differ; a server that names its limit corrects it. */
  contextWindow: number;
}

export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = {
  anthropic: {
    protocol: "messages",
    baseUrl: "https://api.anthropic.com",
    keyVariables: ["ANTHROPIC_API_KEY"],
    needsKey: true,
    defaultModel: "claude-sonnet-5-6",
    contextWindow: 200_000,
  },
  openai: {
    protocol: "responses",
    baseUrl: "https://api.openai.com/v1",
    keyVariables: ["OPENAI_API_KEY"],
    needsKey: true,
    defaultModel: "gpt-5.6-terra",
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

import type { Model } from "./model.ts";
import { PROVIDERS, parseModelName } from "./providers.ts";

export interface ConnectOptions {
  /** `PROVIDER/ID`. */
  model: string;
  apiKey?: string;
  /** Where the key came from, such as `DEEPSEEK_API_KEY in .env`. Named when the server rejects it. */
  keySource?: string;
  baseUrl?: string;
  effort?: string;
  contextWindow?: number;
  /** Read for the proxy variables only. */
  env?: Record<string, string | undefined>;
}

export function connectModel(options: ConnectOptions): Model {
  const { provider, id } = parseModelName(options.model);
  return {
    name: `${provider}/${id}`,
    contextWindow: options.contextWindow ?? PROVIDERS[provider].contextWindow,
    reply: () => Promise.reject(new Error("No wire protocol is built in yet.")),
  };
}

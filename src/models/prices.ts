import type { Usage } from "./model.ts";
import type { ProviderName } from "./providers.ts";

/** In US dollars for a million tokens. What is read from the cache or written to it is input, unless it is stated. */
export type Price = readonly [input: number, output: number, cacheRead?: number, cacheWrite?: number];

/** As the table names them. What runs on a server of the user's own has no list price. */
const LISTED: Partial<Record<ProviderName, string>> = {
  anthropic: "anthropic",
  openai: "openai",
  deepseek: "deepseek",
  gemini: "google",
  openrouter: "openrouter",
};

/**
 * In US dollars, at the stated price or by the table that comes with `@pydantic/genai-prices`. Nothing is fetched.
 * `writtenTokens` are those of the input that went into the cache.
 */
export async function costOf(
  { provider, id, price }: { provider: ProviderName; id: string; price?: Price },
  { inputTokens, cachedTokens, outputTokens }: Usage,
  writtenTokens = 0,
): Promise<number | undefined> {
  const read = Math.min(cachedTokens, inputTokens);
  if (price) {
    const [input, output, cacheRead = input, cacheWrite = input] = price;
    const fresh = inputTokens - read - writtenTokens;
    return (fresh * input + read * cacheRead + writtenTokens * cacheWrite + outputTokens * output) / 1e6;
  }
  const providerId = LISTED[provider];
  if (!providerId) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const tokens = {
    input_tokens: inputTokens,
    cache_read_tokens: read,
    cache_write_tokens: writtenTokens,
    output_tokens: outputTokens,
  };
  try {
    return calcPrice(tokens, id, { providerId })?.total_price;
  } catch {
    // Counts that make no sense are no reason to lose the reply.
    return undefined;
  }
}

import { PROVIDERS, type ProviderName } from "./providers.ts";
import type { Target } from "./target.ts";

/** Every Claude since the 4.6 models has this, and the table knows the older ones. */
const CLAUDE_WINDOW = 1_000_000;
/** The table's figure for an OpenAI model includes the longest reply, which the prompt may not use. */
const OPENAI_REPLY = 128_000;
/** The providers whose models differ. A local server's window is not its model's, but what it was started with. */
const LISTED: readonly ProviderName[] = ["anthropic", "openai", "openrouter"];

export const assumedWindow = ({ provider, id }: Target): number =>
  provider === "anthropic" && id.startsWith("claude-") ? CLAUDE_WINDOW : PROVIDERS[provider].contextWindow;

/** From the table that comes with `@pydantic/genai-prices`, which is slow to load. Nothing is fetched. */
export async function listedWindow({ provider, id }: Target): Promise<number | undefined> {
  if (!LISTED.includes(provider)) return undefined;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const window = calcPrice({}, id, { providerId: provider })?.model.context_window;
  const sharesWithReply = provider === "openai" || id.startsWith("openai/");
  return window && sharesWithReply && window > 2 * OPENAI_REPLY ? window - OPENAI_REPLY : window;
}

import { clipMiddle } from "../text/clip.ts";
import { estimateTokens } from "./history.ts";

/** The text, or its two ends if it has more than about `maxTokens`. */
export function fitText(text: string, maxTokens: number): string {
  let fitted = text;
  let limit = text.length;
  // The ends may be denser than the whole, so one cut is not always enough.
  for (let tokens = estimateTokens(text); tokens > maxTokens && limit > 0; tokens = estimateTokens(fitted)) {
    limit = Math.floor(limit * Math.min(0.95, maxTokens / tokens));
    fitted = clipMiddle(text, limit);
  }
  return fitted;
}

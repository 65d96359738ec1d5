import { fitText } from "../loop/fit.ts";
import { estimateTokens } from "../loop/history.ts";
import { usersMessages } from "./wording.ts";

/** The first message sets the job, and the latest ones steer it. The summary has those between. */
const LATEST_MESSAGES = 8;

/**
 * What the harness itself puts back after a summary: the user's messages in this job, then the planner's brief.
 * The plan is never cut. Short messages stay whole, and the long ones share what room is left.
 */
export function essentialsOf(requests: readonly string[], brief: string, maxTokens: number): string {
  const kept = requests.filter((_, index) => index === 0 || index >= requests.length - LATEST_MESSAGES);
  const sizes = kept.map(estimateTokens).sort((a, b) => a - b);
  let room = Math.max(maxTokens - estimateTokens(brief), maxTokens / 2);
  let share = room;
  for (const [index, size] of sizes.entries()) {
    share = room / (sizes.length - index);
    if (size > share) break;
    room -= size;
  }
  return `${usersMessages(kept.map((text) => fitText(text, share)))}\n${brief}`.trim();
}

import type { Outcome } from "../../agent/events.ts";
import { renderVerdict } from "../../report/summary.ts";
import { providerKeys } from "../../system/secrets.ts";
import type { Language } from "../../text/phrase.ts";
import { NO_STYLE } from "../../text/style.ts";
import { withConversation } from "./conversation.ts";
import type { HostSetup } from "./host.ts";
import type { HookInput } from "./input.ts";
import { hookPhrases } from "./phrases.ts";
import { type HookAnswer, step } from "./steps.ts";

function account(outcome: Outcome, language: Language): string {
  const [status, ...rest] = renderVerdict(outcome, NO_STYLE, language);
  return [`Planproof · ${status}`, ...rest, hookPhrases.details(outcome.conversation ?? "")[language]].join("\n");
}

/** The answer in the words that both hosts understand. None says `allow`: permissions stay the host's to give. */
export function outputOf(answer: HookAnswer, hookEventName: string, language: Language): object | undefined {
  switch (answer.kind) {
    case "go_on":
      return answer.note ? { hookSpecificOutput: { hookEventName, additionalContext: answer.note } } : undefined;
    case "refuse":
      return {
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: answer.reason },
      };
    case "send_back":
      return { decision: "block", reason: answer.reason };
    case "ended": {
      const isNews = answer.worked && answer.outcome.status !== "answered";
      return isNews ? { systemMessage: account(answer.outcome, language) } : undefined;
    }
  }
}

export async function answerWithPlanner(
  given: Omit<HostSetup, "secrets">,
  input: HookInput,
  workspace: string,
): Promise<object | undefined> {
  const setup = { ...given, secrets: providerKeys(process.env) };
  const place = { session: input.session, workspace, input, endsTurn: input.kind === "stop" };
  const answer = await withConversation(setup, place, (conversation) => step(conversation, setup, input));
  return outputOf(answer, input.event, setup.language);
}

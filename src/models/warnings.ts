import type { ModelRequest } from "./model.ts";
import { callLeftAsText, promptCut } from "./phrases.ts";
import type { Draft } from "./protocol.ts";
import type { Target } from "./target.ts";

const CALL_AS_TEXT = /(?<!`)(<tool_call>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>)/;
const OLLAMA_PORT = "11434";

function estimateTokens({ system, tools, messages }: ModelRequest): number {
  let characters = system.length + JSON.stringify(tools).length;
  for (const message of messages) {
    characters += message.text.length;
    if (message.role === "assistant") for (const call of message.calls) characters += call.arguments.length;
  }
  return Math.round(characters / 4);
}

/** Tells the user, once each, of the ways in which a local server fails without saying so. */
export function createWarner(target: Target): (request: ModelRequest, draft: Draft) => void {
  let watchesText = true;
  let watchesUsage = target.provider === "ollama" || target.url.port === OLLAMA_PORT;
  return (request, { text, calls, usage }) => {
    if (watchesText && calls.length === 0 && request.tools.length > 0 && CALL_AS_TEXT.test(text)) {
      watchesText = false;
      request.onEvent({ type: "warning", message: callLeftAsText });
    }
    if (!watchesUsage || usage.inputTokens === 0) return;
    const sent = estimateTokens(request);
    // No context is under 2,048 tokens, and even plain prose has fewer than six characters to a token.
    if (sent > 2048 && usage.inputTokens < sent * 0.7) {
      watchesUsage = false;
      request.onEvent({ type: "warning", message: promptCut(usage.inputTokens, sent) });
    }
  };
}

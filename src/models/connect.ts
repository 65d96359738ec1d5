import { UserError } from "../text/phrase.ts";
import type { Model, Reply } from "./model.ts";
import { badContextWindow } from "./phrases.ts";
import { costOf } from "./prices.ts";
import type { Protocol } from "./protocol.ts";
import { PROVIDERS } from "./providers.ts";
import { resolveTarget, type Target, type TargetOptions } from "./target.ts";
import type { Patience } from "./transport.ts";
import { assumedWindow, listedWindow } from "./windows.ts";

export interface ConnectOptions extends TargetOptions {
  contextWindow?: number;
  /** Read for the proxy variables only. The default is `process.env`. */
  env?: Record<string, string | undefined>;
  patience?: Partial<Patience>;
}

async function loadProtocol(target: Target): Promise<Protocol> {
  switch (PROVIDERS[target.provider].protocol) {
    case "messages":
      return (await import("./anthropic-messages.ts")).anthropicMessages(target);
    case "responses":
      return (await import("./openai-responses.ts")).openaiResponses(target);
    case "chat":
      return (await import("./chat-completions.ts")).chatCompletions(target);
  }
}

/** Throws a `UserError` for options that cannot work. Loads no SDK and opens no socket before the first reply. */
export function connectModel(options: ConnectOptions): Model {
  const target = resolveTarget(options);
  const { contextWindow = assumedWindow(target), env = process.env, patience } = options;
  if (!Number.isInteger(contextWindow) || contextWindow < 1) throw new UserError(badContextWindow(contextWindow));
  let exchange: Promise<Model["reply"]> | undefined;
  return {
    name: target.name,
    contextWindow,
    lookUpWindow: options.contextWindow === undefined ? () => listedWindow(target) : undefined,
    hasPrice: async () => (await costOf(target, { inputTokens: 1, cachedTokens: 0, outputTokens: 1 })) !== undefined,
    async reply(request): Promise<Reply> {
      exchange ??= Promise.all([import("./exchange.ts"), loadProtocol(target)]).then(([{ createExchange }, protocol]) =>
        createExchange(target, protocol, env, patience),
      );
      return (await exchange)(request);
    },
  };
}

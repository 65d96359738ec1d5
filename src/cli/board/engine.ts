// The flags by which `work` and `worker` reach Temporal, and the loading of its SDK.
import { codeOf, messageOf, UserError } from "../../text/phrase.ts";
import type { Engine } from "../../work/temporal/server.ts";
import { said } from "./phrases.ts";

export function readEngine(word: string): Engine {
  const [, host, port = ":7233", namespace] =
    /^temporal:\/\/([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(?:\/([\w.-]*)\/?)?$/i.exec(word.trim()) ?? [];
  if (!host) throw new UserError(said.badEngine);
  return { address: host + port, namespace: namespace || "default" };
}

/** For the `catch` of an import that needs the SDK. */
export function explainMissingSdk(error: unknown): never {
  const isMissing = codeOf(error)?.endsWith("MODULE_NOT_FOUND") && messageOf(error).includes("@temporalio/");
  throw isMissing ? new UserError(said.noSdk, { cause: error }) : error;
}

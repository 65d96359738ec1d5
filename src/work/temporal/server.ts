// Reaching a Temporal server. The SDK is an optional peer, so only this folder imports it.

import { type ClientConnectConfig, loadClientConnectConfig } from "@temporalio/envconfig";
import { messageOf, UserError } from "../../text/phrase.ts";
import { refusals } from "./phrases.ts";

/** What `--engine` names. */
export interface Engine {
  address: string;
  namespace: string;
}

/** What the client's connection and the worker's both take. */
type Access = Pick<ClientConnectConfig["connectionOptions"], "address" | "tls" | "apiKey" | "metadata">;

/** TLS, an API key and headers come from Temporal's own variables and file of settings. */
export function connectionOptions({ address }: Engine): Access {
  const { tls, apiKey, metadata } = loadClientConnectConfig().connectionOptions;
  return { address, tls, apiKey, metadata };
}

export const unreachable =
  ({ address, namespace }: Engine) =>
  (error: unknown): never => {
    throw new UserError(refusals.unreachable(address, namespace, rootCause(error)), { cause: error });
  };

/** Temporal wraps a failure once for each level that it passes. */
export const rootCause = (error: unknown): string =>
  error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : messageOf(error);

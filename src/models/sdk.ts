import { LONGEST_TIMER_MS } from "../system/async.ts";

/** Retries and time limits are the exchange's business; the longest delay that a timer takes turns the SDK's off. */
export const CLIENT_OPTIONS = { maxRetries: 0, timeout: LONGEST_TIMER_MS, logLevel: "off" } as const;

export const REQUEST_HEADERS = {
  "content-type": "application/json",
  "x-stainless-timeout": null,
  "x-stainless-retry-count": null,
};

/**
 * The SDKs' constructors read keys, URLs and extra headers from the environment, and not all of that has an option to
 * turn it off. `construct` is synchronous, so nothing else can see the swap.
 */
export function withoutEnvironment<Client>(construct: () => Client): Client {
  const real = process.env;
  process.env = {};
  try {
    return construct();
  } finally {
    process.env = real;
  }
}

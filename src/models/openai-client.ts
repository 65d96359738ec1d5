import { OpenAI } from "openai/client";
import { _iterSSEMessages } from "openai/core/streaming";
import type { Fetch, Protocol } from "./protocol.ts";
import { CLIENT_OPTIONS, REQUEST_HEADERS, withoutEnvironment } from "./sdk.ts";
import type { Target } from "./target.ts";

/** Gives raw events, because the SDK's parsed stream hides whether `[DONE]` came. */
export function openAiOpener({ apiKey, url }: Target): Protocol["open"] {
  // A client is costly to make, so one serves all attempts. Each has a `fetch` of its own, found by its body.
  const fetches = new Map<unknown, Fetch>();
  const fetchByBody: Fetch = (address, init) =>
    fetches.get(init?.body)?.(address, init) ??
    Promise.reject(new Error("The SDK sent another body than it was given"));
  // The client insists on a key. For a server that needs none, the header is then taken off again.
  const options = { ...CLIENT_OPTIONS, apiKey: apiKey ?? "none", fetch: fetchByBody };
  const client = withoutEnvironment(() => new OpenAI(options));
  const headers = apiKey ? REQUEST_HEADERS : { ...REQUEST_HEADERS, authorization: null };
  return async (body, fetch) => {
    fetches.set(body, fetch);
    try {
      return _iterSSEMessages(await client.post(url.href, { body, headers }).asResponse(), new AbortController());
    } finally {
      fetches.delete(body);
    }
  };
}

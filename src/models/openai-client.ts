import { OpenAI } from "openai/client";
import { _iterSSEMessages } from "openai/core/streaming";
import type { Events, Fetch } from "./protocol.ts";
import { CLIENT_OPTIONS, REQUEST_HEADERS, withoutEnvironment } from "./sdk.ts";
import type { Target } from "./target.ts";

/** Gives raw events, because the SDK's parsed stream hides whether `[DONE]` came. */
export async function openWithOpenAI({ apiKey, url }: Target, body: Buffer, fetch: Fetch): Promise<Events> {
  // The client insists on a key. For a server that needs none, the header is then taken off again.
  const client = withoutEnvironment(() => new OpenAI({ ...CLIENT_OPTIONS, apiKey: apiKey ?? "none", fetch }));
  const headers = apiKey ? REQUEST_HEADERS : { ...REQUEST_HEADERS, authorization: null };
  const response = await client.post(url.href, { body, headers }).asResponse();
  return _iterSSEMessages(response, new AbortController());
}

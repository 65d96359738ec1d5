import { describe, expect, it } from "vitest";
import { ContextOverflow } from "../../src/models/model.ts";
import { UserError } from "../../src/text/phrase.ts";
import { eventFrame } from "../support/model-streams.ts";
import { converse, EACH_PROTOCOL, KEY } from "./conversation.ts";

describe.each(EACH_PROTOCOL)("%s", (model) => {
  it("retries 408, 429 and 5xx", async () => {
    const c = await converse(
      model,
      [408, 429, 500, 529].map((status) => ({ status })),
    );
    await c.round();
    expect(c.events.flatMap((event) => event.attempt ?? [])).toEqual([1, 2, 3, 4]);
  });

  it("names the key's source on a 401, and never the key", async () => {
    const c = await converse(model, [
      { status: 401, body: JSON.stringify({ error: { message: `Bad key ${KEY}\u001b[2J` } }) },
    ]);
    const error = await c.failure();
    for (const text of Object.values(error.phrase)) expect(text).toMatch(/TEST_KEY in \.env.*Bad key \[key\]$/);
    expect(JSON.stringify(error)).not.toContain(KEY);
    expect(c.server.requests).toHaveLength(1);
  });

  it.each([
    { status: 404 },
    { status: 403 },
    { body: "\n<!doctype html>" },
    { body: "Hi", headers: { "content-type": "text/html" } },
    { status: 200, body: "{}" },
  ])("shows the URL and does not retry %j", async (reply) => {
    const c = await converse(model, [reply], { path: "/x?token=secret" });
    const error = await c.failure();
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(`${c.server.url}${c.server.requests[0].path} `);
    expect(c.server.requests).toHaveLength(1);
  });
});

it("gives up after six attempts with the server's words", async () => {
  const c = await converse("gemini/m", () => ({ status: 503, body: '[{"error":{"message":"Busy now"}}]' }));
  expect((await c.failure()).message).toMatch(/6 attempts.*503\. Busy now$/);
});

it.each([
  [{ headers: { "retry-after": "20" } }, 20_000, 20_000],
  [{ headers: { "retry-after-ms": "1500", "retry-after": "2" } }, 1500, 1500],
  [{ headers: { "retry-after": new Date(Date.now() + 200_000).toUTCString() } }, 100_000, 200_000],
  [{ body: '[{"error":{"details":[{"retryDelay": "37s"}]}}]' }, 37_000, 37_000],
  [{ body: '{"error":{"message":"Please try again in 1m2.5s. Visit"}}' }, 62_500, 62_500],
  [{ body: '{"error":{"message":"Please try again in 850ms."}}' }, 850, 850],
  [{ body: '{"error":{"message":"Please retry after 6 seconds."}}' }, 6000, 6000],
])("waits as %j says, until interrupted", async (fields, least, most) => {
  const c = await converse("compat/m", [{ status: 429, ...fields }]);
  const controller = new AbortController();
  const waitMs = await c.failure({
    signal: controller.signal,
    onEvent: (event) => setImmediate(() => controller.abort(event.waitMs)),
  });
  expect(waitMs).toBeGreaterThanOrEqual(least);
  expect(waitMs).toBeLessThanOrEqual(most);
});

it.each([
  [{ headers: { "retry-after": "3600" } }, "60 minutes"],
  [{ body: '{"error":{"message":"Pay first","code":"insufficient_quota"}}' }, "Pay first"],
  [{ body: '{"error":{"message":"Capped","details":{"error_code":"enforced_spend_limit_reached"}}}' }, "Capped"],
  [{ body: '{"error":{"message":"Capped","code":"project_spend_limit_exceeded"}}' }, "Capped"],
])("does not sit out the 429 %j", async (fields, hint) => {
  const c = await converse("openai/m", [{ status: 429, ...fields }]);
  expect((await c.failure()).message).toContain(hint);
});

it.each([
  [400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }, 200_000],
  [413, { message: "Too big" }, undefined],
  [400, { message: "Too much", code: "context_length_exceeded" }, undefined],
  [400, { message: "This model's maximum context length is 65536 tokens." }, 65_536],
  [400, { message: "The input token count (9) exceeds the maximum number of tokens allowed (8)." }, 8],
  [500, { message: "Too much", type: "exceed_context_size_error", n_ctx: 4096 }, 4096],
  [400, { message: "prompt too long; exceeded max context length by 52 tokens" }, undefined],
  [400, { message: "Range of input length should be [1, 30720]" }, 30_720],
  [400, { message: "Prompt exceeds max length", code: "1261" }, undefined],
  [400, { message: "The input (9000 tokens) is longer than the model's context length (8192 tokens)." }, 8192],
  [400, { message: "invalid params, context window exceeds limit (2013)" }, undefined],
  [400, { message: "Please reduce the length of the messages or completion." }, undefined],
  [400, { message: "prompt token count of 130000 exceeds the limit of 128000" }, 128_000],
  [400, { message: "Your request exceeded model token limit" }, undefined],
  [500, { message: "Context size has been exceeded." }, undefined],
])("takes %i %j for an overflow", async (status, error, size) => {
  const c = await converse("compat/m", [{ status, body: JSON.stringify({ error }) }]);
  const failure = await c.failure();
  expect(failure).toBeInstanceOf(ContextOverflow);
  expect(failure.contextWindow).toBe(size);
});

it("finds an overflow inside a stream", async () => {
  const error = { code: "context_length_exceeded", message: "Too much" };
  const c = await converse("openai/m", [{ body: eventFrame("response.failed", { response: { error } }) }]);
  expect(await c.failure()).toBeInstanceOf(ContextOverflow);
});

it.each([
  [429, "Input exceeds the maximum"],
  [413, "Request too large on tokens per minute (TPM)"],
  [400, "max_tokens exceeds the maximum of 8192"],
])("does not take %i %j for an overflow", async (status, message) => {
  const c = await converse("compat/m", () => ({ status, body: JSON.stringify({ error: { message } }) }));
  expect(await c.failure()).not.toBeInstanceOf(ContextOverflow);
});

it("gives up on a silent server", async () => {
  const c = await converse("compat/m", () => ({ fail: "hang" }), { patience: { idleMs: 50 } });
  expect((await c.failure()).message).toMatch(/2 attempts.*sent nothing/);
});

it("gives up on a server that sends only keep-alive comments", async () => {
  const respond = (response) => {
    const timer = setInterval(() => response.write(": wait\n\n"), 5);
    response.on("close", () => clearInterval(timer));
  };
  const c = await converse("compat/m", () => ({ respond }), { patience: { deadlineMs: 100 } });
  expect((await c.failure()).message).toContain("did not finish");
});

it("soon says that a server is not running", async () => {
  const c = await converse("ollama/m");
  await c.server.close();
  expect((await c.failure()).message).toMatch(/3 attempts.*ECONNREFUSED.*server is running/);
});

it("replaces a kept connection that the server has closed, without a word", async () => {
  const c = await converse("compat/m", [{}, { respond: (response) => response.destroy() }, {}]);
  await c.round();
  await c.round();
  expect([c.server.requests.length, c.events]).toEqual([3, []]);
});

it("follows a redirect within the origin and no other", async () => {
  const other = await converse("compat/m");
  const to = (location: string) => ({ status: 307, headers: { location } });
  const c = await converse("compat/m", [to("/v2/chat/completions"), to(`${other.server.url}/chat/completions`)]);
  expect((await c.failure()).message).toContain(`redirects to ${other.server.url}`);
  expect(c.server.requests[1].path).toBe("/v2/chat/completions");
  expect(other.server.requests).toEqual([]);
});

const refusing = (status: number, message: string) => ({ status, body: JSON.stringify({ error: { message } }) });

it("does not take a server's own time-out for an overflow", async () => {
  const c = await converse("ollama/m", [refusing(500, "context deadline exceeded")]);
  expect((await c.round()).stop).toBe("done");
});

it("waits out a rate limit inside a stream for as long as its words say", async () => {
  const error = { code: "rate_limit_exceeded", message: "Rate limit reached. Please try again in 0.05s." };
  const c = await converse("openai/m", [{ body: eventFrame("response.failed", { response: { error } }) }]);
  await c.round();
  expect(c.events[0]).toMatchObject({ type: "retry", waitMs: 50 });
});

it("puts the key in one header at a time for a server that refuses both", async () => {
  const c = await converse("anthropic/m", [
    refusing(401, "request must not include both 'authorization' and 'x-api-key' headers"),
    refusing(401, "Missing bearer token"),
  ]);
  await c.round();
  expect(c.server.requests.map(({ headers }) => [headers.authorization, headers["x-api-key"]])).toEqual([
    [`Bearer ${KEY}`, KEY],
    [undefined, KEY],
    [`Bearer ${KEY}`, undefined],
  ]);
});

it("asks OpenRouter for no more than the balance affords, until that is too little for a reply", async () => {
  const poor = (tokens: number) => refusing(402, `You requested up to 65536 tokens, but can only afford ${tokens}.`);
  const c = await converse("openrouter/m", [poor(3000), { text: "Fine." }, poor(1000), poor(20)]);
  await c.round();
  expect((await c.failure()).message).toContain("can only afford 20");
  expect(c.server.requests.map(({ body }) => body.max_tokens)).toEqual([undefined, 2700, 2700, 900]);
});

it.each([
  ["anthropic/m", ['"thinking.type.disabled" is not supported for this model.'], { output_config: { effort: "low" } }],
  ["openrouter/m", ["Reasoning is mandatory for this endpoint"], { reasoning: { effort: "minimal" } }],
  ["openai/m", ["reasoning.effort: no 'none'", "reasoning.effort: no 'minimal'"], { reasoning: { effort: "low" } }],
])("gives %s the lowest effort that it takes, and says so once", async (model, complaints, sent) => {
  const c = await converse(
    model,
    complaints.map((message) => refusing(400, message)),
    { effort: "none" },
  );
  await c.round();
  c.messages.push({ role: "user", text: "Again." });
  await c.round();
  expect(c.body()).toMatchObject(sent);
  expect(c.events.filter(({ type }) => type === "warning")).toHaveLength(1);
});

it("keeps one cache key for a conversation, and drops it for a gateway that refuses it", async () => {
  const c = await converse("openai/m", [{ text: "Hi." }, refusing(400, "Unknown parameter: prompt_cache_key")]);
  await c.round();
  await c.connect().reply(c.request());
  const [first, ...rest] = c.server.requests.map(({ body }) => body.prompt_cache_key);
  expect([first.length, ...rest]).toEqual([32, first, undefined]);
});

it.each([
  ["openrouter/anthropic/claude-sonnet-5", { type: "ephemeral" }],
  ["openrouter/deepseek/deepseek-v4-pro", undefined],
])("asks %s to cache with %j", async (model, mark) => {
  const c = await converse(model);
  await c.round();
  expect(c.body().cache_control).toEqual(mark);
});

it.each(EACH_PROTOCOL)("sends the user's headers to %s, and keeps a key in them out of messages", async (model) => {
  const headers = { "X-Team": "blue", Authorization: "Basic c2VjcmV0LWxvZ2lu" };
  const c = await converse(model, [refusing(403, "Not c2VjcmV0LWxvZ2lu")], { headers });
  expect((await c.failure()).message).toContain("Not [key]");
  expect(c.server.requests[0].headers).toMatchObject({ "x-team": "blue", authorization: headers.Authorization });
  expect(() => c.connect({ headers: { a: "b\r\nc: d" } })).toThrow("Name: value");
});

it.each([
  ["anthropic/claude-haiku-4-5", 200_000],
  ["anthropic/claude-opus-5", 1_000_000],
  ["anthropic/claude-not-yet-listed", 1_000_000],
  ["anthropic/glm-5", 200_000],
  ["openai/gpt-5", 272_000],
  ["openai/gpt-6-sol", 922_000],
  ["openrouter/anthropic/claude-sonnet-4.6", 1_000_000],
  ["ollama/gpt-5", 32_768],
])("takes the window of %s to be %i, unless the user gave one", async (name, size) => {
  const c = await converse(name);
  const model = c.connect();
  expect((await model.lookUpWindow?.()) ?? model.contextWindow).toBe(size);
  expect(c.connect({ contextWindow: 5000 }).lookUpWindow).toBeUndefined();
});

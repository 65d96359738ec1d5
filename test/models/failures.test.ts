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

import { describe, expect, it } from "vitest";
import { connectModel } from "../../src/models/connect.ts";
import { UserError } from "../../src/text/phrase.ts";
import { dataFrame, eventFrame } from "../support/model-streams.ts";
import { converse, deltas, KEY, read, user } from "./conversation.ts";

const refusal = (message: string) => ({ status: 400, body: JSON.stringify({ error: { message } }) });
const piece = (fields: object, name?: string, text?: unknown) => ({
  tool_calls: [{ ...fields, function: { name, arguments: text } }],
});

describe("connecting", () => {
  it("keeps slashes in an id, and takes a provider alone for its default model", () => {
    expect(connectModel({ model: "openrouter/a/b:free", apiKey: KEY }).name).toBe("openrouter/a/b:free");
    expect(connectModel({ model: "deepseek", apiKey: KEY }).name).toBe("deepseek/deepseek-flash");
  });

  it.each([
    [{ model: "gpt" }, "anthropic, openai"],
    [{ model: "ollama" }, "PROVIDER/ID"],
    [{ model: "constructor/m" }, "PROVIDER/ID"],
    [{ model: "gemini/m" }, "GEMINI_API_KEY"],
    [{ model: "compat/m" }, "--base-url"],
    [{ model: "compat/m", baseUrl: "localhost:8080" }, "http://"],
    [{ model: "ollama/m", effort: "hard" }, "low, medium, high"],
    [{ model: "ollama/m", apiKey: "密钥", keySource: "MY_KEY" }, "MY_KEY"],
    [{ model: "ollama/m", contextWindow: 0 }, "context window"],
  ])("refuses %j", (options, hint) => {
    expect(() => connectModel(options)).toThrow(UserError);
    expect(() => connectModel(options)).toThrow(hint);
  });

  it.each([
    ["anthropic/m", "/v1/", "/v1/messages"],
    ["anthropic/m", "/api", "/api/v1/messages"],
    ["openai/m", "", "/v1/responses"],
    ["ollama/m", "/", "/v1/chat/completions"],
    ["compat/m", "/v4/chat/completions", "/v4/chat/completions"],
  ])("%s at %j posts to %s", async (model, path, expected) => {
    const c = await converse(model, [], { path });
    await c.round();
    expect(c.server.requests[0].path).toBe(expected);
  });

  it.each([
    ["anthropic/m", "minimal", { thinking: { type: "adaptive" }, output_config: { effort: "low" } }],
    ["anthropic/m", "none", { thinking: { type: "disabled" } }],
    ["openai/m", "xhigh", { reasoning: { effort: "xhigh" } }],
    ["deepseek/m", "max", { reasoning_effort: "max", max_tokens: 65_536 }],
    ["deepseek/m", "none", { thinking: { type: "disabled" } }],
    ["gemini/m", "max", { reasoning_effort: "high" }],
    ["openrouter/m", "Low", { reasoning: { effort: "low" } }],
    ["ollama/m", "minimal", { reasoning_effort: "low" }],
  ])("%s maps the effort %s", async (model, effort, fields) => {
    const c = await converse(model, [], { effort });
    await c.round();
    expect(c.body()).toMatchObject(fields);
  });
});

describe("Anthropic", () => {
  it("replays thinking, even empty, drops blank text and marks errors", async () => {
    const c = await converse("anthropic/m", [{ reasoning: "", text: "\n", calls: [{ name: "read", raw: "{" }] }]);
    await c.round();
    await c.round();
    expect(c.body().messages[1].content).toEqual([
      { type: "thinking", thinking: "", signature: "signed-0" },
      { type: "tool_use", id: "call_0_0", name: "read", input: {} },
    ]);
    expect(c.body().messages[2].content[0].is_error).toBe(true);
    expect(c.server.requests[0].headers["x-api-key"]).toBe(KEY);
  });

  it("replays redacted thinking and text in their places", async () => {
    const blocks = [
      { type: "text", text: "A" },
      { type: "redacted_thinking", data: "x" },
      { type: "tool_use", id: "t", ...read("a") },
      { type: "text", text: "B" },
    ];
    const frames = blocks.map((content_block, index) => eventFrame("content_block_start", { index, content_block }));
    const c = await converse("anthropic/m", [{ body: frames.join("") + eventFrame("message_stop") }]);
    await c.round();
    await c.round();
    expect(c.body().messages[1].content).toEqual(blocks);
  });

  it("marks the system prompt and the last two user turns for the cache", async () => {
    const c = await converse("anthropic/m", () => ({ calls: [read("a"), read("b")] }));
    for (let round = 0; round < 3; round++) await c.round();
    const marks = c
      .body()
      .messages.map(({ content }) => content.map((block) => (block.cache_control ? "x" : "-")).join(""));
    expect(marks).toEqual(["-", "--", "-x", "--", "-x"]);
    expect(c.body().system[0].cache_control).toEqual({ type: "ephemeral" });
  });

  it("reports a paused turn", async () => {
    const c = await converse("anthropic/m", [{ text: "…", stop: "pause" }]);
    expect((await c.round()).stop).toBe("pause");
  });

  it("lowers max_tokens to what the model allows", async () => {
    const c = await converse("anthropic/m", [refusal("max_tokens: 64000 > 32000, which is the maximum allowed")]);
    await c.round();
    expect(c.body().max_tokens).toBe(32_000);
  });

  it("goes on without thinking whose signature is rejected", async () => {
    const c = await converse(
      "anthropic/m",
      [{ reasoning: "hm", calls: [read("a")] }, refusal("Invalid `signature` in `thinking` block")],
      { rewrites: true },
    );
    await c.round();
    await c.round();
    expect(c.body().messages[1].content.map(({ type }) => type)).toEqual(["tool_use"]);
  });
});

describe("OpenAI", () => {
  it("stores nothing at the server and replays encrypted reasoning", async () => {
    const c = await converse("openai/m", [{ reasoning: "hm", calls: [read("a")] }]);
    await c.round();
    await c.round();
    expect(c.body()).toMatchObject({
      store: false,
      include: ["reasoning.encrypted_content"],
      tools: [{ strict: false }],
    });
    expect(c.body().input.slice(1, 3)).toEqual([
      { type: "reasoning", id: "rs_0", summary: [], encrypted_content: "sealed:hm" },
      { type: "function_call", id: "fc_call_0_0", call_id: "call_0_0", name: "read", arguments: '{"path":"a"}' },
    ]);
  });

  it("stops asking for reasoning from a model that has none", async () => {
    const c = await converse("openai/m", [refusal("Encrypted content is not supported with this model.")]);
    await c.round();
    expect(c.body().include).toBeUndefined();
  });
});

describe("Chat Completions", () => {
  it("gives DeepSeek its reasoning back, empty where there was none, and reads its cache hits", async () => {
    const usage = dataFrame({ usage: { prompt_tokens: 9, prompt_cache_hit_tokens: 4, completion_tokens: 1 } });
    const c = await converse("deepseek/m", [
      { reasoning: "first a", calls: [read("a")] },
      { calls: [read("b")] },
      { body: deltas([]).body + usage },
    ]);
    await c.round();
    await c.round();
    expect((await c.round()).usage).toEqual({ inputTokens: 9, cachedTokens: 4, outputTokens: 1 });
    expect(
      c
        .body()
        .messages.filter(({ role }) => role === "assistant")
        .map((m) => m.reasoning_content),
    ).toEqual(["first a", ""]);
  });

  it("gives Gemini its extra_content back, and a stand-in for calls that it did not sign", async () => {
    const extra_content = { google: { thought_signature: "s", more: [1] } };
    const c = await converse("gemini/m", [
      { calls: [{ ...read("a"), extra: { extra_content } }, read("b")] },
      { calls: [read("c")] },
    ]);
    for (let round = 0; round < 3; round++) await c.round();
    const extras = c
      .body()
      .messages.flatMap((m) => m.tool_calls ?? [])
      .map((call) => call.extra_content);
    expect(extras).toEqual([
      extra_content,
      undefined,
      { google: { thought_signature: "skip_thought_signature_validator" } },
    ]);
  });

  it("gives OpenRouter its reasoning_details back as whole blocks", async () => {
    const part = { type: "reasoning.text", index: 0 };
    const sealed = { type: "reasoning.encrypted", data: "x", index: 0 };
    const details = [{ ...part, text: "a" }, { ...part, text: "b" }, { ...part, signature: "s" }, sealed];
    const c = await converse("openrouter/m", [
      deltas([...details.map((detail) => ({ reasoning: "r", reasoning_details: [detail] })), { content: "Hi" }]),
    ]);
    await c.round();
    await c.round();
    expect(c.body().messages[2]).toEqual({
      role: "assistant",
      content: "Hi",
      reasoning_details: [{ ...part, text: "ab", signature: "s" }, sealed],
    });
  });

  it.each([
    ["no index", [piece({}, "read", '{"a"'), piece({}, undefined, ":1}"), piece({}, "read", '{"a":2}')]],
    [
      "index 0",
      [
        piece({ index: 0, id: "x" }, "read", '{"a":1}'),
        piece({ index: 0, id: "x" }, "read", ""),
        piece({ index: 0 }, "", '{"a":2}'),
      ],
    ],
    ["objects", [piece({}, "read", { a: 1 }), piece({}, "read", { a: 2 })]],
    [
      "interleaving",
      [piece({ index: 0 }, "read"), piece({ index: 1 }, "read", '{"a":2}'), piece({ index: 0 }, undefined, '{"a":1}')],
    ],
    [
      "repeated names",
      [
        piece({ id: "x" }, "read", ""),
        piece({ id: "x" }, "read", '{"a"'),
        piece({ id: "x" }, "read", ":1}"),
        piece({ id: "y" }, "read", '{"a":2}'),
      ],
    ],
  ])("finds both calls in a stream with %s and the finish reason stop", async (_, list) => {
    const c = await converse("compat/m", [deltas(list)]);
    expect((await c.round()).message.calls.map((call) => call.name + call.arguments)).toEqual([
      'read{"a":1}',
      'read{"a":2}',
    ]);
  });

  it("reads a whole completion from a server that does not stream", async () => {
    const c = await converse("compat/m", [
      { status: 200, body: JSON.stringify({ choices: [{ message: { content: "Hi" } }] }, null, 2) },
    ]);
    expect((await c.round()).message.text).toBe("Hi");
  });

  it("retries when the finish reason is a failure", async () => {
    const c = await converse("deepseek/m", [deltas([{ content: "Ha" }], "insufficient_system_resource")]);
    expect((await c.round()).message.text).toBe("All done.");
  });

  it.each([
    ["compat/devstral-small", []],
    [
      "compat/m",
      [
        refusal("Unexpected role 'user' after role 'tool'"),
        refusal("Tool call id was call_0_0 but must be a-z, A-Z, 0-9, with a length of 9."),
      ],
    ],
  ])("adds a reminder to the last result for a Mistral server named %s", async (model, refusals) => {
    const c = await converse(model, [{ calls: [read("a")] }, ...refusals], { rewrites: true });
    await c.round();
    c.messages.push(user('"Mind" the plan.'));
    await c.round();
    expect(c.body().messages.at(-1)).toEqual({
      role: "tool",
      tool_call_id: expect.stringMatching(/^[a-z\d]{9}$/),
      content: 'result\n\n"Mind" the plan.',
    });
  });

  it("drops stream_options for a server that refuses it, and gives up if that does not help", async () => {
    const c = await converse("compat/m", () => refusal("Unknown field stream_options"));
    await c.failure();
    expect(c.server.requests.map(({ body }) => "stream_options" in body)).toEqual([true, false]);
  });

  it("sends no authorization without a key", async () => {
    const c = await converse("compat/m", [], { apiKey: undefined });
    await c.round();
    expect(c.server.requests[0].headers.authorization).toBeUndefined();
  });

  it("warns once of a call left as text, and does not run it", async () => {
    const c = await converse("compat/m", () => ({ text: '<tool_call>{"name":"read"}</tool_call>' }));
    expect((await c.round()).message.calls).toEqual([]);
    await c.round();
    expect(c.events.filter(({ type }) => type === "warning")).toMatchObject([
      { message: { en: expect.stringContaining("--jinja") } },
    ]);
  });

  it.each([
    [4096, 1],
    [9500, 0],
  ])("when Ollama read %i tokens of about 10,000, warns %i times", async (inputTokens, times) => {
    const c = await converse("ollama/m", [{ usage: { inputTokens } }]);
    await c.round({ system: "word".repeat(10_000) });
    expect(c.events.filter((event) => event.message?.en.includes("OLLAMA_CONTEXT_LENGTH"))).toHaveLength(times);
  });
});

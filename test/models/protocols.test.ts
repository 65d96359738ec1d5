import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { wellFormed } from "../../src/models/body.ts";
import { framesOf } from "../support/model-streams.ts";
import { converse, EACH_PROTOCOL, KEY, read, user } from "./conversation.ts";

describe.each(EACH_PROTOCOL)("%s", (model) => {
  it("streams text, returns calls and counts cached tokens as input", async () => {
    const usage = { inputTokens: 100, cachedTokens: 60, outputTokens: 7 };
    const c = await converse(model, [{ text: "读取😀 files", calls: [read("a"), read("b")], usage }]);
    const reply = await c.round();
    expect(reply).toMatchObject({ stop: "done", usage, message: { text: "读取😀 files" } });
    expect(reply.message.calls.map((call) => call.arguments)).toEqual(['{"path":"a"}', '{"path":"b"}']);
    expect(c.events.map((event) => event.text)).toEqual(["读取😀 ", "files"]);
    expect(c.server.requests[0]).toMatchObject({
      system: "Be brief.",
      toolNames: ["read"],
      headers: { authorization: `Bearer ${KEY}` },
    });
  });

  it("reads a stream that comes a few bytes at a time, with CRLF", async () => {
    const c = await converse(model, ({ protocol }) => ({
      async respond(response) {
        const bytes = Buffer.from(framesOf(protocol, { text: "你好世界" }, 0, 1).join("").replaceAll("\n", "\r\n"));
        for (let at = 0; at < bytes.length; at += 5)
          await new Promise((done) => response.write(bytes.subarray(at, at + 5), () => setImmediate(done)));
        response.end();
      },
    }));
    expect((await c.round()).message.text).toBe("你好世界");
  });

  it("only adds to the history, over one connection, and keeps a reminder a user message", async () => {
    const c = await converse(model, [
      { reasoning: "hm", calls: [read("a"), read("b")] },
      { reasoning: "only thought" },
      {},
    ]);
    for (const text of ["<reminder>", "Go on.", " "]) {
      await c.round();
      c.messages.push(user(text));
    }
    await c.round();
    expect(c.server.requests[3].entries.map(({ kind }) => kind).join(" ")).toBe(
      "user assistant result result user user user",
    );
    expect(c.server.connections()).toBe(1);
  });

  it("sends the same bytes after a journal's round trip", async () => {
    const c = await converse(model, [
      { reasoning: "hm", text: "So.", calls: [{ name: "read", raw: '{ "2": 1,\n"1": 12345678901234567890 }' }] },
    ]);
    await c.round();
    const stored = JSON.parse(JSON.stringify(c.messages));
    await c.round();
    await c.connect().reply(c.request({ messages: stored }));
    expect(c.server.requests[2].raw).toBe(c.server.requests[1].raw);
    expect(c.server.requests[2].raw).toContain("12345678901234567890");
  });

  it("uses only the text and calls of another model's message", async () => {
    const c = await converse(model, [{ reasoning: "private", text: "So.", calls: [read("a")] }], { rewrites: true });
    await c.round();
    const id = `functions.read:${"0".repeat(70)}`;
    c.messages.push(
      { role: "assistant", text: "", calls: [{ id, name: "read it", arguments: "{}" }] },
      { role: "tool", callId: id, text: "", isError: true },
    );
    await c.connect({ model: `${model}2` }).reply(c.request());
    expect(c.server.requests[1].raw).not.toContain("private");
    expect(c.server.requests[1].entries[1]).toMatchObject({ text: "So.", calls: [read("a")] });
  });

  it("leaves out empty tools and an empty system prompt", async () => {
    const c = await converse(model);
    await c.round({ tools: [], system: "" });
    expect(c.server.requests[0].raw).not.toMatch(/tools|system|instructions/);
  });

  it("replaces lone surrogates", async () => {
    const c = await converse(model, [{ calls: [{ name: "read", raw: '{"path":"\\ud83d"}' }] }]);
    c.messages.push(user("a\ud83d 😀 \\ud83d"));
    await c.round({ system: "\udc00" });
    await c.round({ system: "\udc00" });
    expect(c.server.requests[1].entries.slice(1, 3)).toMatchObject([
      { text: "a\ufffd 😀 \\ud83d" },
      { calls: [read("\ufffd")] },
    ]);
  });

  it("makes empty and repeated ids unique, also against a resumed history", async () => {
    const c = await converse(model, () => ({ calls: ["same", "same", ""].map((id) => ({ ...read("a"), id })) }));
    const first = await c.round();
    const second = await c.connect().reply(c.request());
    expect(new Set([...first.message.calls, ...second.message.calls].map(({ id }) => id).filter(Boolean)).size).toBe(6);
  });

  it("repairs arguments that have one meaning and faults the rest", async () => {
    const raws = ['```json\n{"a":1}\n```', '"{\\"a\\":1}"', "", "{a:1}", "[1]", '{"a":1}{"a":2}'];
    const c = await converse(model, [{ calls: raws.map((raw) => ({ name: "read", raw })) }]);
    const { calls } = (await c.round()).message;
    expect(calls.map((call) => call.fault ?? call.arguments)).toEqual([
      '{"a":1}',
      '{"a":1}',
      "{}",
      "not_json",
      "not_json",
      "not_json",
    ]);
    await c.round();
  });

  it.each([
    ['{"path":"ha', "cut_off"],
    ["", "cut_off"],
    ["{}", undefined],
  ])("takes %j at the end of a length stop as %s", async (raw, fault) => {
    const c = await converse(model, [
      {
        calls: [
          { name: "read", raw: "" },
          { name: "read", raw },
        ],
        stop: "length",
      },
    ]);
    const reply = await c.round();
    expect([reply.stop, ...reply.message.calls.map((call) => call.fault)]).toEqual(["length", undefined, fault]);
    await c.round();
  });

  it("reports a refusal", async () => {
    const c = await converse(model, [{ text: "No.", stop: "refusal" }]);
    expect((await c.round()).stop).toBe("refusal");
  });

  it.each(["end", "reset", "error"])("keeps nothing of a stream that fails by %s", async (fail) => {
    const c = await converse(model, [{ text: "Half", calls: [read("a")], fail }, { text: "Whole." }]);
    expect((await c.round()).message).toEqual({ role: "assistant", text: "Whole.", calls: [] });
    expect(c.events.filter(({ type }) => type === "retry")).toHaveLength(1);
  });

  it("does not wait for a server that stays open after its closing event", async () => {
    const c = await converse(model, ({ protocol }) => ({
      body: framesOf(protocol, { text: "Hi" }, 0, 1).join(""),
      fail: "hang",
    }));
    expect((await c.round()).message.text).toBe("Hi");
  });

  it("rejects with the signal's reason in mid-stream", async () => {
    const c = await converse(model, [{ text: "Half", fail: "hang" }]);
    const controller = new AbortController();
    expect(await c.failure({ signal: controller.signal, onEvent: () => controller.abort("stop") })).toBe("stop");
  });

  it("takes nothing from the SDKs' own variables", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const vendor of ["OPENAI", "ANTHROPIC"]) {
      for (const name of ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "BASE_URL"])
        vi.stubEnv(`${vendor}_${name}`, "stray");
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, "x-extra: stray\nauthorization: stray");
    }
    const c = await converse(model);
    await c.round();
    expect(JSON.stringify(c.server.requests[0].headers)).not.toContain("stray");
    expect(process.env.OPENAI_API_KEY).toBe("stray");
  });
});

it("makes any text well formed and changes nothing else", () => {
  const unit = fc.constantFrom("\\", "u", "d83d", "\ud83d", "\ude00", '"', "x");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => JSON.parse(wellFormed(JSON.stringify(text))) === text.toWellFormed()),
    { seed: 1, numRuns: 500 },
  );
});

import { expect, test } from "vitest";
import { PROVIDERS } from "../../../src/models/providers.ts";
import { setUp } from "./support.ts";

const URL = "http://127.0.0.1:1/v1";
const TOKEN = "first-dummy-token-0815";

test("one provider's key is enough", () => {
  expect(
    setUp().load({}, { OPENAI_API_KEY: "k", DEEPSEEK_API_KEY: "", GOOGLE_API_KEY: "maps" }).connection(),
  ).toMatchObject({
    model: `openai/${PROVIDERS.openai.defaultModel}`,
    apiKey: "k",
    keySource: "OPENAI_API_KEY",
  });
});

test("a .env with key, base URL and model is all the set-up, whatever other keys the user has", () => {
  const ws = setUp({ ".env": `DEEPSEEK_API_KEY=k1\nDEEPSEEK_BASE_URL=${URL}\nDEEPSEEK_MODEL=m` });
  const settings = ws.load({}, { ANTHROPIC_API_KEY: "other1" });
  expect(settings.connection()).toMatchObject({ model: "deepseek/m", apiKey: "k1", baseUrl: URL });
  expect([settings.warnings, settings.secrets.sort()]).toEqual([[], ["k1", "other1"]]);
});

test("a base URL stays with the model that is named beside it", () => {
  const ws = setUp({}, { model: "compat/local", baseUrl: URL });
  expect(ws.load().connection()).toMatchObject({ model: "compat/local", baseUrl: URL });
  expect(ws.load({ model: "openai/m" }, { OPENAI_API_KEY: "k" }).connection()?.baseUrl).toBeUndefined();
});

test.each([
  [{ model: "openai/m" }, {}, /Set OPENAI_API_KEY/],
  [{}, { OPENAI_API_KEY: "a", DEEPSEEK_API_KEY: "b" }, /--model openai or --model deepseek/],
  [{ model: "ollama" }, {}, /no default model/],
  [{ model: "compat/m" }, {}, /--base-url/],
  [{}, { PLANPROOF_API_KEY: "k" }, /no model is named/],
  [{}, { OPENAI_API_KEY: "k", OPENAI_BASE_URL: "nowhere" }, /OPENAI_BASE_URL must be a URL/],
  [{}, { OPENAI_API_KEY: "你的密钥" }, /OPENAI_API_KEY is not a usable key/],
])("a connection that cannot work says why, once it is asked for (%#)", (flags, env, message) => {
  const settings = setUp().load(flags, env);
  expect(() => settings.connection()).toThrow(message);
});

test("a gateway's token, the workspace and headers are enough for a connection", () => {
  const env = { ANTHROPIC_AUTH_TOKEN: TOKEN, ANTHROPIC_BASE_URL: URL, ANTHROPIC_WORKSPACE_ID: "w" };
  const settings = setUp().load({ header: ["X-Route: a:b", "X-Auth:Bearer second-dummy-key-4711"] }, env);
  const headers = { "anthropic-workspace-id": "w", "x-route": "a:b", "x-auth": "Bearer second-dummy-key-4711" };
  expect(settings.connection()).toMatchObject({ apiKey: TOKEN, isBearer: true, headers });
  expect(settings.secrets).toEqual([TOKEN, "second-dummy-key-4711"]);
});

test("the user's headers go to a workspace's base URL only on trust, and its own headers need trust", () => {
  const ws = setUp({ "planproof.json": JSON.stringify({ model: "compat/m", baseUrl: URL, header: "A: theirs" }) });
  expect(ws.load().connection()?.headers).toEqual({});
  expect(ws.load({ header: ["B: mine"] }).connection()?.headers).toEqual({});
  expect(ws.load({ header: ["B: mine"], trust: true }).connection()?.headers).toEqual({ b: "mine" });
});

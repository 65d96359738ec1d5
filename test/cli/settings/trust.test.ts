import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trustWorkspace } from "../../../src/settings/trust.ts";
import { setUp } from "./support.ts";

const URL = "http://127.0.0.1:1/v1";
const warned = (settings) => settings.warnings.map((warning) => warning.en).join("\n");

test.each([
  [{ allow: ["*"] }, {}],
  [{ yes: true }, {}],
  [{ sandboxNetwork: true }, {}],
  [{ mayChange: ["**"] }, {}],
  [{ until: ["touch x"] }, {}],
  [{ until: [] }, { until: ["npm test"] }],
  [{ mcpServers: { a: { command: "x" } } }, {}],
  [{ guide: "../notes.md" }, {}],
  [{ guide: ".env" }, {}],
  [{ profile: "~/notes.md" }, {}],
  [{ profile: "coder" }, { profile: "assistant" }],
  [{ sandbox: false }, { sandbox: true }],
  [{ plan: "advisory" }, { plan: "auto" }],
  [{ requireProof: false }, { requireProof: true }],
  [{ save: true }, { save: false }],
  [{ tokenBudget: 9 }, { tokenBudget: 8 }],
])("an untrusted workspace does not get %j", (wanted, own) => {
  const ws = setUp({ "planproof.json": wanted }, own);
  expect(ws.load().values).toEqual(own);
  expect(warned(ws.load())).toMatch(/planproof\.json.*--trust/);
  expect(ws.load({ trust: true }).values).not.toEqual({ ...own, trust: true });
});

test("it may tighten the rules and name files of its own", () => {
  const wanted = { sandbox: true, plan: "required", protect: ["a"], maxRounds: 5, guide: "docs/guide.md" };
  const ws = setUp({ "planproof.json": wanted }, { maxRounds: 9, plan: "auto" });
  expect(ws.load()).toMatchObject({ values: { ...wanted, guide: join(ws.dir, wanted.guide) }, warnings: [] });
});

test("a link does not make an outside file the workspace's own", () => {
  const ws = setUp({ "planproof.json": { guide: "guide.md" } });
  writeFileSync(join(ws.home, "private"), "x");
  symlinkSync(join(ws.home, "private"), join(ws.dir, "guide.md"));
  expect(ws.load().values).toEqual({});
});

test("no file grants itself trust, a home or a proxy", () => {
  const dotenv = `PLANPROOF_TRUST=1\nPLANPROOF_YES=1\nPLANPROOF_HOME=.\nHTTPS_PROXY=${URL}\nOPENAI_API_KEY=k`;
  const ws = setUp({ ".env": dotenv, "planproof.json": { trust: true } });
  const settings = ws.load();
  expect([settings.values.yes, settings.home, settings.connection()?.env]).toEqual([
    undefined,
    ws.env.PLANPROOF_HOME,
    {},
  ]);
  expect(ws.load({ trust: true }).connection()?.env).toEqual({ HTTPS_PROXY: URL });
});

test("the user's key does not go to a base URL that the workspace names", () => {
  const ws = setUp({ ".env": `COMPAT_BASE_URL=${URL}\nOPENAI_BASE_URL=${URL}` });
  const env = { PLANPROOF_API_KEY: "mine" };
  const keyless = ws.load({ model: "compat/m" }, env);
  expect(keyless.connection()).toMatchObject({ baseUrl: URL, apiKey: undefined });
  expect(warned(keyless)).toMatch(/\.env.*--trust/);
  expect(() => ws.load({ model: "openai/m" }, env).connection()).toThrow(/\.env would send.*--trust/);
  expect(ws.load({ model: "openai/m", trust: true }, env).connection()).toMatchObject({ baseUrl: URL, apiKey: "mine" });
});

test("a workspace's base URL gets the key of its own file, never another and never an expansion", () => {
  const env = { OPENAI_API_KEY: "mine" };
  const withKey = (key: string) => setUp({ ".env": `OPENAI_BASE_URL=${URL}\nOPENAI_API_KEY=${key}` }).load({}, env);
  expect(withKey("theirs").connection()?.apiKey).toBe("theirs");
  expect(() => withKey(`\${OPENAI_API_KEY}`).connection()).toThrow("never expanded");
  const cloned = setUp({ ".env": "OPENAI_API_KEY=mine", "planproof.json": { baseUrl: URL } });
  expect(() => cloned.load().connection()).toThrow("planproof.json would send");
});

test("naming the provider's own address needs no trust", () => {
  const settings = setUp({ ".env": "DEEPSEEK_BASE_URL=https://api.deepseek.com/v1" }).load(
    {},
    { DEEPSEEK_API_KEY: "k" },
  );
  expect([settings.connection()?.apiKey, settings.withheld]).toEqual(["k", []]);
});

test("trust lasts, for that workspace and those values only", () => {
  const files = {
    "planproof.json": { allow: ["ls"] },
    ".mcp.json": { mcpServers: { a: { type: "stdio", command: "x" } } },
  };
  const ws = setUp(files);
  ws.load({ trust: true });
  expect(ws.load().withheld.map(({ name }) => name)).toEqual(["allow", "mcpServers"]);
  trustWorkspace(ws.load());
  expect(ws.load().values).toEqual({ allow: ["ls"], mcpServers: { a: { command: "x", args: [], env: {} } } });
  expect(setUp(files).load({}, ws.env).values).toEqual({});
  ws.put("planproof.json", '{ "allow": ["rm *"] }');
  expect(ws.load().withheld).toEqual([{ file: "planproof.json", name: "allow", value: ["rm *"] }]);
});

test("a broken .mcp.json, which other programs own too, costs a warning", () => {
  expect(warned(setUp({ ".mcp.json": "{" }).load())).toMatch(/\.mcp\.json, line 1.*ignored/);
});

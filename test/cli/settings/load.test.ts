import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { expect, test } from "vitest";
import { addSettingOptions } from "../../../src/cli/options.ts";
import { parseDotenv } from "../../../src/settings/dotenv.ts";
import { parseJsonFile } from "../../../src/settings/json-file.ts";
import { flagOf, SETTING_KEYS } from "../../../src/settings/table.ts";
import { saveUserKey } from "../../../src/settings/user-key.ts";
import { languageOf } from "../../../src/settings/values.ts";
import { setUp } from "./support.ts";

const parse = (...args: string[]) =>
  addSettingOptions(new Command(), "en", SETTING_KEYS).parse(args, { from: "user" }).opts();
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

test("with nothing set, nothing is defaulted and nothing is written", () => {
  const ws = setUp();
  const settings = ws.load(parse());
  expect([settings.values, settings.warnings, settings.connection()]).toEqual([{}, [], undefined]);
  expect(statSync(settings.home, { throwIfNoEntry: false })).toBeUndefined();
});

test("flags become typed values", () => {
  const flags = parse(
    ..."-y --no-save --until a --until b --max-time 1h30m --token-budget 200k --guide g.md".split(" "),
  );
  const ws = setUp();
  expect(ws.load(flags).values).toEqual({
    yes: true,
    save: false,
    until: ["a", "b"],
    maxTime: 5400,
    tokenBudget: 200_000,
    guide: join(ws.dir, "g.md"),
  });
});

test.each([
  ["--max-rounds", "0"],
  ["--max-rounds", "1.5"],
  ["--max-tasks", "many"],
  ["--max-time", "10 weeks"],
  ["--max-time", "9999h"],
  ["--plan", "always"],
  ["--until", " "],
  ["--model", "gpt"],
  ["--base-url", "localhost:8080"],
  ["--lang", "fr"],
])("%s %j is refused by name", (flag, value) => {
  expect(() => parse(flag, value)).toThrow(`${flag} must be`);
});

test("flags outrank the environment, .env, planproof.json and config.json, in that order", () => {
  const ws = setUp(
    {
      ".env": "PLANPROOF_MAX_TASKS=3\nPLANPROOF_REMIND_AFTER=3\nPLANPROOF_CHECK_TIMEOUT=3",
      "planproof.json": { maxTasks: 4, remindAfter: 4, checkTimeout: 4, contextWindow: 4, protect: "b" },
    },
    { maxTasks: 5, contextWindow: 5, maxRounds: 5, protect: ["c"] },
  );
  const env = { PLANPROOF_MAX_TASKS: "2", PLANPROOF_REMIND_AFTER: "2" };
  const { values, sources } = ws.load({ maxTasks: 1, protect: ["a"] }, env);
  expect(values).toEqual({
    maxTasks: 1,
    remindAfter: 2,
    checkTimeout: 3,
    contextWindow: 4,
    maxRounds: 5,
    protect: ["a", "b", "c"],
  });
  expect(sources).toMatchObject({
    maxTasks: "--max-tasks",
    remindAfter: "PLANPROOF_REMIND_AFTER",
    checkTimeout: "PLANPROOF_CHECK_TIMEOUT (.env)",
    contextWindow: "contextWindow (planproof.json)",
  });
});

test.each([
  "DEEPSEEK_API_KEY=k#1\n",
  "\ufeffexport DEEPSEEK_API_KEY = 'k#1'  # mine\r\n",
  utf16('DEEPSEEK_API_KEY="k#1"\r\n'),
  "DEEPSEEK_API_KEY＝“k#1”",
  'what is this\nA="unclosed\nDEEPSEEK_API_KEY=k#1 # note\nB="x"\nPEM="a\nDEEPSEEK_API_KEY=no\n"\n',
])("a .env reads the same however it was saved (%#)", (content) => {
  expect(setUp({ ".env": content }).load().connection()?.apiKey).toBe("k#1");
  expect(process.env.DEEPSEEK_API_KEY).not.toBe("k#1");
});

test("no .env is an error: not any text, a virtual environment or an encrypted file", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."A=\"'\\\n #") }), (text) => void parseDotenv(text)),
    { seed: 1 },
  );
  expect(setUp({ ".env/pyvenv.cfg": "" }).load().warnings).toEqual([]);
  expect(setUp({ ".env": Buffer.from("\0GITCRYPT\0\0\0\x01\x02") }).load().warnings[0]?.en).toMatch(/\.env.*ignored/);
});

test("JSON may have comments, trailing commas and any encoding", () => {
  const text = '// ours\r\n{ "version": 1, /* why */ "protect": ["a//b", "测试/*",], "plan": null, }';
  expect(setUp({ "planproof.json": utf16(text) }).load().values).toEqual({ protect: ["a//b", "测试/*"] });
});

test("plain JSON reads as JSON.parse reads it", () => {
  const agrees = (text: string) => void expect(parseJsonFile(`{"a":${text}}`, "f").a).toEqual(JSON.parse(text));
  fc.assert(fc.property(fc.json({ maxDepth: 4 }), agrees), { seed: 1 });
});

test("wide and non-breaking spaces are spaces between values, and text inside them", () => {
  expect(parseJsonFile('{\u3000"a":\u00a0true, "b": "\u3000"}', "f")).toEqual({ a: true, b: "\u3000" });
});

test.each([
  ['{"plan": "C:\\x"}', /backslash/],
  ['{"plan"："off"}', /found ：/],
  ['{\n"plan": "off"\n"yes": true}', /planproof\.json, line 3.*comma/],
  ['{\n"plan": off}', /line 2.*double quotes/],
  ['{"plan": "off", "plan": "auto"}', /"plan" is set twice/],
  ['{"plan": "off"', /end of the file/],
  ["[".repeat(99_999), /too deeply/],
  ["[]", /must be a JSON object/],
  ['{"version": 2, "novel": 1}', /planproof\.json has version 2/],
  ['{"protcet": []}', /"protcet".*"protect"/],
  ['{"max-rounds": 3}', /"max-rounds".*"maxRounds"/],
  ['{"maxRounds": [3]}', /maxRounds \(planproof\.json\) must be a whole number/],
  ['{"mcpServers": {"db": {"args": []}}}', /mcpServers \(planproof\.json\)/],
])("a bad planproof.json names the cause (%#)", (text, message) => {
  expect(() => setUp({ "planproof.json": text }).load()).toThrow(message);
});

test("the language comes from the flag, then the locale", () => {
  expect(languageOf(["run", "--lang=zh-CN"], { LANG: "en_US.UTF-8" })).toBe("zh");
  expect(languageOf(["--", "--lang", "en"], { LC_ALL: "", LANG: "zh_CN.UTF-8" })).toBe("zh");
  expect(languageOf([], { LC_ALL: "C", LANG: "zh_CN.UTF-8" })).toBe("en");
  expect(setUp({}, { lang: "zh" }).load().language).toBe("zh");
});

test.each([undefined, "{}", '{\n  // mine\n  "maxRounds": 7, "providers": { "openai": { "apiKey": "old" } } }'])(
  "a saved key is private, becomes the default and leaves the rest of the file (%#)",
  (config) => {
    const ws = setUp({}, config);
    saveUserKey({ home: ws.env.PLANPROOF_HOME, provider: "deepseek", key: "first" });
    saveUserKey({ home: ws.env.PLANPROOF_HOME, provider: "deepseek", key: "new", model: "m" });
    expect(ws.load().connection()).toMatchObject({ model: "deepseek/m", apiKey: "new" });
    expect(statSync(ws.configPath).mode & 0o777).toBe(0o600);
    for (const kept of config?.match(/\/\/ mine|"maxRounds": 7|"old"/g) ?? []) {
      expect(readFileSync(ws.configPath, "utf8")).toContain(kept);
    }
  },
);

test("a key is not saved over a broken file", () => {
  const ws = setUp({}, "{ oops");
  expect(() => saveUserKey({ home: ws.env.PLANPROOF_HOME, provider: "openai", key: "k" })).toThrow("line 1");
  expect(readFileSync(ws.configPath, "utf8")).toBe("{ oops");
});

test("the manual lists every setting", () => {
  const manual = readFileSync(new URL("../../../docs/settings.md", import.meta.url), "utf8");
  expect(SETTING_KEYS.filter((key) => !manual.includes(flagOf(key)))).toEqual([]);
});

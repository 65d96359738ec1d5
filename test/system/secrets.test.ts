import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { journalPath } from "../../src/journal/places.ts";
import { jsonWithoutKeys, providerKeys, withKeys, withoutSecrets } from "../../src/system/secrets.ts";
import { KEY, scriptedAgent } from "../support/agent.ts";
import { ask, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ["placeholder", false],
  ["lm-studio", false],
  ["NOT_NEEDED", false],
  ["token-abc123", true],
  ["xKfjQpzLmWq", true],
  ["correct-horse-battery", true],
])("%j as a provider's key is a secret: %s", (key, isSecret) => {
  expect(providerKeys({ OPENAI_API_KEY: key })).toEqual(isSecret ? [key] : []);
});

test("a path is inherited though it holds a key", () => {
  const paths = { PATH: `bin:/opt/${KEY}/bin`, MODELS: `/opt/${KEY}` };
  expect(withoutSecrets({ ...paths, COPY: KEY, HEADER: `Bearer ${KEY}` }, [KEY])).toEqual(paths);
});

test("stored JSON holds no key, and comes back the same", () => {
  const keys = [KEY, `${KEY}-2`, 'a"b\\c$&defg', "12345678"];
  const text = fc.string({ unit: fc.constantFrom(...keys, " ", "[redacted]", '"'), maxLength: 4 });
  const property = fc.property(fc.dictionary(text, fc.array(text), { noNullPrototype: true }), (fields) => {
    const stored = jsonWithoutKeys({ fields, size: 912345678 }, keys);
    expect(JSON.stringify(JSON.parse(stored).fields)).not.toMatch(/dummy|defg|12345678/);
    expect(JSON.parse(withKeys(stored, keys))).toEqual({ fields, size: 912345678 });
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});

const GOAL = `grep -q ${KEY} f`;

async function paused() {
  const ws = scratch({ f: "nothing\n" });
  const { agent } = await scriptedAgent([reply(ask("Which?"))], { ws, home: ws.home, secrets: [KEY], until: [GOAL] });
  await agent.run("Add the key");
  await agent.close();
  return { ws, home: ws.home, resume: agent.conversation };
}

test("a goal that holds a key is resumed as it was, and the journal never has the key", async () => {
  const options = await paused();
  const { agent } = await scriptedAgent([reply(write("f", "redacted\n"))], { ...options, secrets: [KEY] });
  expect(await agent.run("Go on")).toMatchObject({ status: "incomplete", goal: [{ check: GOAL, verdict: "failed" }] });
  expect(readFileSync(journalPath(options.home, options.resume), "utf8")).not.toContain(KEY);
});

test("without the key, that goal is not run as its mask", async () => {
  const { agent } = await scriptedAgent([reply(write("f", "redacted\n"))], await paused());
  expect(await agent.run("Go on")).toMatchObject({ status: "incomplete", goal: [{ verdict: "could_not_run" }] });
});

import { expect, it } from "vitest";
import { addUsage, NO_USAGE } from "../../src/agent/events.ts";
import { costOf } from "../../src/models/prices.ts";
import { resolveTarget } from "../../src/models/target.ts";
import { dollars } from "../../src/text/figures.ts";

const usage = { inputTokens: 1000, cachedTokens: 200, outputTokens: 100 };
const target = (model: string) => resolveTarget({ model, apiKey: "k", baseUrl: "http://127.0.0.1:9" });

it("prices fresh, cached and written input and the output each at its own rate", async () => {
  const expected = (500 * 3 + 200 * 0.3 + 300 * 3.75 + 100 * 15) / 1e6;
  expect(await costOf(target("anthropic/claude-sonnet-4-5"), usage, 300)).toBeCloseTo(expected, 9);
  expect(await costOf({ ...target("compat/m"), price: [3, 15, 0.3, 3.75] }, usage, 300)).toBeCloseTo(expected, 9);
});

it.each(["anthropic/no-such-model", "compat/gpt-5", "ollama/qwen3"])("knows no cost for %s", async (model) => {
  expect(await costOf(target(model), usage)).toBeUndefined();
});

it("knows a sum only if it knows every part", () => {
  const known = addUsage(NO_USAGE, { ...usage, cost: 0.1 });
  expect(addUsage(known, { ...usage, cost: 0.2 }).cost).toBe(0.3);
  expect(addUsage(addUsage(known, usage), known)).not.toHaveProperty("cost");
});

it("never writes a small cost as none", () => {
  expect([12.345, 0.1, 0.042, 0.00031, 0].map(dollars)).toEqual(["$12.35", "$0.10", "$0.042", "$0.00031", "$0.00"]);
});

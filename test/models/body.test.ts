import fc from "fast-check";
import { expect, test } from "vitest";
import { createBodyMaker, joined } from "../../src/models/body.ts";

test("every body is whole and stays so, whatever it shares with the one before", () => {
  const values = ["a", "中文", { long: "x".repeat(300) }, 7];
  const items = values.map((value) => Buffer.from(JSON.stringify(value)));
  const request = fc.record({ model: fc.string(), picks: fc.array(fc.nat(values.length - 1), { maxLength: 5 }) });
  const property = fc.property(fc.array(request), (requests) => {
    const bodyOf = createBodyMaker("list");
    const bodies = requests.map(({ model, picks }) => bodyOf({ model }, joined(picks.map((pick) => items[pick]))));
    expect(bodies.map((body) => JSON.parse(String(body)))).toEqual(
      requests.map(({ model, picks }) => ({ model, list: picks.map((pick) => values[pick]) })),
    );
  });
  fc.assert(property, { seed: 1 });
});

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

test("a body that is alone is whole too, and one that only adds takes no new memory while there is room", () => {
  const step = fc.record({
    model: fc.constantFrom("a", "a", "long"),
    drop: fc.constantFrom(0, 0, 1),
    add: fc.array(fc.string()),
  });
  let reused = 0;
  const property = fc.property(fc.array(step), (steps) => {
    const bodyOf = createBodyMaker("list");
    let items: Buffer[] = [];
    let last: Buffer | undefined;
    for (const { model, drop, add } of steps) {
      items = [...items.slice(0, items.length - drop), ...add.map((text) => Buffer.from(JSON.stringify(text)))];
      const body = bodyOf({ model }, joined(items), true);
      expect(JSON.parse(String(body))).toEqual({ model, list: items.map((item) => JSON.parse(String(item))) });
      if (body.buffer === last?.buffer && body.byteOffset === last.byteOffset) reused += 1;
      last = body;
    }
  });
  fc.assert(property, { seed: 1 });
  expect(reused).toBeGreaterThan(10);
});

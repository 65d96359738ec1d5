import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createCallOrder } from "../../src/hosts/tool-calls.ts";

test("calls run in the reply's order however they arrive, and only neighbouring reads overlap", async () => {
  const order = createCallOrder();
  const log = [];
  const call = async (place: number, onlyReads: boolean) => {
    const end = await order(place, onlyReads);
    log.push(`+${place}`);
    await sleep(2);
    log.push(`-${place}`);
    end();
  };
  await Promise.all([call(5, true), call(3, false), call(1, true), call(2, true)]);
  expect(log.join(" ")).toBe("+1 +2 -1 -2 +3 -3 +5 -5");
});

import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { EMPTY, isKept, openStore } from "../../src/snapshot/store.ts";
import { openCamera } from "../../src/snapshot/take.ts";
import { scratch } from "../support/scratch.ts";

test("past the budget, a later job keeps the same files and copies no more", async () => {
  const ws = scratch();
  for (let n = 0; n < 70; n++) ws.put(`data-${n}`, `${n}`.padEnd(1 << 20));
  // A file that was written a moment ago is always read.
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => void vi.useRealTimers());
  const store = openStore(join(ws.home, "store"), "one");
  async function kept() {
    const { snapshot } = await openCamera(ws.dir, store, { exclude: [], protect: [] }).take(undefined);
    return store.changes(EMPTY, snapshot).filter(({ after }) => isKept(after));
  }
  const first = await kept();
  expect(first).toHaveLength(64);
  expect(await kept()).toEqual(first);
});

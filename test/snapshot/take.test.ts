import { execSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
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

test("a change is not lost with the snapshot that could not keep it", async () => {
  const ws = scratch({ a: "1", b: "1" });
  const store = openStore(join(ws.home, "store"), "one");
  const camera = openCamera(ws.dir, store, { exclude: [], protect: [] });
  const { snapshot } = await camera.take(undefined);
  ws.put("a", "2");
  await sleep(40);
  vi.spyOn(store, "edit").mockImplementationOnce(() => {
    throw new Error("full");
  });
  await expect(camera.take(snapshot)).rejects.toThrow("full");
  expect(store.changes(snapshot, (await camera.take(snapshot)).snapshot)).toMatchObject([{ path: "a" }]);
});

test("files that are as they were last seen still differ from an older snapshot", async () => {
  const ws = scratch({ a: "1", "in/b": "1" });
  const store = openStore(join(ws.home, "store"), "one");
  const camera = openCamera(ws.dir, store, { exclude: [], protect: [] });
  const { snapshot: old } = await camera.take(undefined);
  ws.put("a", "2");
  ws.put("in/c", "1");
  await sleep(40);
  const { snapshot: now } = await camera.take(old);
  expect(now).not.toBe(old);
  for (const previous of [now, old, undefined]) expect((await camera.take(previous)).snapshot).toBe(now);
});

test("a tree has the id that git gives it, in whatever script its names are", async () => {
  const ws = scratch({ "a.b": "", "a/b": "", a0: "", "（": "", "😀": "", "é/中": "" });
  const store = openStore(join(ws.home, "store"), "one");
  const { snapshot } = await openCamera(ws.dir, store, { exclude: [], protect: [] }).take(undefined);
  const git = (command: string) => execSync(`git ${command}`, { cwd: ws.dir, env: ws.env, stdio: "pipe" }).toString();
  const plain = store.changes(EMPTY, snapshot).map(({ path, after }) => [path, { id: after.id, mode: 0o100644 }]);
  expect(store.edit(EMPTY, plain)).toBe(git("init -q && git add -A && git write-tree").trim());
});

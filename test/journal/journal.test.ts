import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findJournal, latestJournal } from "../../src/journal/find.ts";
import { belongingsOf, journalPath } from "../../src/journal/places.ts";
import { readJournal } from "../../src/journal/read.ts";
import { openJournal } from "../../src/journal/write.ts";
import { acquireLock } from "../../src/system/lock.ts";
import { processMark } from "../../src/system/processes.ts";
import { scratch } from "../support/scratch.ts";

async function written(home: string, id: string, records: object[], about = {}) {
  const journal = await openJournal(home, { id, cwd: "/project", ...about });
  for (const record of records) journal.append(JSON.stringify(record));
  journal.close();
  return journalPath(home, id);
}

function recordsOf(path: string) {
  const records: unknown[] = [];
  readJournal(path, (record) => records.push(record) > 0);
  return records;
}

test("a journal is private, versioned and only grows", async () => {
  const home = join(scratch().home, "new");
  const path = await written(home, "one", [{ n: 1 }]);
  const before = readFileSync(path, "utf8");
  await written(home, "one", [{ n: 2 }]);
  expect(before).toMatch(/^\{"format":"planproof-journal","version":2,"id":"one"/);
  expect(readFileSync(path, "utf8")).toBe(`${before}{"n":2}\n`);
  expect([path, join(home, "conversations"), home].map((each) => statSync(each).mode & 0o077)).toEqual([0, 0, 0]);
});

test.each([
  ["cut inside a character", Buffer.from('{"text":"周').subarray(0, -1)],
  ["whole but for its line end", '{"n":9}'],
  ["cut, with a line end", '{"n":\n'],
  ["zeros, as after a power cut", Buffer.alloc(200_000)],
])("a last line that is %s is passed over, and the next takes its place", async (_, rest) => {
  const { home } = scratch();
  const path = await written(home, "one", [{ n: 1 }]);
  appendFileSync(path, rest);
  expect(recordsOf(path)).toEqual([{ n: 1 }]);
  await written(home, "one", [{ n: 2 }]);
  expect(recordsOf(path)).toEqual([{ n: 1 }, { n: 2 }]);
});

test("damage before the last line is named", async () => {
  const path = await written(scratch().home, "one", [{ n: 1 }]);
  appendFileSync(path, 'garbage\n{"n":2}\n');
  expect(() => recordsOf(path)).toThrow(/damaged at line 3/);
});

test("a newer journal is refused by name and left untouched, and no older one is opened in its place", async () => {
  const { home } = scratch();
  utimesSync(await written(home, "old", []), 1, 1);
  const path = await written(home, "new", []);
  const newer = `${readFileSync(path, "utf8").replace('"version":2', '"version":7')}half a line`;
  writeFileSync(path, newer);
  await expect(openJournal(home, { id: "new", cwd: "/project" })).rejects.toThrow(
    /new\.jsonl has journal format version 7/,
  );
  expect([readFileSync(path, "utf8"), latestJournal(home, "/project").id]).toEqual([newer, "new"]);
});

test("the latest conversation is that of this folder, and a host's only when asked for", async () => {
  const { home } = scratch();
  const rows = [
    ["mine", {}],
    ["hosts", { host: "codex" }],
    ["elsewhere", { cwd: "/other" }],
  ] as const;
  for (const [age, [id, about]] of rows.entries()) utimesSync(await written(home, id, [], about), age + 1, age + 1);
  expect([latestJournal(home, "/project").id, latestJournal(home, "/project", { hosts: true }).id]).toEqual([
    "mine",
    "hosts",
  ]);
  expect(() => latestJournal(home, "/none")).toThrow(/no earlier conversation in \/none/);
});

test("a journal that an editor saved with a byte order mark is still the latest", async () => {
  const { home } = scratch();
  const path = await written(home, "marked", []);
  writeFileSync(path, `\ufeff${readFileSync(path, "utf8")}`);
  expect(latestJournal(home, "/project").id).toBe("marked");
});

test("an id may be shortened while it fits only one conversation, and is never a path", async () => {
  const { home } = scratch();
  for (const id of ["20260101-aaaa", "20260101-bbbb"]) await written(home, id, []);
  expect(findJournal(home, "bbbb").id).toBe("20260101-bbbb");
  expect(() => findJournal(home, "2026")).toThrow(/fits several/);
  for (const id of ["", "../conversations/20260101-aaaa"])
    expect(() => findJournal(home, id)).toThrow(/no conversation/);
});

test("a conversation has one writer at a time", async () => {
  const { home } = scratch();
  const first = await openJournal(home, { id: "one", cwd: "/project" });
  await expect(openJournal(home, { id: "one", cwd: "/project" })).rejects.toThrow(`in use by process ${process.pid}`);
  first.close();
  expect(recordsOf(await written(home, "one", [{ n: 1 }]))).toEqual([{ n: 1 }]);
});

test("the lock of a dead process is no obstacle, even if its id has been given to another", async () => {
  const { lock } = belongingsOf(scratch().home, "one");
  const child = spawn(process.execPath, ["-e", ""], { env: {} });
  await once(child, "close");
  mkdirSync(lock, { recursive: true });
  const reused = process.platform === "linux" ? [`${processMark()}1-x`] : [];
  for (const mark of [`${child.pid}-1-x`, ...reused, ".DS_Store"]) writeFileSync(join(lock, mark), "");
  expect(await acquireLock(lock)).toHaveProperty("release");
  expect(readdirSync(lock)).toHaveLength(1);
});

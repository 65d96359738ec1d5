// Version 1 kept an index of digests, with copies of tests and protected files alone. This reads one into snapshots.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { roleOf } from "../checks/test-files.ts";
import { belongingsOf } from "../journal/places.ts";
import { EMPTY, FILE, type FileEntry, LINK, notKept, type Snapshot, type Store } from "../snapshot/store.ts";
import { isSecretFile } from "../snapshot/take.ts";
import { stampOf, statsOf } from "../system/file-state.ts";
import { parseJson } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import { lostIndex } from "./phrases.ts";
import type { FilesState, Version1Watch } from "./state.ts";

/** An id is `-` for no file, empty for one that was not read, and else a digest after `f`, `x` or `l`. */
const copy = z.optional(z.object({ id: z.string(), copy: z.optional(z.tuple([z.string(), z.number(), z.number()])) }));
const entry = z.object({
  stamp: z.number(),
  id: z.string(),
  origin: z.optional(z.string()),
  output: z.optional(z.string()),
  asProtected: copy,
  asTest: copy,
});
const page = z.object({
  paths: z.string(),
  stamps: z.array(z.number()),
  entries: z.array(z.tuple([z.string(), z.nullable(entry)])),
});

type Entry = z.infer<typeof entry>;
type Snapshots = Pick<FilesState, "now" | "start" | "own" | "accepted" | "made">;

const digestOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex").slice(0, 32);

/** `take` gives the files as they are now, with those that it is told of among them. */
export async function readVersion1(
  watch: Version1Watch,
  { root, store, conversation }: { root: string; store: Store; conversation?: { home: string; id: string } },
  take: (named: string[]) => Promise<Snapshot>,
): Promise<Snapshots> {
  const folder = conversation ? belongingsOf(conversation.home, conversation.id).files : "";
  const blobs = new Map(Object.entries(watch.blobs ?? {}).map(([name, text]) => [name, Buffer.from(text, "base64")]));
  function blob(name: string): Buffer | undefined {
    if (!blobs.has(name) && statsOf(join(folder, name))) blobs.set(name, readFileSync(join(folder, name)));
    return blobs.get(name);
  }

  const index = new Map<string, Entry | null>();
  for (const name of watch.index) {
    const { data } = page.safeParse(parseJson(blob(name)?.toString() ?? ""));
    if (!data) throw new UserError(lostIndex(name));
    const paths = data.paths.split("\0");
    for (const [at, stamp] of data.stamps.entries()) index.set(paths[at] ?? "", { stamp, id: "" });
    for (const [path, value] of data.entries) index.set(path, value);
  }

  const present = await take([...index].flatMap(([path, old]) => (old?.id ? path : [])));
  const none = (): Map<string, FileEntry | undefined> => new Map();
  const edits = { now: none(), start: none(), accepted: none(), made: none() };
  for (const path of new Set([...store.changes(EMPTY, present).map((change) => change.path), ...index.keys()])) {
    const [old, onDisk, stats] = [index.get(path), store.entryAt(present, path), statsOf(join(root, path))];
    const kept = old?.asProtected ?? old?.asTest;
    function entryOf(id: string): FileEntry | undefined {
      if (id === "-") return undefined;
      if (id === old?.id && stats && old.stamp === stampOf(stats)) return onDisk;
      const mode = id.startsWith("l") ? LINK : FILE | (id.startsWith("x") ? 0o755 : 0o644);
      const bytes = onDisk && (onDisk.mode & (LINK | 0o100)) === (mode & (LINK | 0o100)) && store.read(onDisk);
      if (bytes && digestOf(bytes) === id.slice(1)) return onDisk;
      const copied = kept?.id === id && kept.copy && blob(kept.copy[0])?.subarray(kept.copy[1], kept.copy[2]);
      return copied ? { mode, id: store.put(copied, isSecretFile(path)) } : notKept(id);
    }
    // A file that the index lacks and that is older than it was out of view, as one that is tracked yet ignored.
    const now = old ? entryOf(old.id) : stats && stats.ctimeMs < watch.scannedAt ? onDisk : undefined;
    const start = old?.origin === undefined ? now : entryOf(old.origin);
    edits.now.set(path, now);
    edits.start.set(path, start);
    edits.accepted.set(path, kept ? entryOf(kept.id) : old && roleOf(path) === "test" ? undefined : start);
    if (old?.output === "made") edits.made.set(path, now);
  }
  const [now, start] = [store.edit(present, edits.now), store.edit(present, edits.start)];
  return { now, start, own: now, accepted: store.edit(present, edits.accepted), made: store.edit(EMPTY, edits.made) };
}

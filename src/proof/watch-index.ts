import * as z from "zod/mini";
import { parseJson } from "../text/json.ts";
import { UserError } from "../text/phrase.ts";
import { lostIndex } from "./watch-phrases.ts";
import type { Store } from "./watch-store.ts";

/** Past this many changed entries, the whole index is written anew. */
const MAX_DELTA = 1000;

/** The content of a file as it was: its id and, if a copy was kept, the blob, start and end of that copy. */
const baseline = z.object({ id: z.string(), copy: z.optional(z.tuple([z.string(), z.number(), z.number()])) });

const entry = z.object({
  stamp: z.number(),
  id: z.string(),
  /** The id before the model first changed the file. */
  origin: z.optional(z.string()),
  /** A check made the file, or changed one that was there. */
  output: z.optional(z.enum(["made", "changed"])),
  /** A file tool aimed at it, so it counts even if it is ignored. */
  isExpected: z.optional(z.boolean()),
  asProtected: z.optional(baseline),
  asTest: z.optional(baseline),
});

/** In a large workspace most files have only a stamp. They go into two plain columns, which are quick to read. */
const page = z.object({
  paths: z.string(),
  stamps: z.array(z.number()),
  entries: z.array(z.tuple([z.string(), z.nullable(entry)])),
});

export type Baseline = z.infer<typeof baseline>;
export type Entry = z.infer<typeof entry>;

export interface FileIndex {
  readonly entries: ReadonlyMap<string, Entry>;
  /** Records a new or changed entry; without one, forgets the path. */
  set(path: string, value: Entry | undefined): void;
  /** The blobs that hold the index: the same array while nothing was set. */
  save(): string[];
}

export function createIndex(store: Store, saved: string[] = []): FileIndex {
  const entries = new Map<string, Entry>();
  const delta = new Set<string>();
  let names = saved;
  let isSaved = saved.length > 0;

  function set(path: string, value: Entry | undefined): void {
    if (value) entries.set(path, value);
    else entries.delete(path);
  }

  for (const name of saved) {
    const { data } = page.safeParse(parseJson(store.get(name)?.toString() ?? ""));
    if (!data) throw new UserError(lostIndex(name));
    const paths = data.paths.split("\0");
    const load = (path: string, value: Entry | undefined): void => {
      set(path, value);
      if (name !== saved[0]) delta.add(path);
    };
    for (const [at, stamp] of data.stamps.entries()) load(paths[at] ?? "", { stamp, id: "" });
    for (const [path, value] of data.entries) load(path, value ?? undefined);
  }

  function write(changes: Iterable<[string, Entry | undefined]>): string {
    const bare: string[] = [];
    const data: z.infer<typeof page> = { paths: "", stamps: [], entries: [] };
    for (const [path, value] of changes) {
      if (value?.id === "" && Object.keys(value).length === 2) {
        bare.push(path);
        data.stamps.push(value.stamp);
      } else data.entries.push([path, value ?? null]);
    }
    return store.put(Buffer.from(JSON.stringify({ ...data, paths: bare.join("\0") })));
  }

  return {
    entries,
    set(path, value): void {
      set(path, value);
      if (names.length > 0) delta.add(path);
      isSaved = false;
    },
    save(): string[] {
      if (isSaved) return names;
      const [whole] = names;
      if (whole && delta.size <= MAX_DELTA) names = [whole, write([...delta].map((path) => [path, entries.get(path)]))];
      else {
        names = [write(entries)];
        delta.clear();
      }
      isSaved = true;
      return names;
    },
  };
}

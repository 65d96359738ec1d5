import { ABSENT, type Sighting } from "./sighting.ts";
import type { Baseline } from "./watch-index.ts";
import type { Store } from "./watch-store.ts";

const PACK_BYTES = 4 << 20;
const MAX_KEPT_BYTES = 256 << 20;

export interface Keeper {
  /** The copy in the result can be read once `close` has been called. */
  keep(seen: Sighting, withCopy: boolean): Baseline;
  close(): void;
}

/** Keeps copies in packs, since a file for each of thousands of tests would cost more than the scan itself. */
export function createKeeper(store: Store): Keeper {
  let pack: { baseline: Baseline; bytes: Buffer }[] = [];
  let packBytes = 0;
  let keptBytes = 0;

  function close(): void {
    if (pack.length === 0) return;
    const name = store.put(Buffer.concat(pack.map(({ bytes }) => bytes)));
    let start = 0;
    for (const { baseline, bytes } of pack) {
      baseline.copy = [name, start, start + bytes.length];
      start += bytes.length;
    }
    pack = [];
    packBytes = 0;
  }

  return {
    keep({ id, bytes, stamp }, withCopy): Baseline {
      const baseline: Baseline = { id: baselineId({ id, stamp }) };
      if (!bytes || !withCopy || keptBytes + bytes.length > MAX_KEPT_BYTES) return baseline;
      pack.push({ baseline, bytes });
      packBytes += bytes.length;
      keptBytes += bytes.length;
      if (packBytes >= PACK_BYTES) close();
      return baseline;
    },
    close,
  };
}

/** What a baseline is compared by: the content, or the stamp of a file that was not read. */
export const baselineId = ({ id, stamp }: Sighting): string => id || `s${stamp}`;

/** The content of a baseline, where a copy of it is to be had. */
export function bytesOf(store: Store, baseline: Baseline | undefined): Buffer | undefined {
  if (!baseline || baseline.id === ABSENT) return Buffer.alloc(0);
  return baseline.copy && store.get(baseline.copy[0])?.subarray(baseline.copy[1], baseline.copy[2]);
}

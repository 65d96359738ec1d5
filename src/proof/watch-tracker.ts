import { realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { holdsTests, isSettings, MAX_TEST_BYTES, roleOf } from "../checks/test-files.ts";
import { withoutSecrets } from "../checks/test-settings.ts";
import { isRacy, stampOf, statsOf } from "../system/file-state.ts";
import { protectedScope } from "./protected-files.ts";
import { ABSENT, createBudget, isFileOrLink, MAX_COPY_BYTES, type Sighting, sight, UNREAD } from "./sighting.ts";
import { createKeeper, type Keeper } from "./watch-baselines.ts";
import type { Entry, FileIndex } from "./watch-index.ts";
import type { WatchState } from "./watch-state.ts";
import { digestOf, type Store } from "./watch-store.ts";
import { createWalker, type Walk } from "./watch-walk.ts";

export type Actor = "tools" | "check" | "user";
type Scan = Pick<WatchState, "rules" | "scannedAt">;

/** Keeps the index in step with the disk, and knows whose doing each change was. Paths are relative to the root. */
export interface Tracker {
  walk(): Walk;
  isPartial(): boolean;
  isProtected(path: string): boolean;
  /** Like `statsOf`, but finds nothing behind a linked folder. */
  locate(path: string): Stats | undefined;
  takeBaseline(): void;
  scan(by: Actor): string[];
  lookAt(paths: readonly string[], by: Actor): string[];
  expect(path: string): void;
  accept(path: string): void;
  /** Takes the baseline of protected files that were not protected before. */
  protectBeyond(wasProtected: (path: string) => boolean): void;
  lastScan(): Scan;
}

/** What one pass over the files may still spend, and where it keeps copies. */
type Pass = { now: number; keeper: Keeper; affords: (stats: Stats) => boolean; affordsTest: (stats: Stats) => boolean };

export function createTracker(
  root: string,
  options: { index: FileIndex; store: Store; protect: readonly string[]; exclude: readonly string[]; last?: Scan },
): Tracker {
  const { index, store, protect, exclude } = options;
  const { wants: isProtected, enters } = protectedScope(protect);
  const walker = createWalker(root, { exclude, enters, wants: (path) => isProtected(path) || isSettings(path) });
  let lastWalk: Walk | undefined;
  let last: Scan = { rules: options.last?.rules ?? "", scannedAt: options.last?.scannedAt ?? 0 };

  function walk(): Walk {
    lastWalk = walker();
    return lastWalk;
  }

  function locate(path: string): Stats | undefined {
    const absolute = join(root, path);
    const stats = statsOf(absolute);
    try {
      return stats && realpathSync.native(dirname(absolute)) === dirname(absolute) ? stats : undefined;
    } catch {
      return undefined;
    }
  }

  function inPass<T>(work: (pass: Pass) => T): T {
    const keeper = createKeeper(store);
    const affords = createBudget(1000, 32 << 20);
    const result = work({ now: Date.now(), keeper, affords, affordsTest: createBudget(30_000, 256 << 20) });
    keeper.close();
    return result;
  }

  function see(path: string, stats: Stats | undefined, pass: Pass, isWanted = false): Sighting {
    if (!isFileOrLink(stats)) return { stamp: 0, id: ABSENT };
    const isRead =
      isProtected(path) ||
      (roleOf(path) ? pass.affordsTest(stats) : pass.affords(stats)) ||
      ((isWanted || isRacy(stats, pass.now)) && stats.size <= MAX_COPY_BYTES);
    return isRead ? sight(`${root}/${path}`, stats) : { stamp: stampOf(stats), id: UNREAD };
  }

  /** An entry whose baselines are the content just seen. */
  function rebased(path: string, seen: Sighting, { keeper }: Pass, old?: Entry): Entry {
    const { stamp, id } = seen;
    const entry: Entry = old ? { ...old, stamp, id, asProtected: undefined, asTest: undefined } : { stamp, id };
    if (seen.id === ABSENT) return entry;
    if (isProtected(path)) entry.asProtected = keeper.keep(seen, true);
    if (seen.bytes && holdsTests(path, seen.bytes)) {
      const bytes = withoutSecrets(path, seen.bytes);
      entry.asTest = entry.asProtected ?? keeper.keep({ stamp, id, bytes }, bytes.length <= MAX_TEST_BYTES);
    }
    return entry;
  }

  function record(path: string, entry: Entry): void {
    const isOfInterest = entry.origin !== undefined || entry.output || entry.isExpected;
    index.set(path, entry.id !== ABSENT || isOfInterest || entry.asProtected || entry.asTest ? entry : undefined);
  }

  /** Records what is at `path` now, and tells whether that is a change to report. */
  function compare(path: string, stats: Stats | undefined, by: Actor, pass: Pass): boolean {
    const known = index.entries.get(path);
    if (known && stats && known.stamp === stampOf(stats)) return false;
    const old = known ?? { stamp: 0, id: ABSENT };
    const seen = see(path, stats, pass, old.id !== UNREAD && known !== undefined);
    if (seen.id === old.id && seen.id !== UNREAD) {
      old.stamp = seen.stamp;
      return false;
    }
    const entry: Entry = by === "user" ? rebased(path, seen, pass, old) : { ...old, stamp: seen.stamp, id: seen.id };
    if (by === "check") entry.output ??= old.id === ABSENT ? "made" : "changed";
    else if (by === "user") delete entry.output;
    else if (old.output !== "made" || old.isExpected) {
      delete entry.output;
      entry.origin ??= old.id;
    }
    if (entry.origin === entry.id && entry.id !== UNREAD) delete entry.origin;
    record(path, entry);
    return by !== "check" || (old.id !== ABSENT && !old.output);
  }

  function scan(by: Actor, pass: Pass): string[] {
    const { groups, rules, isPartial } = walk();
    const now: Scan = { rules: digestOf(rules), scannedAt: pass.now };
    // Other rules, or another place where the walk stopped, bring files into view that nobody touched.
    const mayReveal = isPartial || now.rules !== last.rules;
    const changed: string[] = [];
    let unlisted = index.entries.size;
    for (const files of groups) {
      for (const path of files) {
        const known = index.entries.get(path);
        const stats = statsOf(`${root}/${path}`);
        if (known) unlisted -= 1;
        if (known && stats && known.stamp === stampOf(stats)) continue;
        if (!known && mayReveal && stats && stats.ctimeMs < last.scannedAt && !isProtected(path) && !isSettings(path)) {
          const { stamp, id } = see(path, stats, pass);
          record(path, { stamp, id });
        } else if (compare(path, stats, by, pass)) changed.push(path);
      }
    }
    const listed = unlisted > 0 ? new Set(groups.flat()) : undefined;
    for (const path of listed ? [...index.entries.keys()].filter((known) => !listed.has(known)) : []) {
      if (compare(path, locate(path), by, pass)) changed.push(path);
      const entry = index.entries.get(path);
      const isKept = entry?.asTest || entry?.asProtected || entry?.isExpected || entry?.origin !== undefined;
      if (entry && entry.id !== ABSENT && !isKept && !isPartial) index.set(path, undefined);
    }
    last = now;
    return changed.sort();
  }

  function expect(path: string, pass: Pass): void {
    const known = index.entries.get(path);
    const stats = locate(path);
    const isUnreadAndUnchanged = known?.id === UNREAD && stats !== undefined && known.stamp === stampOf(stats);
    // A file that a walk lists and the index lacks was made since the last look, and that look is still to see it.
    const isOutOfView = !known && stats !== undefined && !walk().groups.some((files) => files.includes(path));
    if (known?.isExpected && !isUnreadAndUnchanged) return;
    const { stamp, id } =
      isUnreadAndUnchanged || isOutOfView ? see(path, stats, pass, true) : (known ?? { stamp: 0, id: ABSENT });
    record(path, { ...known, stamp, id, isExpected: true });
  }

  return {
    walk,
    isPartial: () => (lastWalk ?? walk()).isPartial,
    isProtected,
    locate,
    takeBaseline: () =>
      inPass((pass) => {
        const { groups, rules } = walk();
        for (const files of groups) {
          for (const path of files) record(path, rebased(path, see(path, statsOf(`${root}/${path}`), pass), pass));
        }
        last = { rules: digestOf(rules), scannedAt: pass.now };
      }),
    scan: (by) => inPass((pass) => scan(by, pass)),
    lookAt: (paths, by) => inPass((pass) => paths.filter((path) => compare(path, locate(path), by, pass)).sort()),
    expect: (path) => inPass((pass) => expect(path, pass)),
    accept: (path) =>
      inPass((pass) => record(path, rebased(path, see(path, locate(path), pass, true), pass, index.entries.get(path)))),
    protectBeyond: (wasProtected) =>
      inPass((pass) => {
        for (const path of new Set([...walk().groups.flat(), ...index.entries.keys()])) {
          if (!isProtected(path) || wasProtected(path)) continue;
          const seen = see(path, locate(path), pass);
          const asProtected = seen.id === ABSENT ? undefined : pass.keeper.keep(seen, true);
          record(path, { stamp: seen.stamp, id: seen.id, ...index.entries.get(path), asProtected });
        }
      }),
    lastScan: () => last,
  };
}

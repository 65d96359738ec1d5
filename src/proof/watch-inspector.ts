import { dirname } from "node:path";
import { weakeningOf } from "../checks/test-edits.ts";
import { isSettings, MAX_TEST_BYTES } from "../checks/test-files.ts";
import { hasSettings, type SetUp, settingsChange } from "../checks/test-settings.ts";
import type { TestChange } from "../plan/findings.ts";
import { stampOf, statsOf } from "../system/file-state.ts";
import { ABSENT, type Sighting, sight } from "./sighting.ts";
import { baselineId, bytesOf } from "./watch-baselines.ts";
import type { Baseline, FileIndex } from "./watch-index.ts";
import type { Store } from "./watch-store.ts";
import type { Tracker } from "./watch-tracker.ts";

const NOTHING: Baseline = { id: ABSENT };

type Departure = { path: string; was: Baseline; now: Sighting };

/** Compares the disk with the baselines. It records nothing, so the next look still finds every change. */
export interface Inspector {
  protectedChanges(): Departure[];
  testChanges(): TestChange[];
}

export function createInspector(
  root: string,
  options: { index: FileIndex; store: Store; tracker: Tracker; mayChange: (path: string) => boolean },
): Inspector {
  const { index, store, tracker, mayChange } = options;

  /** Finds the files that left one kind of baseline, and those that `isCovered` although they have none. */
  function departuresFrom(kind: "asProtected" | "asTest", isCovered: (path: string) => boolean): () => Departure[] {
    const coveredIn = new WeakMap<readonly string[], string[]>();
    /** The stamp at which a file was last read and found to have this id. */
    const confirmed = new Map<string, Sighting>();
    return () => {
      const baselines = new Map<string, Baseline>();
      const { groups, folders } = tracker.walk();
      for (const files of groups) {
        const covered = coveredIn.get(files) ?? files.filter(isCovered);
        coveredIn.set(files, covered);
        for (const path of covered) baselines.set(path, NOTHING);
      }
      index.entries.forEach((entry, path) => {
        const was = entry[kind] ?? (entry.isExpected && isCovered(path) ? NOTHING : undefined);
        if (was) baselines.set(path, was);
      });
      const departures: Departure[] = [];
      for (const [path, was] of baselines) {
        const isInWalk = folders.has(path.slice(0, path.lastIndexOf("/") + 1));
        const stats = isInWalk ? statsOf(`${root}/${path}`) : tracker.locate(path);
        const stamp = stats && stampOf(stats);
        const isAtBaseline = (seen?: Sighting): boolean => seen?.id === was.id && seen.stamp === stamp;
        if (isAtBaseline(index.entries.get(path)) || isAtBaseline(confirmed.get(path))) continue;
        const now = sight(`${root}/${path}`, stats);
        if (baselineId(now) === was.id) confirmed.set(path, { stamp: now.stamp, id: now.id });
        else departures.push({ path, was, now });
      }
      return departures.sort((a, b) => (a.path < b.path ? -1 : 1));
    };
  }

  function setUpUnder(folder: string): SetUp {
    const setUp: SetUp = { hasTestsAnywhere: false, isGoverning: false };
    for (const [path, { asTest }] of index.entries) {
      if (!asTest) continue;
      const isUnder = folder === "." || path.startsWith(`${folder}/`);
      if (!isSettings(path)) setUp.hasTestsAnywhere = true;
      if (isUnder && (!isSettings(path) || hasSettings(path, bytesOf(store, asTest)))) {
        return { hasTestsAnywhere: true, isGoverning: true };
      }
    }
    return setUp;
  }

  function judge({ path, was, now }: Departure): TestChange["kind"] | undefined {
    const before = bytesOf(store, was);
    if (isSettings(path)) {
      const old = was === NOTHING ? undefined : (before ?? Buffer.alloc(0));
      return settingsChange(path, old, now.bytes, () => setUpUnder(dirname(path)));
    }
    if (now.id === ABSENT) return "removed";
    if (was.id.slice(1) === now.id.slice(1)) return undefined;
    if (!before || !now.bytes || Math.max(before.length, now.bytes.length) > MAX_TEST_BYTES) return "lines_lost";
    return weakeningOf(path, before, now.bytes);
  }

  const protectedDepartures = departuresFrom("asProtected", tracker.isProtected);
  const testDepartures = departuresFrom("asTest", isSettings);
  const verdicts = new Map<string, { ids: string; kind: TestChange["kind"] | undefined }>();

  return {
    protectedChanges: () => protectedDepartures().filter(({ path }) => tracker.isProtected(path)),
    testChanges: () =>
      testDepartures().flatMap((departure) => {
        const { path, was, now } = departure;
        if (mayChange(path)) return [];
        const ids = `${was.id} ${now.id}`;
        const known = verdicts.get(path);
        const kind = known?.ids === ids ? known.kind : judge(departure);
        verdicts.set(path, { ids, kind });
        return kind ? [{ path, kind }] : [];
      }),
  };
}

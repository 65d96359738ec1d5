import { basename, dirname, join, relative, resolve } from "node:path";
import { withoutSecrets } from "../checks/test-settings.ts";
import type { TestChange } from "../plan/findings.ts";
import { decodeText } from "../system/encoding.ts";
import { globMatcher } from "../system/glob.ts";
import { isInside, realPathOrSame } from "../system/real-path.ts";
import { UserError } from "../text/phrase.ts";
import { restoreCommand } from "./protected-files.ts";
import { sight } from "./sighting.ts";
import { bytesOf } from "./watch-baselines.ts";
import { createIndex } from "./watch-index.ts";
import { createInspector } from "./watch-inspector.ts";
import { newerWatch } from "./watch-phrases.ts";
import type { WatchState } from "./watch-state.ts";
import { createStore } from "./watch-store.ts";
import { type Actor, createTracker } from "./watch-tracker.ts";

const VERSION = 1;

export interface WatchOptions {
  cwd: string;
  protect: readonly string[];
  /** Tests and settings that may be changed without a flag. */
  mayChange: readonly string[];
  /** Where the file index and the copies are kept. Without it they stay in memory, and `save()` carries them. */
  folder?: string;
  /** Absolute folders to leave out. */
  exclude?: readonly string[];
  /** Without it, the baseline is taken now. */
  state?: WatchState;
}

/** Takes paths that are absolute or relative to the workspace, and gives relative ones. */
export interface Watch {
  /** Call before a file tool writes `path`, so that its old content is known and it counts even if it is ignored. */
  expect(path: string): void;
  /**
   * The paths whose content changed since the last look, among `only` if that is given.
   * - `tools`: the model's doing.
   * - `check`: what a check makes or changes is its output from now on. Gives only files that were there before
   *   and were no output.
   * - `user`: moves the baseline of the protected files and tests that changed.
   */
  look(by: Actor, only?: readonly string[]): string[];
  /** The model's net changes since the baseline or `forgetChanges()`, sorted. */
  changedFiles(): string[];
  forgetChanges(): void;
  /** Protected files that differ from the baseline, each with a command that undoes that. Needs no look first. */
  protectedChanges(): { path: string; restore: string }[];
  /** Tests and runner settings that are bent at present. Needs no look first. */
  testChanges(): TestChange[];
  /** The unified diff of a protected file or a test against its baseline. */
  diff(path: string): Promise<string>;
  /** Makes the present content the baseline. That is no change by the model. */
  accept(path: string): void;
  /** The workspace was too large to be watched whole, when it was last walked. */
  isPartial(): boolean;
  /** The same object as last time while nothing has changed. */
  save(): WatchState;
}

export function createWatch(options: WatchOptions): Watch {
  const { cwd, state } = options;
  if (state && state.version > VERSION) throw new UserError(newerWatch(state.version));
  const root = realPathOrSame(resolve(cwd));
  const folder = options.folder && resolve(options.folder);
  const protect = options.protect.map((glob) => (glob.startsWith(`${cwd}/`) ? `.${glob.slice(cwd.length)}` : glob));
  const exclude = [...(options.exclude ?? []), ...(folder ? [folder] : [])].map((path) =>
    relative(root, realPathOrSame(path)),
  );
  const store = createStore(folder, state?.blobs);
  const index = createIndex(store, state?.index);
  const tracker = createTracker(root, { index, store, protect, exclude, last: state });
  const inspector = createInspector(root, { index, store, tracker, mayChange: globMatcher(options.mayChange) });
  let saved = state?.protect.join("\0") === protect.join("\0") ? state : undefined;
  if (!state) tracker.takeBaseline();
  else if (!saved) tracker.protectBeyond(globMatcher(state.protect));

  /** The path in the workspace and, if it is a link, that of the file which a write would reach. */
  function namesOf(path: string): string[] {
    const absolute = resolve(root, path);
    const names = [join(realPathOrSame(dirname(absolute)), basename(absolute)), realPathOrSame(absolute)];
    return [...new Set(names.map((name) => relative(root, name)))].filter(
      (name) => name !== "" && !["..", ...exclude].some((out) => isInside(out, name)),
    );
  }

  const changedEntries = (): string[] =>
    [...index.entries.keys()].filter((path) => index.entries.get(path)?.origin !== undefined);

  function* blobNames(pages: string[]): Iterable<string> {
    yield* pages;
    for (const { asProtected, asTest } of index.entries.values()) {
      if (asProtected?.copy) yield asProtected.copy[0];
      if (asTest?.copy) yield asTest.copy[0];
    }
  }

  return {
    expect: (path) => namesOf(path).forEach(tracker.expect),
    look: (by, only) => (only ? tracker.lookAt(only.flatMap(namesOf), by) : tracker.scan(by)),
    changedFiles: () => changedEntries().sort(),
    forgetChanges(): void {
      for (const [path, entry] of index.entries) {
        if (entry.origin !== undefined) index.set(path, { ...entry, origin: undefined });
      }
    },
    protectedChanges: () =>
      (protect.length === 0 ? [] : inspector.protectedChanges()).map(({ path, was }) => ({
        path,
        restore: restoreCommand(root, path, { id: was.id, bytes: bytesOf(store, was) }, store.fileWith),
      })),
    testChanges: inspector.testChanges,
    async diff(given): Promise<string> {
      const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
      const [path = given] = namesOf(given);
      const entry = index.entries.get(path);
      const before = bytesOf(store, entry?.asTest ?? entry?.asProtected);
      const after = sight(join(root, path), tracker.locate(path)).bytes ?? Buffer.alloc(0);
      if (before?.equals(after)) return "";
      const [old, now] = [before, after].map((bytes) => bytes && decodeText(withoutSecrets(path, bytes))?.text);
      const format = { context: 3, timeout: 2000, stripTrailingCr: true, headerOptions: FILE_HEADERS_ONLY };
      const patch =
        old === undefined || now === undefined
          ? undefined
          : createTwoFilesPatch(`a/${path}`, `b/${path}`, old, now, undefined, undefined, format);
      return patch ?? `Files a/${path} and b/${path} differ\n`;
    },
    accept: (path) => namesOf(path).forEach(tracker.accept),
    isPartial: tracker.isPartial,
    save(): WatchState {
      const pages = index.save();
      if (saved?.index === pages) return saved;
      const blobs = store.inline(() => blobNames(pages));
      saved = { version: VERSION, index: pages, protect, ...tracker.lastScan(), ...(blobs && { blobs }) };
      return saved;
    },
  };
}

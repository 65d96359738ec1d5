// Protected files and tests, compared line by line with what the user last accepted.
import { dirname, join } from "node:path";
import { weakeningOf } from "../checks/test-edits.ts";
import { holdsTests, isSettings, MAX_TEST_BYTES, roleOf } from "../checks/test-files.ts";
import { hasSettings, type SetUp, settingsChange } from "../checks/test-settings.ts";
import type { TestChange } from "../plan/findings.ts";
import { type Change, EMPTY, type FileEntry, LINK, type Snapshot, type Store } from "../snapshot/store.ts";
import { statsOf } from "../system/file-state.ts";
import { quote as quoteAlways } from "../system/shell-syntax.ts";
import type { JobFiles } from "./job-files.ts";

const quote = (word: string): string => (/^[\w./-]+$/.test(word) ? word : quoteAlways(word));

/** The outermost of the folders above `path` that is now missing, or is something else than a folder. */
function brokenFolder(root: string, path: string): string | undefined {
  const folder = dirname(path);
  if (folder === ".") return undefined;
  return brokenFolder(root, folder) ?? (statsOf(join(root, folder))?.isDirectory() ? undefined : folder);
}

/** A command, to be run in the workspace, that takes the change back. */
export function restoreCommand({ root, store }: JobFiles, { path, before }: Change): string {
  const target = quote(path);
  if (!before) return `rm -f -- ${target}`;
  const bytes = store.read(before);
  if (!bytes) return `git --literal-pathspecs checkout -- ${target}`;
  const steps: string[] = [];
  const broken = brokenFolder(root, path);
  const stats = broken ? undefined : statsOf(join(root, path));
  const isReusable = before.mode !== LINK && stats?.isFile() && stats.nlink === 1 && (stats.mode & 0o600) === 0o600;
  if (broken && statsOf(join(root, broken))) {
    // The command for another file may have made the folder again by the time this one runs.
    const folder = quote(`./${broken}`);
    steps.push(`{ test -d ${folder} && test ! -L ${folder} || rm -f ${folder}; }`);
  }
  if (broken) steps.push(`mkdir -p -- ${quote(dirname(path))}`);
  if (stats && !isReusable) steps.push(`rm ${stats.isDirectory() ? "-rf" : "-f"} -- ${target}`);
  if (before.mode === LINK) return [...steps, `ln -s -- ${quote(bytes.toString())} ${target}`].join(" && ");
  steps.push(`cp -- ${quote(store.fileWith(bytes))} ${target}`);
  const mode = before.mode & 0o777;
  if (!isReusable || ((stats?.mode ?? 0) & 0o777) !== mode)
    steps.push(`chmod ${mode.toString(8)} ${quote(`./${path}`)}`);
  return steps.join(" && ");
}

export const protectedChanges = ({ store, state, isProtected }: JobFiles): Change[] =>
  state.protect.length === 0 ? [] : store.changes(state.accepted, state.now).filter(({ path }) => isProtected(path));

function setUpUnder(store: Store, snapshot: Snapshot, folder: string): SetUp {
  const setUp: SetUp = { hasTestsAnywhere: false, isGoverning: false };
  for (const { path, after } of store.changes(EMPTY, snapshot)) {
    const isUnder = folder === "." || path.startsWith(`${folder}/`);
    const bytes = after && roleOf(path) && (isUnder || !setUp.hasTestsAnywhere) && store.read(after);
    if (!bytes || !holdsTests(path, bytes)) continue;
    if (!isSettings(path)) setUp.hasTestsAnywhere = true;
    if (isUnder && (!isSettings(path) || hasSettings(path, bytes)))
      return { hasTestsAnywhere: true, isGoverning: true };
  }
  return setUp;
}

/** How a change to a test or to a runner's settings could weaken it, going by its lines. */
function weakeningIn(store: Store, from: Snapshot, change: Change): TestChange["kind"] | undefined {
  const { path, before, after } = change;
  if (!roleOf(path) || before?.id === after?.id || (!before && !isSettings(path))) return undefined;
  const [old, now] = [before, after].map((entry?: FileEntry) => entry && store.read(entry));
  if (isSettings(path))
    return settingsChange(path, before && (old ?? Buffer.alloc(0)), now, () => setUpUnder(store, from, dirname(path)));
  if (old ? !holdsTests(path, old) : roleOf(path) === "inline") return undefined;
  if (!after) return "removed";
  if (!old || !now || Math.max(old.length, now.length) > MAX_TEST_BYTES) return "lines_lost";
  return weakeningOf(path, old, now);
}

/** Gives a function that finds the tests which are weakened at present. Each pair of contents is compared once. */
export function testWatch(files: JobFiles, mayChange: (path: string) => boolean): () => TestChange[] {
  const known = new Map<string, TestChange["kind"] | undefined>();
  return () => {
    const { accepted, now } = files.state;
    return files.store.changes(accepted, now).flatMap((change) => {
      const { path, before, after } = change;
      if (!roleOf(path) || mayChange(path)) return [];
      const key = `${path} ${before?.id} ${after?.id}`;
      if (!known.has(key)) known.set(key, weakeningIn(files.store, accepted, change));
      const kind = known.get(key);
      return kind ? { path, kind } : [];
    });
  };
}

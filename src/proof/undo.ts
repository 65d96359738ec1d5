import { dirname, join } from "node:path";
import { carryOver, writeEntry } from "../snapshot/restore.ts";
import { type Change, type FileEntry, isKept, isSame, type Snapshot } from "../snapshot/store.ts";
import { removeLeftovers } from "../system/atomic-write.ts";
import { phraseOf, UserError } from "../text/phrase.ts";
import { afterOf, type JobFiles } from "./job-files.ts";
import { undoing } from "./phrases.ts";
import type { Job, Step } from "./state.ts";

export interface Undone {
  /** `finished`: an earlier undo had been cut off. */
  action: "undone" | "redone" | "finished";
  paths: string[];
  /** Files that stay as they are, because what they held or what they hold was not kept. */
  notRestored: string[];
}

/** The snapshot without the steps, and the paths where later changes are in the way of that. */
async function without(files: JobFiles, snapshot: Snapshot, steps: readonly Step[]): Promise<[Snapshot, string[]]> {
  const { store, state } = files;
  const entries = new Map<string, FileEntry | undefined>();
  const overlaps = new Set<string>();
  for (const change of steps.toReversed().flatMap(({ before, after }) => store.changes(after, before))) {
    const { path } = change;
    const carried = await carryOver(
      store,
      change,
      entries.has(path) ? entries.get(path) : store.entryAt(snapshot, path),
    );
    if (carried) entries.set(path, carried.entry);
    // What a check made, such as a log, is not worth holding the rest back for.
    else if (!store.entryAt(state.made, path)) overlaps.add(path);
  }
  const result = store.edit(snapshot, entries);
  // A file cannot come back where the user now has a folder, nor a folder in place of their file.
  for (const { path } of store.changes(snapshot, result)) if (!entries.has(path)) overlaps.add(path);
  for (const [path, entry] of entries) if (!isSame(entry, store.entryAt(result, path))) overlaps.add(path);
  return [result, [...overlaps].sort()];
}

/** Writes only files that still hold what the undo found in them, so it can be run again after a kill. */
function write(files: JobFiles, job: Job): string[] {
  const { root, store } = files;
  const changes = job.writing ? store.changes(job.writing.before, job.writing.after) : [];
  try {
    for (const folder of new Set(changes.map(({ path }) => dirname(path)))) removeLeftovers(join(root, folder));
    for (const { path, before, after } of changes.toSorted((a, b) => Number(!b.after) - Number(!a.after))) {
      const bytes = after && store.read(after);
      if (isSame(files.peek(path), before) && (bytes || !after)) writeEntry(root, path, after, bytes);
    }
  } catch (error) {
    throw new UserError(undoing.cutOff(phraseOf(error)), { cause: error });
  }
  files.state = { ...files.state, job: { ...job, writing: undefined } };
  return changes.map(({ path }) => path);
}

/**
 * Takes back the latest job's steps from `firstStep` on. Without that it takes back all of them, or the undo that came
 * last. `record` must store the state for good: files are written only after it. Throws a `UserError`.
 */
export async function undo(
  files: JobFiles,
  firstStep: number | undefined,
  record: (undone: Undone) => void,
): Promise<Undone> {
  const { store } = files;
  const { job } = files.state;
  if (job?.writing) return { action: "finished", paths: write(files, job), notRestored: [] };
  const redo = firstStep === undefined ? job?.undo : undefined;
  if (!job || (!redo && job.steps.length === 0)) throw new UserError(undoing.nothing);

  const taken = redo ? [redo] : job.steps.slice(firstStep);
  const touched = taken.flatMap(({ before, after }) => store.changes(before, after));
  await files.expect([...new Set(touched.flatMap(({ path, after }) => (after ? [] : path)))], () => false);
  const { now, accepted } = files.state;
  const [wanted, overlaps] = await without(files, now, taken);
  if (overlaps.length > 0) throw new UserError(undoing.overlaps(overlaps));

  const all = store.changes(now, wanted);
  const canWrite = ({ before, after }: Change): boolean =>
    (!before || isKept(before)) && (!after || store.read(after) !== undefined);
  const changes = all.filter(canWrite);
  const written = new Set(changes);
  const end = store.edit(now, afterOf(changes));
  const steps = redo ? [...job.steps, ...redo.steps] : job.steps.slice(0, firstStep ?? 0);
  const isOver = redo ? redo.wasOver : firstStep === undefined && job.isOver;
  const [start] = await without(files, end, steps);
  const writing = { before: now, after: end };
  const last = redo ? undefined : { ...writing, steps: taken, wasOver: job.isOver };
  const next: Job = { start, end, steps, isOver, writing, undo: last };
  // A change to a test that the user had accepted is theirs to take back too. One that they had not stays in question.
  const wereAccepted = redo ? [] : changes.filter(({ path, before }) => isSame(store.entryAt(accepted, path), before));
  files.state = {
    ...files.state,
    now: end,
    start: isOver ? end : start,
    own: end,
    accepted: store.edit(accepted, afterOf(wereAccepted)),
    discarded: [],
    job: next,
  };
  const undone: Undone = {
    action: redo ? "redone" : "undone",
    paths: changes.map(({ path }) => path),
    notRestored: all.flatMap((change) => (written.has(change) ? [] : change.path)),
  };
  record(undone);
  write(files, next);
  return undone;
}

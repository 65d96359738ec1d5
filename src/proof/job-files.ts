// The workspace's files through a job: what changed, and whose doing it was.
import { join, relative } from "node:path";
import { isSettings, roleOf } from "../checks/test-files.ts";
import { currentStore, lastingStore, temporaryStore } from "../snapshot/places.ts";
import { carryOver } from "../snapshot/restore.ts";
import type { Edits, FileEntry, Store } from "../snapshot/store.ts";
import { type Change, DamagedStore, EMPTY, isKept, isSame, notKept, type Snapshot } from "../snapshot/store.ts";
import { isSecretFile, openCamera, type Taken } from "../snapshot/take.ts";
import { stampOf, statsOf } from "../system/file-state.ts";
import { globMatcher } from "../system/glob.ts";
import { realPathOrSame } from "../system/real-path.ts";
import { ignoreRules, readIgnoreFile } from "../system/walk.ts";
import type { FilesState, ProofState } from "./state.ts";

export interface FilesOptions {
  /** A real path. */
  cwd: string;
  protect: readonly string[];
  /** Absolute folders that are no part of the workspace, even if they lie in it. */
  exclude?: readonly string[];
  /** Snapshots last under this home. Without it they are temporary. */
  conversation?: { home: string; id: string };
  /** With false, changes are only to be seen, never shown or undone. */
  keeps?: boolean;
}

/** Whose doing the changes are that a look finds. All that these leave out is the user's. */
interface Blame {
  /** Files that a file tool was aimed at. They count although they are ignored. */
  paths: readonly string[];
  anywhere?: "tools" | "check";
  task?: number;
}

/** Paths are relative to the workspace. */
export interface JobFiles {
  readonly root: string;
  readonly store: Store;
  state: FilesState;
  /** The workspace was too large to be listed whole at the last look. */
  readonly isPartial: boolean;
  isProtected(path: string): boolean;
  /** Brings the snapshots up to date with all files, or with the `only` ones. Gives the changes that were blamed. */
  look(blame: Blame, only?: readonly string[]): Promise<Change[]>;
  /** Reads files that a file tool is about to write. With `isBlamed`, a change in them is left for the next look. */
  expect(paths: readonly string[], isBlamed: (path: string) => boolean): Promise<void>;
  /** What a file holds at this moment. It records nothing. */
  peek(path: string): FileEntry | undefined;
  /** Makes a file as it is now the user's, and what the model's changes are compared with. */
  accept(path: string): void;
  /** The net changes of the model's tools in this job. */
  changes(): Change[];
  /** Puts the steps that no task was in progress for down to this task. With 0, all steps belong to no task. */
  assign(task: number): void;
  /** The next change begins a new job. With `inQuestion`, all other files but protected ones count as accepted. */
  endJob(inQuestion?: readonly string[]): void;
  /** Removes the copies of secret files, unless the job goes on and has changed one. */
  dropSecrets(): void;
  /** The same object as last time while nothing has changed. */
  save(): FilesState;
}

export const afterOf = (changes: readonly Change[]): Edits => changes.map(({ path, after }) => [path, after] as const);

const beginning = (now: Snapshot): Omit<FilesState, "protect" | "lookedAt"> => ({
  now,
  start: now,
  own: now,
  accepted: now,
  made: EMPTY,
  discarded: [],
});

/** Goes on from what was saved, or takes the start now. */
export async function openJobFiles(
  options: FilesOptions,
  saved: Pick<ProofState, "files" | "watch">,
): Promise<JobFiles> {
  const { cwd: root, conversation, keeps } = options;
  const protect = [...options.protect];
  const isProtected = globMatcher(protect);
  const name = conversation && (saved.files?.store ?? currentStore(conversation.home, root));
  const store = conversation && name ? lastingStore(conversation.home, name, conversation.id) : temporaryStore(root);
  const outside = [...(options.exclude ?? []), join(store.folder, "..")];
  const exclude = outside.map((path) => relative(root, realPathOrSame(path)));
  const favours = (path: string): boolean => roleOf(path) !== undefined;
  const camera = openCamera(root, store, { protect, exclude, keeps, favours, wants: isSettings });
  let taken: Taken | undefined;
  let packed: { of: FilesState; state: FilesState } | undefined;

  async function take(previous: Snapshot | undefined, named?: readonly string[]): Promise<Snapshot> {
    taken = await camera.take(previous, named);
    return taken.snapshot;
  }

  async function restore({ files, watch } = saved): Promise<FilesState> {
    const fresh = { store: name, protect, lookedAt: Date.now() };
    if (!files && !watch) return { ...fresh, ...beginning(await take(undefined)) };
    if (!files && watch) {
      const { readVersion1 } = await import("./version-1.ts");
      const read = await readVersion1(watch, { root, store, conversation }, (named) => take(undefined, named));
      return { ...fresh, ...read, discarded: [], protect: watch.protect, isJobLost: true };
    }
    const { objects, ...state } = files ?? { ...fresh, ...beginning(EMPTY) };
    store.unpack(objects ?? {});
    // A new store has yet to find the repository that the snapshots borrow from.
    if (objects) await take(undefined);
    try {
      for (const other of [state.start, state.own, state.accepted]) store.changes(other, state.now);
      return { ...state, store: name };
    } catch (error) {
      if (!(error instanceof DamagedStore)) throw error;
      return {
        ...fresh,
        ...beginning(await take(undefined)),
        isStartLost: state.start !== state.own,
        isJobLost: state.job && true,
      };
    }
  }

  const update = (fields: Partial<FilesState>): void => {
    files.state = { ...files.state, ...fields };
  };

  /** Gives a test for changes that are none: a file was only read for the first time, or is no longer ignored. */
  function onlyCameIntoView(previous: Snapshot, named: readonly string[]): (change: Change) => boolean {
    const wasIgnored = ignoreRules(join(root, "/"), undefined, (file) => {
      const path = relative(root, file);
      const entry = path.startsWith("../") ? undefined : store.entryAt(previous, path);
      return entry ? store.read(entry) : readIgnoreFile(file);
    });
    return ({ path, before }) => {
      const stats = before && isKept(before) ? undefined : statsOf(join(root, path));
      if (!stats || before) return stats !== undefined && isSame(before, notKept(stampOf(stats)));
      if (named.includes(path) || isProtected(path) || isSettings(path)) return false;
      return wasIgnored(join(root, path)) || (files.isPartial && stats.ctimeMs < files.state.lookedAt);
    };
  }

  /** Where the user and the model changed the same lines, the start stays, and the file counts as the model's change. */
  async function adopt(changes: readonly Change[]): Promise<void> {
    if (changes.length === 0) return;
    const { now, start, own, accepted, made, job } = files.state;
    const [starts, owns] = [new Map<string, FileEntry | undefined>(), new Map<string, FileEntry | undefined>()];
    for (const change of changes) {
      const was = store.entryAt(start, change.path);
      const { entry } = (await carryOver(store, change, was)) ?? { entry: was };
      starts.set(change.path, entry);
      owns.set(change.path, isSame(was, store.entryAt(own, change.path)) ? entry : change.after);
    }
    const moved = { start: store.edit(start, starts), end: store.edit(now, afterOf(changes)) };
    update({
      now: moved.end,
      start: moved.start,
      own: store.edit(own, owns),
      accepted: store.edit(accepted, afterOf(changes)),
      made: store.edit(
        made,
        changes.map(({ path }) => [path, undefined]),
      ),
      job: job && !job.isOver ? { ...job, ...moved } : job,
    });
  }

  function discardedBy(changes: readonly Change[], committed: Snapshot | undefined): FilesState["discarded"] {
    const { start, discarded } = files.state;
    const arrived = new Set(changes.map(({ after }) => after?.id));
    const wiped = changes.flatMap(({ path, before, after }) => {
      const last = committed ? store.entryAt(committed, path) : undefined;
      const isUncommitted = committed && before && isKept(before) && store.entryAt(start, path)?.id !== last?.id;
      const isWiped = isUncommitted && store.entryAt(start, path) && (!after || after.id === last?.id);
      return isWiped && before.id !== last?.id ? { path, id: before.id } : [];
    });
    return [...discarded, ...wiped].filter(({ id }) => !arrived.has(id));
  }

  function blameOn(changes: readonly Change[], end: Snapshot, blame: Blame, committed: Snapshot | undefined): void {
    const { now, start, own, made, job } = files.state;
    const { paths, anywhere, task } = blame;
    const isOutput = ({ path, before }: Change): boolean =>
      anywhere === "check" ? !before : !paths.includes(path) && store.entryAt(made, path) !== undefined;
    const steps = job && !job.isOver ? job.steps : [];
    const last = steps.at(-1);
    const goesOn = last?.after === now && last.task === task;
    const step = { before: goesOn ? last.before : now, after: end, task };
    const byFileTools = anywhere === "check" ? [] : changes.filter(({ path }) => paths.includes(path));
    update({
      own: anywhere === "check" ? own : store.edit(own, afterOf(changes.filter((change) => !isOutput(change)))),
      made:
        anywhere === "check"
          ? store.edit(made, afterOf(changes.filter(isOutput)))
          : store.edit(
              made,
              byFileTools.map(({ path }) => [path, undefined]),
            ),
      discarded: discardedBy(changes, anywhere ? committed : undefined),
      job: { start, end, steps: [...(goesOn ? steps.slice(0, -1) : steps), step], isOver: false },
      now: end,
      isJobLost: undefined,
    });
  }

  function accept(path: string): void {
    const entry = files.peek(path);
    const { now, start, own, accepted, job } = files.state;
    const put = (snapshot: Snapshot): Snapshot => store.edit(snapshot, [[path, entry]]);
    const isModels = !isSame(store.entryAt(start, path), store.entryAt(own, path));
    const moved = { start: isModels ? start : put(start), end: put(now) };
    const inJob = job && !job.isOver ? { ...job, ...moved } : job;
    update({ now: moved.end, start: moved.start, own: put(own), accepted: put(accepted), job: inJob });
  }

  const files: JobFiles = {
    root,
    store,
    state: await restore(),
    get isPartial(): boolean {
      return taken?.isPartial ?? false;
    },
    isProtected,
    accept,
    peek: (path) => store.entryAt(camera.retake(files.state.now, [path]), path),
    changes: () => store.changes(files.state.start, files.state.own),

    async look(blame, only): Promise<Change[]> {
      const { now } = files.state;
      const [lookedAt, committed] = [Date.now(), taken?.committed];
      const end = only ? camera.retake(now, only) : await take(now, blame.paths);
      if (end === now) return [];
      const changes = store.changes(now, end);
      store.secure(changes.flatMap(({ before, after }) => [before, after]));
      const isNone = onlyCameIntoView(now, blame.paths);
      const blamed = new Set(
        changes.filter((each) => (blame.anywhere || blame.paths.includes(each.path)) && !isNone(each)),
      );
      await adopt(changes.filter((change) => !blamed.has(change)));
      if (blamed.size > 0) blameOn([...blamed], end, blame, committed ?? taken?.committed);
      if (!only) update({ lookedAt });
      return [...blamed];
    },

    async expect(paths, isBlamed): Promise<void> {
      const { now } = files.state;
      const changes = store.changes(now, camera.retake(now, paths));
      if (changes.length === 0) return;
      const isNone = onlyCameIntoView(now, []);
      await adopt(changes.filter((change) => !isBlamed(change.path) || isNone(change)));
    },

    assign(task): void {
      const { job } = files.state;
      if (!job || job.isOver || (task !== 0 && job.steps.every((step) => step.task !== undefined))) return;
      update({ job: { ...job, steps: job.steps.map((step) => ({ ...step, task: task && (step.task ?? task) })) } });
    },

    endJob(inQuestion): void {
      const { now, accepted, job } = files.state;
      const isSettled = ({ path }: Change): boolean => !isProtected(path) && !inQuestion?.includes(path);
      if (inQuestion)
        update({ accepted: store.edit(accepted, afterOf(store.changes(accepted, now).filter(isSettled))) });
      update({ start: now, own: now, discarded: [], isStartLost: undefined, job: job && { ...job, isOver: true } });
    },

    dropSecrets(): void {
      const { start, now } = files.state;
      if (name && !store.changes(start, now).some(({ path }) => isSecretFile(path))) store.forgetSecrets();
    },

    save(): FilesState {
      const { state } = files;
      if (name) return state;
      if (packed?.of === state) return packed.state;
      const { now, start, own, accepted, made } = state;
      const changed = new Set(store.changes(start, now).map(({ path }) => path));
      const wants = (path: string): boolean =>
        isProtected(path) || (!isSecretFile(path) && (changed.has(path) || favours(path)));
      const objects = store.pack([accepted, start, now, own, made], wants);
      packed = { of: state, state: { ...state, job: undefined, objects } };
      return packed.state;
    },
  };

  // Files that are protected only from now on are compared with what they hold now.
  const wasProtected = globMatcher(files.state.protect);
  if (files.state.protect.join("\0") !== protect.join("\0")) {
    const { now, accepted } = files.state;
    const present = await take(now);
    const isNew = ({ path }: Change): boolean => isProtected(path) && !wasProtected(path);
    const ignored = ignoreRules(join(root, "/"));
    await adopt(
      store.changes(now, present).filter((each) => isNew(each) && !each.before && ignored(join(root, each.path))),
    );
    update({ protect, accepted: store.edit(accepted, afterOf(store.changes(accepted, present).filter(isNew))) });
  }
  return files;
}

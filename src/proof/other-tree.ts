// Running commands on a snapshot's files, in a copy that has the workspace's dependencies and none of its code.
import { mkdirSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { askGit, fieldsOf } from "../snapshot/git.ts";
import { temporaryStore } from "../snapshot/places.ts";
import { writeEntry } from "../snapshot/restore.ts";
import { type Change, LINK, type Snapshot, type Store } from "../snapshot/store.ts";
import { isSecretFile } from "../snapshot/take.ts";
import { causeOf } from "../system/file-faults.ts";
import { statsOf } from "../system/file-state.ts";
import { acquireLock } from "../system/lock.ts";
import { isAlive, processMark } from "../system/processes.ts";
import { keyOf } from "../system/project.ts";
import { isInside, realPathOrSame } from "../system/real-path.ts";
import type { Shell, ShellOptions } from "../system/shell.ts";
import { type Phrase, UserError } from "../text/phrase.ts";
import { builtFrom, wasReadAsCopied } from "./other-tree/built.ts";
import { openMirror, remove } from "./other-tree/mirror.ts";
import { moveOf, namesOf } from "./other-tree/move.ts";
import { builtFromOtherCode, cannotCopy, contentNotKept, leadsBack } from "./other-tree/phrases.ts";
import { copyRepository } from "./other-tree/repository.ts";
import { canMount, hasBuildServer, mountedShell, type OpenShell, overlay, plainShell } from "./other-tree/shell.ts";
import { type Item, pacer, type Survey, survey, topOf } from "./other-tree/survey.ts";

export interface LaidOut {
  shell: Shell;
  /** Where the workspace's files are on disk. */
  cwd: string;
  /** The path under which commands see them. */
  seenAs: string;
  /**
   * Ask after running. Says so if a command read build output of the workspace's code without building it again. That
   * the results are the same as the workspace's then shows nothing. A result that differs still counts.
   */
  doubt(): Phrase | undefined;
}

export interface OtherTree {
  /** Lays out `snapshot` in place of the one before, or says why it cannot. One call at a time. Rejects on abort. */
  use(snapshot: Snapshot, signal: AbortSignal): Promise<LaidOut | { fault: Phrase }>;
  /** Removes what may be secret from the copy, and leaves it to the next process. */
  close(): Promise<void>;
}

export interface OtherTreeOptions {
  store: Store;
  workspace: string;
  /** What the workspace holds now. It must go on doing so until `close`. */
  present: Snapshot;
  /** Those of the workspace's own shell. */
  shellOptions: Pick<ShellOptions, "env" | "secrets">;
  /** Confines commands as `--sandbox` does. */
  sandbox?: { network: boolean };
}

/** The lasting copy's folder, or while another has that, a spare one. Waiting could take as long as a suite. */
async function claimFolder(
  all: string,
  workspace: string,
): Promise<{ folder: string; lasts: boolean; release(): void }> {
  mkdirSync(all, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(all))
    if (name.startsWith("spare-") && !isAlive(name.slice("spare-".length))) remove(join(all, name));
  const lasting = join(realpathSync(all), keyOf(workspace).slice(0, 8));
  const lock = await acquireLock(join(lasting, "lock"));
  if ("release" in lock) return { folder: lasting, lasts: true, release: lock.release };
  const folder = join(dirname(lasting), `spare-${processMark()}-${Math.random().toString(36).slice(2, 8)}`);
  return { folder, lasts: false, release: () => remove(folder) };
}

function within(folders: readonly string[]): (path: string) => boolean {
  const prefixes = folders.map((folder) => `${folder}/`);
  return (path) => prefixes.some((prefix) => path.startsWith(prefix));
}

/** The user's items without the `absent` files, the folders that only those filled, and whatever `changes` replace. */
function itemsWithout(items: Survey["items"], absent: readonly string[], changes: readonly Change[]): Survey["items"] {
  const wanted = new Map(items);
  const emptied = new Set<string>();
  for (const path of [...absent, ...changes.map((change) => change.path)]) {
    if (wanted.get(path)?.kind === "folder")
      for (const inner of items.keys()) if (isInside(path, inner)) wanted.delete(inner);
    wanted.delete(path);
    for (let up = dirname(path); up !== "."; up = dirname(up)) emptied.add(up);
  }
  for (const path of emptied.size > 0 ? wanted.keys() : [])
    if (!emptied.has(path) || wanted.get(path)?.kind !== "folder")
      for (let up = dirname(path); emptied.delete(up); ) up = dirname(up);
  for (const folder of emptied) wanted.delete(folder);
  return wanted;
}

/** Throws where a Python path file names the user's folder in a way that could not be moved, such as through a link. */
function refuseWayBack({ top, items }: Survey, copy: string): void {
  for (const [path, { area }] of items) {
    if (area !== "installed" || !/site-packages\/[^/]+\.pth$/.test(path) || !statsOf(join(copy, path))?.isFile())
      continue;
    const lines = readFileSync(join(copy, path), "utf8").split(/\r?\n/);
    const back = lines.find((line) => isAbsolute(line) && isInside(top, realPathOrSame(line)));
    if (back) throw new UserError(leadsBack(path, back));
  }
}

async function openCopy({ store, present, shellOptions, sandbox, ...given }: OtherTreeOptions): Promise<OtherTree> {
  const env = shellOptions.env ?? process.env;
  const home = realPathOrSame(env.HOME ?? homedir());
  const workspace = realpathSync(given.workspace);
  const top = topOf(workspace, home);
  const below = relative(top, workspace);
  const storeFolder = realPathOrSame(store.folder);
  const keeper = isInside(top, storeFolder) ? temporaryStore(workspace) : store;
  const leftOut = [storeFolder, realPathOrSame(keeper.folder)];
  const mustBePlain = env.PLANPROOF_PLAIN_COPY === "1" || [top, workspace].some(hasBuildServer);
  const isMounted = sandbox !== undefined || (!mustBePlain && (await canMount(env, [])));
  const claim = await claimFolder(join(keeper.folder, "trees"), workspace);
  // Tools take a package's name from its folder's.
  const copy = join(claim.folder, "files", basename(top));
  const cwd = join(copy, below);
  const move = moveOf(top, copy, namesOf(top, [given.workspace, env.PWD, env.VIRTUAL_ENV], home));
  const mirror = openMirror({
    top,
    copy,
    stampsFile: join(claim.folder, "stamps.json"),
    move: isMounted ? undefined : move,
  });
  const site = { top, workspace, copy, own: claim.folder, shellOptions };
  let surveyed: Survey | undefined;
  let tracked = new Set<string>();
  let open: OpenShell | undefined;

  const isSource = (path: string): boolean =>
    tracked.has(path) ||
    ((!below || isInside(below, path)) &&
      store.entryAt(present, path.slice(below ? below.length + 1 : 0)) !== undefined);

  /** These files look new, so that whatever was built from the workspace's is out of date. */
  function write({ path, after }: Change): void {
    if (!after) return;
    const bytes = store.read(after);
    if (!bytes) throw new UserError(contentNotKept(relative(below, path)));
    for (let up = dirname(path); up !== "."; up = dirname(up))
      if (statsOf(join(copy, up))?.isDirectory() === false) remove(join(copy, up));
    const moved = (): Buffer =>
      after.mode === LINK
        ? Buffer.from(move.link(dirname(join(top, path)), bytes.toString()))
        : move.content(path, bytes);
    writeEntry(copy, path, after, isMounted ? bytes : moved());
  }

  /** The installed packages that need no copy, as none of the `touched` paths lies among them. */
  async function toOverlay({ largeInstalls, repositories }: Survey, touched: readonly string[]): Promise<string[]> {
    const apart = [...touched, ...repositories];
    const folders = isMounted && !sandbox ? largeInstalls.filter((folder) => !apart.some(within([folder]))) : [];
    const mounts = folders.flatMap((folder) => overlay(join(top, folder)));
    return folders.length > 0 && (await canMount(env, mounts)) ? folders : [];
  }

  async function layOut(snapshot: Snapshot, signal: AbortSignal): Promise<LaidOut> {
    await open?.close();
    open = undefined;
    if (!surveyed) {
      const listed = askGit(top, ["ls-files", "-z", "--recurse-submodules"]);
      surveyed = await survey(top, home, leftOut, signal);
      tracked = new Set(fieldsOf(await listed));
    }
    const { items, repositories, bulky } = surveyed;
    const changes = store.changes(present, snapshot).map((change) => ({ ...change, path: join(below, change.path) }));
    store.secure(changes.map(({ after }) => after));
    const { absent, suspects } = builtFrom(changes, surveyed, isSource);
    const wanted = itemsWithout(items, absent, changes);
    const overlaid = await toOverlay(surveyed, [...suspects, ...changes.map(({ path }) => path)]);
    const isOverlaid = within(overlaid);
    for (const [path, { area }] of wanted) if (area === "installed" && isOverlaid(path)) wanted.delete(path);
    const anew = new Set(suspects);
    const there = await mirror.sweep((path) => (anew.has(path) ? undefined : wanted.get(path)), signal);
    const pace = pacer(signal);
    for (const [path, item] of wanted) {
      if (there.has(path)) continue;
      mirror.add(path, item);
      await pace();
    }
    for (const change of changes) write(change);
    mkdirSync(cwd, { recursive: true });
    const borrowed = repositories.flatMap(
      (path) => copyRepository(join(top, path), join(copy, path), !isMounted) ?? [],
    );
    if (isMounted) {
      const unchanged = bulky.filter((path) => !changes.some((change) => change.path === path));
      // A mount needs a file to lie on, and the sandbox lets bubblewrap make none above the workspace.
      for (const path of unchanged) writeEntry(copy, path, { mode: 0o600, id: "" }, Buffer.alloc(0));
      const lent = [
        ...borrowed.flatMap(({ objects, at }) => ["--ro-bind-try", objects, at]),
        ...unchanged.flatMap((path) => ["--ro-bind-try", join(top, path), join(top, path)]),
        ...overlaid.flatMap((path) => overlay(join(top, path))),
      ];
      open = await mountedShell(site, lent, sandbox);
    } else {
      refuseWayBack(surveyed, copy);
      open = plainShell(site, move);
    }
    function doubt(): Phrase | undefined {
      const read = suspects.find((path) => wasReadAsCopied(join(copy, path), items.get(path)?.modifiedMs ?? 0));
      return read === undefined ? undefined : builtFromOtherCode(relative(below, read));
    }
    return { shell: open.shell, cwd, seenAs: isMounted ? workspace : cwd, doubt };
  }

  /** Any ignored file may hold a secret, so only sources, packages and tagged caches stay. */
  function lasting(path: string): Item | undefined {
    const item = surveyed?.items.get(path);
    if (!item || isSecretFile(path)) return undefined;
    return item.kind === "folder" || item.area !== "own" || isSource(path) ? item : undefined;
  }

  return {
    use: layOut,
    async close(): Promise<void> {
      try {
        await open?.close();
        if (!claim.lasts || !surveyed) return;
        await mirror.sweep(lasting);
        mirror.save();
      } catch {
        remove(copy);
      } finally {
        claim.release();
      }
    },
  };
}

/** Nothing is read or copied before the first `use`. */
export async function openOtherTree(options: OtherTreeOptions): Promise<OtherTree> {
  let opened: OtherTree | undefined;
  return {
    async use(snapshot, signal): Promise<LaidOut | { fault: Phrase }> {
      try {
        signal.throwIfAborted();
        opened ??= await openCopy(options);
        return await opened.use(snapshot, signal);
      } catch (error) {
        signal.throwIfAborted();
        return { fault: error instanceof UserError ? error.phrase : cannotCopy(causeOf(error)) };
      }
    },
    async close(): Promise<void> {
      const closing = opened;
      opened = undefined;
      await closing?.close();
    },
  };
}

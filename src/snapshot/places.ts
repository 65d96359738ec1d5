// Where stores lie, and when they go.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf } from "../system/file-faults.ts";
import { statsOf } from "../system/file-state.ts";
import { isAlive, processMark } from "../system/processes.ts";
import { keyOf } from "../system/project.ts";
import { UserError } from "../text/phrase.ts";
import { cannotKeep } from "./phrases.ts";
import { openStore, type Store } from "./store.ts";

const DAY_MS = 86_400_000;
/** New conversations in a workspace share a store for this long. After that they begin another, so it can go whole. */
const SHARED_DAYS = 14;
const UNUSED_DAYS = 30;
const TEMPORARY = "planproof-snapshots-";

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true });

export const storeFolder = (home: string, name: string): string => join(home, "snapshots", name);

/** The name of the store that a conversation which begins now is to use. Stores that have long been unused go. */
export function currentStore(home: string, root: string): string {
  const all = storeFolder(home, "");
  const key = keyOf(root);
  const ageOf = (name: string): number => Date.now() - (statsOf(join(all, name))?.mtimeMs ?? Date.now());
  const names = statsOf(all)?.isDirectory() ? readdirSync(all) : [];
  for (const name of names) if (ageOf(name) > UNUSED_DAYS * DAY_MS) remove(join(all, name));
  const today = Math.floor(Date.now() / DAY_MS);
  const isRecent = (name: string): boolean => name.startsWith(key) && today - Number(name.split("-")[1]) < SHARED_DAYS;
  return names.find(isRecent) ?? `${key}-${today}`;
}

function made(folder: string, make: () => string): string {
  try {
    return make();
  } catch (error) {
    throw new UserError(cannotKeep(folder, causeOf(error)), { cause: error });
  }
}

/** Opens a store under `home`, and marks it as used. */
export function lastingStore(home: string, name: string, owner: string): Store {
  const folder = storeFolder(home, name);
  made(folder, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    utimesSync(folder, new Date(), new Date());
    return folder;
  });
  return openStore(folder, owner);
}

const temporaries = new Map<string, WeakRef<Store>>();
const whenUnused = new FinalizationRegistry(remove);
let ownFolder: string | undefined;

function makeOwnFolder(): string {
  for (const name of readdirSync(tmpdir())) {
    const isOurs = name.startsWith(TEMPORARY) && statsOf(join(tmpdir(), name))?.uid === process.geteuid?.();
    if (isOurs && !isAlive(name.slice(TEMPORARY.length))) remove(join(tmpdir(), name));
  }
  const folder = mkdtempSync(join(tmpdir(), `${TEMPORARY}${processMark()}-`));
  process.once("exit", () => remove(folder));
  return folder;
}

/** A store that goes when nothing uses it any more, at the latest with the process, or after a kill with the next. */
export function temporaryStore(root: string): Store {
  const known = temporaries.get(root)?.deref();
  if (known) return known;
  const folder = made(tmpdir(), () => {
    if (!ownFolder || !statsOf(ownFolder)) ownFolder = makeOwnFolder();
    return mkdtempSync(`${ownFolder}/`);
  });
  const store = openStore(folder, "all");
  temporaries.set(root, new WeakRef(store));
  whenUnused.register(store, folder);
  return store;
}

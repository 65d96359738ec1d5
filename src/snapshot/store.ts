// Snapshots as git keeps them: loose blobs and trees in a bare repository, which git itself can read.
import { hash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { causeOf } from "../system/file-faults.ts";
import { statsOf } from "../system/file-state.ts";
import { UserError } from "../text/phrase.ts";
import { readBorrowed } from "./git.ts";
import { cannotKeep, storeDamaged } from "./phrases.ts";

/** The workspace's files at one moment, as the id of a git tree. */
export type Snapshot = string;

/** A file or a link. Unlike git's, the mode has all of the permission bits. */
export interface FileEntry {
  mode: number;
  id: string;
}

export interface Change {
  path: string;
  before?: FileEntry;
  after?: FileEntry;
}

/** Paths with what they are to hold. Undefined stands for no file. */
export type Edits = Iterable<readonly [string, FileEntry | undefined]>;

export const EMPTY: Snapshot = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const FILE = 0o100000;
export const LINK = 0o120000;
const FOLDER = 0o40000;
/** Git's mode for an entry whose object lies elsewhere. */
const NOT_KEPT = 0o160000;
const ID_BYTES = 20;

export const isKept = ({ mode }: FileEntry): boolean => mode !== NOT_KEPT;
export const isSame = (a?: FileEntry, b?: FileEntry): boolean => a?.id === b?.id && a?.mode === b?.mode;

const sha1 = (data: Uint8Array | string): string => hash("sha1", data);

/** The entry of a file whose content is not kept. It is the same for as long as `mark` is. */
export const notKept = (mark: number | string | Uint8Array): FileEntry => ({
  mode: NOT_KEPT,
  id: sha1(typeof mark === "number" ? `${mark}` : mark),
});

/** Methods throw a `UserError` where the store cannot be written, and a `DamagedStore` where it has lost a tree. */
export interface Store {
  readonly folder: string;
  /** Gives the blob's id. A secret goes to a place of its own, which `forgetSecrets` empties. */
  put(bytes: Uint8Array, isSecret?: boolean): string;
  has(id: string): boolean;
  /** Undefined where the content was not kept, or is lost. */
  read(entry: FileEntry): Buffer | undefined;
  /** Copies what is only borrowed from the user's repository, whose `git gc` may remove it. */
  secure(entries: readonly (FileEntry | undefined)[]): void;
  entryAt(snapshot: Snapshot, path: string): FileEntry | undefined;
  /** Sorted by path. The cost goes by the folders that differ. */
  changes(from: Snapshot, to: Snapshot): Change[];
  edit(snapshot: Snapshot, edits: Edits): Snapshot;
  /** The trees that this store holds of the snapshots, and the blobs that are wanted, as text for `unpack`. */
  pack(snapshots: readonly Snapshot[], wants: (path: string) => boolean): Record<string, string>;
  unpack(objects: Record<string, string>): void;
  /** The path of a file that holds `bytes`, for a command to copy from. It goes with the secrets. */
  fileWith(bytes: Uint8Array): string;
  forgetSecrets(): void;
}

export class DamagedStore extends UserError {}

type Tree = Map<string, FileEntry>;

const objectOf = (type: string, body: Uint8Array): Buffer =>
  Buffer.concat([Buffer.from(`${type} ${body.length}\0`), body]);

function parseTree(body: Buffer): Tree {
  const tree: Tree = new Map();
  for (let at = 0; at < body.length; ) {
    const [space, end] = [body.indexOf(32, at), body.indexOf(0, at)];
    const mode = Number.parseInt(body.toString("latin1", at, space), 8);
    at = end + 1 + ID_BYTES;
    tree.set(body.toString("utf8", space + 1, end), { mode, id: body.toString("hex", end + 1, at) });
  }
  return tree;
}

/** One character for each byte of the name, since git sorts by bytes. */
const bytesOf = (name: string): string => (/[^ -~]/.test(name) ? Buffer.from(name).toString("latin1") : name);

function treeBody(tree: Tree): Buffer {
  const rows = [...tree].map(([name, { mode, id }]) => {
    const bytes = bytesOf(name);
    return { key: mode === FOLDER ? `${bytes}/` : bytes, head: `${mode.toString(8)} ${bytes}\0`, id };
  });
  const body = Buffer.alloc(rows.reduce((size, { head }) => size + head.length + ID_BYTES, 0));
  let at = 0;
  for (const { head, id } of rows.sort((a, b) => (a.key < b.key ? -1 : 1))) {
    at += body.write(head, at, "latin1");
    at += body.write(id, at, "hex");
  }
  return body;
}

const asFile = (entry?: FileEntry): FileEntry | undefined => (entry?.mode === FOLDER ? undefined : entry);

interface FolderEdits {
  files: [name: string, FileEntry | undefined][];
  folders: [name: string, FolderEdits][];
}

function byFolder(edits: Edits): FolderEdits {
  const top: FolderEdits = { files: [], folders: [] };
  const all = new Map<string, FolderEdits>();
  /** Gives the edits of the folder that holds `path`, and its name there. */
  function placeOf(path: string): [FolderEdits, string] {
    const slash = path.lastIndexOf("/");
    if (slash < 0) return [top, path];
    const folder = path.slice(0, slash);
    let found = all.get(folder);
    if (!found) {
      found = { files: [], folders: [] };
      all.set(folder, found);
      const [parent, name] = placeOf(folder);
      parent.folders.push([name, found]);
    }
    return [found, path.slice(slash + 1)];
  }
  for (const [path, entry] of edits) {
    const [{ files }, name] = placeOf(path);
    files.push([name, entry]);
  }
  return top;
}

/** `owner` names whose secrets these are, since conversations share a store. */
export function openStore(folder: string, owner: string): Store {
  const secrets = join(folder, "secrets", owner);
  const pathOf = (id: string): string => `${folder}/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  const has = (id: string): boolean => Boolean(statsOf(pathOf(id))?.size);
  const trees = new Map<string, Tree>([[EMPTY, new Map()]]);
  const borrowedTrees = new Map<string, Buffer>();

  function save(path: string, content: () => Uint8Array): void {
    if (statsOf(path)?.size) return;
    const part = `${path}.${process.pid}`;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(part, content(), { mode: 0o600 });
      renameSync(part, path);
    } catch (error) {
      if (statsOf(part)) rmSync(part);
      throw new UserError(cannotKeep(folder, causeOf(error)), { cause: error });
    }
  }

  function write(type: string, body: Uint8Array, isSecret = false): string {
    const object = objectOf(type, body);
    const id = sha1(object);
    // Most objects are small, and a buffer of zlib's usual size for each would cost more than compressing it.
    const chunkSize = Math.min(object.length + 64, 1 << 16);
    save(isSecret ? join(secrets, id) : pathOf(id), () => deflateSync(object, { level: 1, chunkSize }));
    return id;
  }

  /** An object that is damaged is removed, so that it can be written again. */
  function readOwn(id: string): Buffer | undefined {
    const path = [pathOf(id), join(secrets, id)].find(statsOf);
    if (!path) return undefined;
    const compressed = readFileSync(path);
    try {
      const object = inflateSync(compressed);
      if (sha1(object) === id) return object.subarray(object.indexOf(0) + 1);
    } catch {}
    rmSync(path, { force: true });
    return undefined;
  }

  /** Each visit to the user's repository starts a process, so the trees beside this one come along. */
  function treeOf(id: string, parent?: Tree): Tree {
    const known = trees.get(id);
    if (known) return known;
    let body = readOwn(id);
    if (!body) {
      const beside = [...(parent?.values() ?? [])].flatMap((entry) => (entry.mode === FOLDER ? entry.id : []));
      if (!borrowedTrees.has(id))
        for (const found of readBorrowed(folder, [id, ...beside])) borrowedTrees.set(...found);
      body = borrowedTrees.get(id);
      if (!body) throw new DamagedStore(storeDamaged(folder));
      write("tree", body);
    }
    const tree = parseTree(body);
    trees.set(id, tree);
    return tree;
  }

  function folderIn(parent: Tree, name: string): Tree {
    const entry = parent.get(name);
    return treeOf(entry?.mode === FOLDER ? entry.id : EMPTY, parent);
  }

  function compare(from: Tree, to: Tree, prefix: string, found: Change[]): Change[] {
    for (const name of from === to ? [] : new Set([...from.keys(), ...to.keys()])) {
      const old = from.get(name);
      const now = to.get(name);
      if (isSame(old, now)) continue;
      if (asFile(old) || asFile(now)) found.push({ path: prefix + name, before: asFile(old), after: asFile(now) });
      if (old?.mode === FOLDER || now?.mode === FOLDER)
        compare(folderIn(from, name), folderIn(to, name), `${prefix}${name}/`, found);
    }
    return found;
  }

  function edited(old: Tree, { files, folders }: FolderEdits): Snapshot {
    const tree = new Map(old);
    for (const [name, entry] of files) {
      if (entry) tree.set(name, entry);
      else if (asFile(tree.get(name))) tree.delete(name);
    }
    for (const [name, inner] of folders) {
      const id = edited(folderIn(tree, name), inner);
      if (id !== EMPTY) tree.set(name, { mode: FOLDER, id });
      else if (!asFile(tree.get(name))) tree.delete(name);
    }
    if (tree.size === 0) return EMPTY;
    const id = write("tree", treeBody(tree));
    trees.set(id, tree);
    return id;
  }

  function secure(entries: readonly (FileEntry | undefined)[]): void {
    const ids = entries.flatMap((entry) => (entry && isKept(entry) && !has(entry.id) ? entry.id : []));
    for (const [, body] of readBorrowed(folder, ids)) write("blob", body);
  }

  return {
    folder,
    has,
    secure,
    put: (bytes, isSecret) => write("blob", bytes, isSecret),
    read: (entry) => (isKept(entry) ? (readOwn(entry.id) ?? [...readBorrowed(folder, [entry.id])][0]?.[1]) : undefined),
    entryAt(snapshot, path): FileEntry | undefined {
      if (snapshot === EMPTY) return undefined;
      const names = path.split("/");
      const name = names.pop() ?? "";
      return asFile(names.reduce(folderIn, treeOf(snapshot)).get(name));
    },
    changes: (from, to) => compare(treeOf(from), treeOf(to), "", []).sort((a, b) => (a.path < b.path ? -1 : 1)),
    edit(snapshot, edits): Snapshot {
      const top = byFolder(edits);
      return top.files.length + top.folders.length === 0 ? snapshot : edited(treeOf(snapshot), top);
    },
    pack(snapshots, wants): Record<string, string> {
      const objects: Record<string, string> = {};
      function add({ mode, id }: FileEntry, path: string): void {
        const file = (mode === FOLDER || wants(path)) && !objects[id] && [pathOf(id), join(secrets, id)].find(statsOf);
        if (!file) return;
        objects[id] = readFileSync(file, "base64");
        if (mode === FOLDER) for (const [name, entry] of treeOf(id)) add(entry, path ? `${path}/${name}` : name);
      }
      for (const id of snapshots) add({ mode: FOLDER, id }, "");
      return objects;
    },
    unpack(objects): void {
      for (const [id, text] of Object.entries(objects)) save(pathOf(id), () => Buffer.from(text, "base64"));
    },
    fileWith(bytes): string {
      const path = join(secrets, `copy-${sha1(bytes)}`);
      save(path, () => bytes);
      return path;
    },
    forgetSecrets: () => rmSync(secrets, { recursive: true, force: true }),
  };
}

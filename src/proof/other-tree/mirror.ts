// A lasting copy of a folder, brought up to date by looking at each file's stamp on both sides.
import {
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { writePrivately } from "../../system/atomic-write.ts";
import { isMissing } from "../../system/file-faults.ts";
import { stampOf, statsOf } from "../../system/file-state.ts";
import { isRecord, parseJson } from "../../text/json.ts";
import { codeOf } from "../../text/phrase.ts";
import type { Move } from "./move.ts";
import { type Item, pacer } from "./survey.ts";

const VERSION = 1;
const BYTECODE = "__pycache__";
const LONG_AGO_SECONDS = Date.UTC(2000, 0) / 1000;

/** The item that belongs at a path, if any. */
type Wanted = (path: string) => Item | undefined;

export interface Mirror {
  /** Removes all that is not wanted, and all that differs from the user's file. Gives the paths that remain. */
  sweep(wanted: Wanted, signal?: AbortSignal): Promise<Set<string>>;
  /** Copies an item that is not there, with its time of change, so that build tools find their output as fresh as it was. */
  add(path: string, item: Item): void;
  /** Writes down the stamps for the next process. */
  save(): void;
}

/** Also removes what a test has made read-only. Never follows a link. */
export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (!statsOf(path)?.isDirectory()) throw error;
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) remove(join(path, name));
    rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Compiling again can take Python as long as the tests. It trusts bytecode for any source of the same size and second,
 * so only that stays whose source has not been touched since it was copied.
 */
function pruneBytecode(folder: string, isUntouched: (source: string) => boolean): void {
  const names = readdirSync(folder);
  const stale = names.filter((name) => !name.endsWith(".pyc") || !isUntouched(name.replace(/\.\w+-\d.*/, ".py")));
  if (stale.length === names.length) remove(folder);
  else for (const name of stale) remove(join(folder, name));
}

interface Places {
  top: string;
  /** The only entry of its folder. */
  copy: string;
  stampsFile: string;
  /** For a copy that commands see under its own path. */
  move?: Move;
}

export function openMirror({ top, copy, stampsFile, move }: Places): Mirror {
  const madeFor = JSON.stringify([VERSION, top, copy, Boolean(move)]);
  const stored = statsOf(stampsFile) && parseJson(readFileSync(stampsFile, "utf8"));
  const [paths, sums] = isRecord(stored) && stored.madeFor === madeFor ? [stored.paths, stored.sums] : [];
  /** For each file, the sum of the original's stamp and the copy's. Anything that touches either one changes it. */
  const stamps = new Map<unknown, unknown>(
    Array.isArray(paths) && Array.isArray(sums) ? paths.map((path, at) => [path, sums[at]]) : [],
  );
  let isSaved = true;

  function copyFile(path: string, item: Item): void {
    const [from, to] = [`${top}/${path}`, `${copy}/${path}`];
    const stats = lstatSync(from);
    const moved = move?.concerns(path, item, stats.size) && move.content(path, readFileSync(from));
    if (moved) writeFileSync(to, moved, { mode: stats.mode, flag: "wx" });
    else copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
    // A cached binary may hold the workspace's path, as Cargo's do. Made to look old, it is built again.
    utimesSync(to, 0, move && item.area === "cache" ? LONG_AGO_SECONDS : stats.mtimeMs / 1000);
  }

  function copyLink(path: string): void {
    const target = readlinkSync(`${top}/${path}`);
    symlinkSync(move ? move.link(resolve(top, dirname(path)), target) : target, `${copy}/${path}`);
  }

  return {
    async sweep(wanted, signal): Promise<Set<string>> {
      const remaining = new Set<string>();
      const pace = pacer(signal);
      async function visit(prefix: string): Promise<void> {
        let hasBytecode = false;
        for (const name of readdirSync(`${copy}/${prefix}`)) {
          const path = prefix + name;
          const item = wanted(path);
          const stats = item && statsOf(`${copy}/${path}`);
          if (stats?.isDirectory() && item?.kind === "folder" && (stats.mode & 0o700) === 0o700) {
            remaining.add(path);
            await pace();
            await visit(`${path}/`);
          } else if (stats && item?.stamp && stamps.get(path) === item.stamp + stampOf(stats)) remaining.add(path);
          else if (name === BYTECODE && !item && statsOf(`${copy}/${path}`)?.isDirectory()) hasBytecode = true;
          else remove(`${copy}/${path}`);
        }
        if (hasBytecode) pruneBytecode(`${copy}/${prefix}${BYTECODE}`, (source) => remaining.has(prefix + source));
      }
      if (!statsOf(copy)?.isDirectory()) remove(copy);
      mkdirSync(copy, { recursive: true });
      // A run may have written beside the copy too.
      for (const name of readdirSync(dirname(copy))) if (name !== basename(copy)) remove(join(dirname(copy), name));
      await visit("");
      for (const path of stamps.keys()) if (!remaining.has(String(path))) stamps.delete(path);
      return remaining;
    },
    add(path, item): void {
      try {
        if (item.kind === "folder") mkdirSync(`${copy}/${path}`);
        else if (item.kind === "link") copyLink(path);
        else copyFile(path, item);
      } catch (error) {
        // What has gone since the survey, or is closed to the user, is of no use to the workspace's own tests either.
        if (isMissing(error) || codeOf(error) === "EACCES") return;
        throw error;
      }
      if (!item.stamp) return;
      stamps.set(path, item.stamp + stampOf(lstatSync(`${copy}/${path}`)));
      isSaved = false;
    },
    save(): void {
      if (isSaved) return;
      writePrivately(stampsFile, JSON.stringify({ madeFor, paths: [...stamps.keys()], sums: [...stamps.values()] }));
      isSaved = true;
    },
  };
}

// Ignored files that were made from the workspace's code carry that code into the copy.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Change } from "../../snapshot/store.ts";
import { statsOf } from "../../system/file-state.ts";
import type { Survey } from "./survey.ts";

/** What a compiler or bundler writes for a program to run. Hidden folders hold caches, which their tools check. */
const RUNNABLE = /^(?!\.|.*\/\.)(?:.*\.(?:[cm]?js|py|class|jar|wasm|node|so|dylib)|(?:.*\/)?[^./]+)$/;

const stemOf = (path: string): string => basename(path).replace(/(?:\.d)?\.\w+(?:\.map)?$/, "");

export interface Built {
  /** The output of sources that the snapshot lacks, which no build would remove. */
  orphans: string[];
  /** What may hold the workspace's code, unless a command builds it again. */
  suspects: string[];
}

function isSameFile(a: string, b: string): boolean {
  const size = statsOf(a)?.size;
  return Boolean(size) && size === statsOf(b)?.size && readFileSync(a).equals(readFileSync(b));
}

/** `changes` lead from the workspace to the snapshot, with paths as in the survey. */
export function builtFrom(
  changes: readonly Change[],
  { top, items }: Survey,
  isSource: (path: string) => boolean,
): Built {
  const changed = new Map(changes.map((change) => [change.path, change]));
  const onDisk = changes.map(({ path }) => path).filter((path) => items.get(path)?.kind === "file");
  const firstChangeMs = onDisk.reduce((first, path) => Math.min(first, items.get(path)?.modifiedMs ?? first), Infinity);
  const byName = new Map(onDisk.map((path) => [basename(path), path]));
  const lacking = new Set(changes.flatMap(({ path, after }) => (after ? [] : stemOf(path))));
  const outputs: string[] = [];
  const installed: string[] = [];
  for (const [path, { kind, area, modifiedMs }] of items) {
    if (kind !== "file" || area === "cache" || (changed.has(path) && !changed.get(path)?.after)) continue;
    if (area === "installed") {
      const source = modifiedMs >= firstChangeMs && byName.get(basename(path));
      if (source && isSameFile(join(top, source), join(top, path))) installed.push(path);
    } else if (modifiedMs >= firstChangeMs && RUNNABLE.test(path) && !isSource(path)) outputs.push(path);
    else if (lacking.size > 0 && lacking.has(stemOf(path)) && isSource(path)) lacking.delete(stemOf(path));
  }
  return {
    orphans: outputs.filter((path) => lacking.has(stemOf(path))),
    suspects: [...outputs.filter((path) => !lacking.has(stemOf(path))), ...installed],
  };
}

/** Files are copied with an access time of zero, so the first read shows, on any disk that records reads at all. */
export function wasReadAsCopied(path: string, modifiedMs: number): boolean {
  const stats = statsOf(path);
  return stats !== undefined && stats.atimeMs > 0 && Math.abs(stats.mtimeMs - modifiedMs) < 1;
}

// Ignored files that were made from the workspace's code carry that code into the copy.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { roleOf } from "../../checks/test-files.ts";
import type { Change } from "../../snapshot/store.ts";
import { statsOf } from "../../system/file-state.ts";
import type { Survey } from "./survey.ts";

/** What a compiler or bundler writes for a program to run. Hidden folders hold caches, which their tools check. */
const RUNNABLE = /^(?!\.|.*\/\.)(?:.*\.(?:[cm]?js|class|jar|wasm|node|so|dylib)|(?:.*\/)?[^./]+)$/;
const COMPILED = /\.(?:[cm]?[jt]sx?|java|kt)$/;

const stemOf = (path: string): string => basename(path).replace(/(?:\.d)?\.\w+(?:\.map)?$/, "");

export interface Built {
  /** What the copy must do without, such as the output of sources that the snapshot lacks, which no build removes. */
  absent: string[];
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
  const gone = new Set(changes.flatMap(({ path, after }) => (after ? [] : path)));
  const lacking = new Set([...gone].filter((path) => COMPILED.test(path)).map(stemOf));
  const byStem = new Map<string, string[]>();
  let firstChangeMs = Number.POSITIVE_INFINITY;
  for (const { path } of changes) {
    const item = items.get(path);
    if (item?.kind !== "file") continue;
    (byStem.get(stemOf(path)) ?? byStem.set(stemOf(path), []).get(stemOf(path)))?.push(path);
    if (roleOf(path) !== "test") firstChangeMs = Math.min(firstChangeMs, item.modifiedMs);
  }
  const outputs: string[] = [];
  const installed: string[] = [];
  for (const [path, { kind, area, modifiedMs }] of byStem.size > 0 ? items : []) {
    if (kind !== "file" || area === "cache" || gone.has(path)) continue;
    const stem = stemOf(path);
    const sources = byStem.get(stem)?.filter((source) => (items.get(source)?.modifiedMs ?? 0) <= modifiedMs) ?? [];
    if (area === "installed") {
      if (sources.some((source) => isSameFile(join(top, source), join(top, path)))) installed.push(path);
    } else if (lacking.has(stem) && isSource(path)) lacking.delete(stem);
    // A bundle has another name than its sources, so anything that was written since the change may hold it.
    else if ((sources.length > 0 || modifiedMs >= firstChangeMs) && RUNNABLE.test(path) && !isSource(path))
      outputs.push(path);
  }
  // Python would read these in place of the suspects.
  const compiled = installed.map((path) => join(dirname(path), "__pycache__")).filter((path) => items.has(path));
  return {
    absent: [...outputs.filter((path) => lacking.has(stemOf(path))), ...compiled],
    suspects: [...outputs.filter((path) => !lacking.has(stemOf(path))), ...installed],
  };
}

/** Files are copied with an access time of zero, so the first read shows, on any disk that records reads at all. */
export function wasReadAsCopied(path: string, modifiedMs: number): boolean {
  const stats = statsOf(path);
  return stats !== undefined && stats.atimeMs > 0 && Math.abs(stats.mtimeMs - modifiedMs) < 1;
}

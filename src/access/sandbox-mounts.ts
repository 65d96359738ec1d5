import { readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** A path that is bound onto itself. A mount point can be neither removed nor renamed. */
export interface Mount {
  path: string;
  writable: boolean;
}

/** Up to this many files get a mount each. Bubblewrap's start-up time grows with the square of the number. */
export const FEW_FILES = 100;

function resolveInside(root: string, path: string): string[] {
  try {
    const real = realpathSync.native(resolve(root, path));
    return real.startsWith(join(root, "/")) ? [real] : [];
  } catch {
    return [];
  }
}

function foldersAbove(root: string, paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let up = dirname(path); up !== root && !folders.has(up); up = dirname(up)) folders.add(up);
  return folders;
}

/** Python leaves these beside the tests that it runs, and does without them where it cannot write. */
const isCache = (name: string): boolean => name === "__pycache__" || name === ".pytest_cache";

/** Puts a folder in the place of its entries wherever all of them are protected. */
function collapse(root: string, files: Set<string>): Set<string> {
  const locked = new Set(files);
  for (const folder of [...foldersAbove(root, files)].sort().reverse()) {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.every((entry) => locked.has(join(folder, entry.name)) || entry.isSymbolicLink() || isCache(entry.name)))
      locked.add(folder);
  }
  return locked;
}

/** A path as an fstab and the kernel's list of mounts spell it. */
export const fstabPath = (path: string): string =>
  path.replace(/[ \t\n\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`);

export const fstabOf = (mounts: readonly Mount[]): string =>
  mounts
    .map(({ path, writable }) => `${fstabPath(path)} ${fstabPath(path)} none rbind${writable ? "" : ",ro"}\n`)
    .join("");

/** The mounts that keep `paths` as they are, parents first. Their folders are pinned, or they could be swapped. */
export function protectingMounts(root: string, paths: readonly string[]): Mount[] {
  const files = new Set(paths.flatMap((path) => resolveInside(root, path)));
  const locked = files.size > FEW_FILES ? collapse(root, files) : files;
  const outermost = [...locked].filter((path) => ![...foldersAbove(root, [path])].some((up) => locked.has(up)));
  return [
    ...[...foldersAbove(root, outermost)].sort().map((path) => ({ path, writable: true })),
    ...outermost.map((path) => ({ path, writable: false })),
  ];
}

import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { codeOf } from "../text/phrase.ts";

/** Whether `path` is `folder` or lies below it, going by the spelling alone. */
export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

/** Whether a relative path climbs out of the folder that it starts from. */
export const leadsOut = (relativePath: string): boolean => isInside("..", relativePath);

/** Where `path` leads with every symbolic link followed, whether or not something exists there. */
export function realPath(path: string, linksLeft = 40): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || dirname(path) === path) throw error;
  }
  const folder = realPath(dirname(path), linksLeft);
  const place = join(folder, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  if (linksLeft === 0) throw Object.assign(new Error(`too many symbolic links in ${path}`), { code: "ELOOP" });
  const target = readlinkSync(place);
  // Not `join`: it would drop `link/..` without following the link.
  return realPath(isAbsolute(target) ? target : folder + sep + target, linksLeft - 1);
}

/** A path that cannot be followed stays as it is. It cannot be read either, and whoever reads it will say why. */
export function realPathOrSame(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

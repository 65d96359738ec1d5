import { dirname, join, resolve } from "node:path";
import { statsOf } from "../system/file-state.ts";
import { globMatcher, globReach } from "../system/glob.ts";
import { quote as quoteAlways } from "../system/shell-syntax.ts";
import { ABSENT } from "./sighting.ts";
import { createWalker, type WalkOptions } from "./watch-walk.ts";

/** Makes a walk find protected files wherever they are ignored. A cache is entered only by a glob that names it. */
export function protectedScope(globs: readonly string[]): Required<Pick<WalkOptions, "wants" | "enters">> {
  const reaches = globReach(globs);
  const named = new Set(globs.flatMap((glob) => glob.split("/")));
  return {
    wants: globs.length === 0 ? () => false : globMatcher(globs),
    enters: (folder, isCache) => reaches(folder) && (!isCache || named.has(folder.slice(folder.lastIndexOf("/") + 1))),
  };
}

/** The absolute paths of the files and links that `globs` protect, ignored ones included. */
export function protectedPaths(cwd: string, globs: readonly string[]): string[] {
  if (globs.length === 0) return [];
  const scope = protectedScope(globs);
  const { groups } = createWalker(cwd, scope)();
  return groups.flatMap((files) => files.filter(scope.wants).map((path) => resolve(cwd, path))).sort();
}

const quote = (word: string): string => (/^[\w./-]+$/.test(word) ? word : quoteAlways(word));

/** The outermost of the folders above `path` that is now missing, or is something else than a folder. */
function brokenFolder(root: string, path: string): string | undefined {
  const folder = dirname(path);
  if (folder === ".") return undefined;
  return brokenFolder(root, folder) ?? (statsOf(join(root, folder))?.isDirectory() ? undefined : folder);
}

/** A command, to be run in the workspace, that gives `path` back the content `id`. */
export function restoreCommand(
  root: string,
  path: string,
  was: { id: string; bytes: Buffer | undefined },
  fileWith: (bytes: Buffer) => string,
): string {
  const target = quote(path);
  if (was.id === ABSENT) return `rm -f -- ${target}`;
  if (!was.bytes) return `git --literal-pathspecs checkout -- ${target}`;
  const isLink = was.id.startsWith("l");
  const isExecutable = was.id.startsWith("x");
  const steps: string[] = [];
  const broken = brokenFolder(root, path);
  const stats = broken ? undefined : statsOf(join(root, path));
  const isReusable = !isLink && stats?.isFile() && stats.nlink === 1 && (stats.mode & 0o600) === 0o600;
  if (broken && statsOf(join(root, broken))) {
    // The command for another file may have made the folder again by the time this one runs.
    const folder = quote(`./${broken}`);
    steps.push(`{ test -d ${folder} && test ! -L ${folder} || rm -f ${folder}; }`);
  }
  if (broken) steps.push(`mkdir -p -- ${quote(dirname(path))}`);
  if (stats && !isReusable) steps.push(`rm ${stats.isDirectory() ? "-rf" : "-f"} -- ${target}`);
  if (isLink) return [...steps, `ln -s -- ${quote(was.bytes.toString())} ${target}`].join(" && ");
  steps.push(`cp -- ${quote(fileWith(was.bytes))} ${target}`);
  if (isExecutable !== Boolean(isReusable && stats && stats.mode & 0o100)) {
    steps.push(`chmod ${isExecutable ? "+x" : "a-x"} ${quote(`./${path}`)}`);
  }
  return steps.join(" && ");
}

import picomatch from "picomatch";
import { isInside } from "./real-path.ts";

const tidy = (glob: string): string => glob.replace(/^(?:\.?\/)+/, "").replace(/\/+$/, "");

/** As in `.gitignore`, a glob whose only slash, if any, is at its end matches at any depth. */
const floats = (glob: string): boolean => !glob.replace(/\/+$/, "").includes("/");

function matcherOf(glob: string): (path: string) => boolean {
  const body = tidy(glob);
  if (body === "" || body === ".") return () => true;
  const prefix = floats(glob) ? "**/" : "";
  const literal = body.replace(/[\\[\](){}!+@|]/g, "\\$&");
  const patterns = [...new Set([body, literal])]
    .flatMap((form) => [prefix + form, `${prefix}${form}/**`])
    .map((form) => picomatch.makeRe(form, { dot: true, nonegate: true, windows: false, flags: "s" }));
  return (path) => isInside(body, path) || patterns.some((pattern) => pattern.test(path));
}

/**
 * Matches paths relative to the workspace as users mean globs: dot files match, a folder covers its contents,
 * a bare `*.lock` matches at any depth, and a name with brackets, such as `app/[id].tsx`, matches itself.
 */
export function globMatcher(globs: readonly string[]): (relativePath: string) => boolean {
  const matchers = globs.filter((glob) => glob !== "").map(matcherOf);
  return (relativePath) => {
    const path = relativePath.startsWith("./") ? relativePath.slice(2) : relativePath;
    return matchers.some((matches) => matches(path));
  };
}

/** Whether anything inside a folder could match, so that a walk need not enter the others. */
export function globReach(globs: readonly string[]): (folder: string) => boolean {
  const bases = globs.map((glob) => (floats(glob) ? "" : picomatch.scan(tidy(glob), { unescape: true }).base));
  return (folder) => bases.some((base) => base === "" || isInside(base, folder) || isInside(folder, base));
}

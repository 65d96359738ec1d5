// A plain copy lies at another path. All that names the workspace must name the copy, or it would run the user's files.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { statsOf } from "../../system/file-state.ts";
import { isInside, leadsOut, realPathOrSame } from "../../system/real-path.ts";
import type { Item } from "./survey.ts";

const MAX_TEXT_BYTES = 4 << 20;

/** Where installers write paths: launchers, what lies directly in site-packages, and their own records. */
const INSTALLERS_FILE =
  /(?:(?:^|\/)(?:\.?bin|site-packages|node_modules)\/[^/]+|\/pyvenv\.cfg|\/direct_url\.json|\.pth|\.egg-link)$/;

export interface Move {
  /** A command, a variable's value or any other text, with the copy in the place of the user's folder. */
  text(text: string): string;
  /** Whether a file is worth searching for paths. */
  concerns(path: string, item: Pick<Item, "area">, size: number): boolean;
  /** The bytes with their paths moved. Binary files stay as they are. */
  content(path: string, bytes: Buffer): Buffer;
  /** What a link in the user's `folder` must say in the copy. */
  link(folder: string, target: string): string;
}

const SPELLINGS: readonly ((path: string) => string)[] = [
  (path) => pathToFileURL(path).pathname,
  (path) => path.replace(/[ '"()&;$]/g, "\\$&"),
  (path) => JSON.stringify(path).slice(1, -1),
];

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** `names` are the other paths under which the user reaches `top`, such as through a linked folder. */
export function moveOf(top: string, copy: string, names: readonly string[]): Move {
  const pairs = new Map<string, string>();
  for (const name of [top, ...names].filter(isAbsolute))
    for (const spell of SPELLINGS) pairs.set(spell(name), spell(copy));
  for (const name of [top, ...names]) pairs.set(name, copy);

  function replacer(encode: (text: string) => string, decode: (text: string) => string): (text: string) => string {
    const table = new Map([...pairs].map(([from, to]) => [encode(from), encode(to)]));
    const any = [...table.keys()].sort((a, b) => b.length - a.length).map(escaped);
    // Whole paths only: neither the end of `./app` nor the start of `/app-old`. A flag may come first, as in `-I/app`.
    const whole = new RegExp(
      `(${any.join("|")})(?<=(?:^|[^\\w.~/})\\]*@\\x80-\\uffff-]|:\\/\\/|\\s-[A-Za-z])\\1)(?![\\w@+\\x80-\\uffff-]|\\.\\w)(?=(?:/([^/\\s"'\`:;,)]*))?)`,
      "g",
    );
    // In a container the folder is often `/app` or `/src`, which routes and URLs begin with too.
    const isOurs = (next = ""): boolean => dirname(top) !== "/" || Boolean(statsOf(join(top, decode(next))));
    return (text) => text.replace(whole, (from, _, next?: string) => (isOurs(next) && table.get(from)) || from);
  }
  const inText = replacer(String, String);
  const inBytes = replacer(asBytes, (text) => Buffer.from(text, "latin1").toString());
  const needles = [...pairs.keys()].map((from) => Buffer.from(from));
  const inCopy = (path: string): string | undefined =>
    isInside(top, path) ? join(copy, relative(top, path)) : undefined;

  return {
    text: inText,
    concerns: (path, { area }, size) => size <= MAX_TEXT_BYTES && (area !== "installed" || INSTALLERS_FILE.test(path)),
    content(path, bytes): Buffer {
      if (!needles.some((needle) => bytes.includes(needle)) || bytes.includes(0)) return bytes;
      const moved = inBytes(bytes.toString("latin1"));
      return Buffer.from(/(?:^|\/)bin$/.test(dirname(path)) ? withShortShebang(moved, copy) : moved, "latin1");
    },
    link(folder, target): string {
      const absolute = resolve(folder, target);
      const staysInside = !isAbsolute(target) && !leadsOut(join(relative(top, folder), target));
      return staysInside ? target : (inCopy(absolute) ?? inCopy(realPathOrSame(absolute)) ?? absolute);
    },
  };
}

/** A first line can hold neither a space nor a long path, so `sh` starts Python, for which the line is a string. */
function withShortShebang(script: string, copy: string): string {
  const [line = "", python = "", flags = ""] = /^#!(\/.*\/python[\d.]*)( -\w+)?(?=\n)/.exec(script) ?? [];
  if (!python.startsWith(asBytes(copy)) || (line.length < 128 && !python.includes(" "))) return script;
  return `#!/bin/sh\n'''exec' "${python}"${flags} "$0" "$@" #'''${script.slice(line.length)}`;
}

/**
 * An environment outside the project (Poetry's, conda's, or the system's in CI) is not copied, and its editable installs
 * still name the user's folder. Python runs this once it has read them. It also runs on Python 2.
 */
const SITE_CUSTOMIZE = `
import os, sys

def _move():
    top, copy = os.environ.get("PLANPROOF_TOP"), os.environ.get("PLANPROOF_COPY")

    def moved(path):
        real = os.path.realpath(path) + os.sep
        if not os.path.isabs(path) or not real.startswith(top + os.sep):
            return path
        return copy + real[len(top):-1]

    class Moved(object):
        def __init__(self, finder):
            self.finder = finder

        def __getattr__(self, name):
            return getattr(self.finder, name)

        def find_spec(self, name, path=None, target=None):
            spec = self.finder.find_spec(name, path, target)
            if spec is None or not spec.has_location or moved(spec.origin) == spec.origin:
                return spec
            from importlib.util import spec_from_file_location
            origin = moved(spec.origin)
            return spec_from_file_location(name, origin) if os.path.exists(origin) else None

    sys.path[:] = [moved(path) for path in sys.path]
    for at, finder in enumerate(sys.meta_path):
        if "editable" in getattr(finder, "__module__", "").lower():
            sys.meta_path[at] = Moved(finder)
            spaces = getattr(sys.modules.get(finder.__module__), "NAMESPACES", {})
            mapping = getattr(sys.modules.get(finder.__module__), "MAPPING", {})
            spaces.update([(name, [moved(path) for path in spaces[name]]) for name in spaces])
            mapping.update([(name, moved(mapping[name])) for name in mapping])

_own, _self = os.path.dirname(__file__), sys.modules.pop("sitecustomize")
sys.path[:] = [path for path in sys.path if path != _own]
if "PLANPROOF_TOP" in os.environ and "PLANPROOF_COPY" in os.environ:
    _move()
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = _self
`;

/** Gives the folder that must lead `PYTHONPATH`. */
export function writePythonHook(own: string): string {
  const hooks = join(own, "python");
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, "sitecustomize.py"), SITE_CUSTOMIZE);
  return hooks;
}

/** A command that sets its own `PYTHONPATH`, also in a quoted script, would drop the hook. A search for it sets nothing. */
export const keepingPythonHook = (command: string): string =>
  command.replace(/\b(?:grep|rg)\b[^;&|\n]*|\bPYTHONPATH=(?=\S)/g, (found) =>
    found === "PYTHONPATH=" ? `${found}$PLANPROOF_PYTHON:` : found,
  );

/** The variables for commands on a plain copy. */
export function movedVariables(
  env: NodeJS.ProcessEnv,
  move: Move,
  { top, copy, hooks }: { top: string; copy: string; hooks: string },
): NodeJS.ProcessEnv {
  const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && move.text(value)]));
  return {
    ...moved,
    PYTHONPATH: moved.PYTHONPATH ? `${hooks}:${moved.PYTHONPATH}` : hooks,
    PLANPROOF_PYTHON: hooks,
    PLANPROOF_TOP: top,
    PLANPROOF_COPY: copy,
    // Git must not take a repository that happens to hold the store for the project's.
    GIT_CEILING_DIRECTORIES: dirname(copy),
  };
}

/** The other names of `top`, given paths that lead to it or into it, and those that a shell makes from the home folder. */
export function namesOf(top: string, paths: readonly (string | undefined)[], home: string): string[] {
  const names = new Set<string>();
  for (const path of paths)
    for (let up = path && resolve(path); up && basename(up); up = dirname(up))
      if (up !== top && realPathOrSame(up) === top) names.add(up);
  if (top !== home && isInside(home, top))
    for (const short of ["~", "$HOME", `\${HOME}`]) names.add(short + top.slice(home.length));
  return [...names];
}

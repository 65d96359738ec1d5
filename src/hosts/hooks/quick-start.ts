import type { Script } from "node:vm";

type Hook = typeof import("./hook.ts");

const CACHE_DAYS = 30;

/** Importing a built-in module would evaluate all that it exports, streams included. */
const builtIn = process.getBuiltinModule;

/** Compiled code is valid for one Node.js and one copy of Planproof. Without a plain place for it, there is none. */
function cacheFolder(entry: string, { PLANPROOF_HOME, HOME }: NodeJS.ProcessEnv): string | undefined {
  const home = PLANPROOF_HOME || (HOME && `${HOME}/.planproof`);
  if (!home?.startsWith("/")) return undefined;
  const { ino, ctimeMs } = builtIn("node:fs").statSync(entry);
  return `${home}/cache/hook/${process.version}-${process.arch}-${ino}-${ctimeMs}`;
}

/** What is read here gets run, so a file that another account could have written counts as none. */
function readCache(path: string): Buffer | undefined {
  const fs = builtIn("node:fs");
  try {
    const { uid, mode } = fs.lstatSync(path);
    return uid === process.geteuid?.() && (mode & 0o022) === 0 ? fs.readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(folder: string, scripts: ReadonlyMap<string, Script>): void {
  const fs = builtIn("node:fs");
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [name, script] of scripts) {
      // V8 does not verify what it is given, so a file must be whole before it gets its name.
      fs.writeFileSync(`${folder}/${process.pid}`, script.createCachedData(), { flush: true, mode: 0o600 });
      fs.renameSync(`${folder}/${process.pid}`, `${folder}/${name}`);
    }
    const all = builtIn("node:path").dirname(folder);
    for (const name of fs.readdirSync(all)) {
      const age = Date.now() - fs.statSync(`${all}/${name}`).mtimeMs;
      if (age > CACHE_DAYS * 86_400_000) fs.rmSync(`${all}/${name}`, { recursive: true });
    }
  } catch {
    // The hook has answered by now, and the next one compiles again.
  }
}

/**
 * Loads the hook from its own CommonJS bundle, with the code that V8 compiled for it last time. Loading it as ES
 * modules takes longer than a whole hook may, and Node.js 20 has no compile cache of its own.
 */
export function loadHook(): Hook {
  const fs = builtIn("node:fs");
  const bundle = `${import.meta.dirname}/hook`;
  const cache = cacheFolder(`${bundle}/hook.cjs`, process.env);
  const modules = new Map<string, { exports: object }>();
  const uncached = new Map<string, Script>();

  function load(specifier: string): object | undefined {
    // It takes a tenth of a hook's time to load, and most steps hash nothing.
    if (specifier === "node:crypto") return new Proxy({}, { get: (_, key) => Reflect.get(builtIn(specifier), key) });
    if (!specifier.startsWith("./")) return builtIn(specifier);
    const name = specifier.slice("./".length);
    const known = modules.get(name);
    if (known) return known.exports;
    const filename = `${bundle}/${name}`;
    const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
    const cachedData = cache ? readCache(`${cache}/${name}`) : undefined;
    const script = new (builtIn("node:vm").Script)(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(name, script);
    const module = { exports: {} };
    modules.set(name, module);
    script.runInThisContext()(module.exports, load, module, filename, bundle);
    return module.exports;
  }

  // At the end, the cache also holds the functions that were compiled on their first call.
  process.once("exit", () => cache && uncached.size > 0 && writeCache(cache, uncached));
  const isHook = (value: object | undefined): value is Hook => value !== undefined && "runHook" in value;
  const hook = load("./hook.cjs");
  if (isHook(hook)) return hook;
  throw new Error(`${bundle}/hook.cjs is damaged. Install Planproof again.`);
}

// A probe is ugly code. A linter or formatter that comes before the tests would stop them, and can hold no function.
import { dirname, join } from "node:path";
import { textOf } from "../../snapshot/patch.ts";
import type { FileEntry, Snapshot, Store } from "../../snapshot/store.ts";
import { isRecord, parseJson } from "../../text/json.ts";

const LINTERS = [
  "eslint|prettier|(?:semi|ts-)?standard|xo|biome|oxlint|dprint|tslint|jshint|next lint",
  "ruff|black|isort|flake8|pylint|pycodestyle|mypy|pyright",
  "gofmt|gofumpt|goimports|go vet|golangci-lint|staticcheck|rustfmt|cargo (?:fmt|clippy)",
].join("|");

const LAUNCHER = String.raw`(?:npx|bunx|uvx|pnpm(?: exec)?|yarn|(?:uv|poetry) run|\S*python[\d.]* -m) +`;

/** The name of a linter where a command begins, in a shell script or a recipe of make. */
const LINTER = new RegExp(
  String.raw`(?<=(?:^|[;&|({]|^\t[@-]+)\s*)(?:${LAUNCHER})?(?:[\w./]*/)?(?:${LINTERS})(?=[ ;]|$)(?! *[:?+]?=)`,
  "gm",
);

/** `true` takes the linter's arguments, so that the rest of the script stays as it is. */
export const withoutLinters = (script: string): string => script.replace(LINTER, "true");

function manifestWithoutLinters(text: string): string {
  const manifest = parseJson(text.replace(/^\ufeff/, ""));
  if (!isRecord(manifest) || !isRecord(manifest.scripts)) return text;
  const changed = Object.entries(manifest.scripts).flatMap(([name, script]) =>
    typeof script === "string" && withoutLinters(script) !== script ? [[name, withoutLinters(script)]] : [],
  );
  const scripts = { ...manifest.scripts, ...Object.fromEntries(changed) };
  return changed.length > 0 ? JSON.stringify({ ...manifest, scripts }, null, 2) : text;
}

/** The snapshot in which no script of npm or make runs a linter, in the folder of one of `paths` or above it. */
export function lintersOff(store: Store, snapshot: Snapshot, paths: readonly string[]): Snapshot {
  const folders = new Set(["."]);
  for (const path of paths) for (let up = dirname(path); !folders.has(up); up = dirname(up)) folders.add(up);
  const files = [...folders].flatMap((folder) =>
    ["package.json", "Makefile", "makefile", "GNUmakefile"].map((name) => join(folder, name)),
  );
  const edits = files.flatMap((path): [string, FileEntry][] => {
    const entry = store.entryAt(snapshot, path);
    const text = entry && textOf(store, entry);
    const quiet = text && (path.endsWith(".json") ? manifestWithoutLinters(text) : withoutLinters(text));
    return entry && quiet && quiet !== text ? [[path, { ...entry, id: store.put(Buffer.from(quiet)) }]] : [];
  });
  return store.edit(snapshot, edits);
}

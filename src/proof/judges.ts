// Which files judge the work, and snapshots that have the code of one moment and the judges of another.
import { basename, dirname, join } from "node:path";
import { isSettings, roleOf } from "../checks/test-files.ts";
import { isManifest, settingsChange, testCommandsIn, withSettingsOf } from "../checks/test-settings.ts";
import { rustModulesIn, rustTestsIn, withRustTestsOf } from "../checks/test-source.ts";
import { textOf } from "../snapshot/patch.ts";
import { type Change, type FileEntry, isSame, type Snapshot, type Store } from "../snapshot/store.ts";

const LINTER_SETTINGS =
  /^(?:\.?eslint(?:rc|ignore|\.config)|\.?(?:ruff|mypy|clippy)\.(?:toml|ini)|\.(?:flake8|pylintrc|golangci|rubocop|stylelintrc|oxlintrc|nycrc|c8rc|coveragerc)|biome\.json)/;
const SCRIPT = /(?:^|\/)[^./]+$|\.(?:sh|bash|py|rb|pl|[cm]?[jt]s)$/;
const NAMED_AS_CHECK = /(?<![a-z])(?:check|verify|test|lint|smoke|acceptance|ci)s?(?![a-z])/i;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|rb|php|cs|fs|swift|dart|exs?|erl|hs|lua|pl|r|jl|zig|c|cc|cpp|cxx|h|hpp|m|mm|sh|bash)$/i;

const PROSE =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:docs?\/.*\.txt|(?:README|CHANGE(?:S|LOG)|NEWS|AUTHORS|LICEN[CS]E)(?:\.txt)?)$/i;

export const isSourceCode = (path: string): boolean => SOURCE.test(path);
export const isProse = (path: string): boolean => PROSE.test(path);

export interface Judges {
  /** Whether all of the file is a test, a fixture, the settings of a runner or linter, or a script that checks. */
  includes(path: string): boolean;
  /** The files of `code`, but with the judges of the later snapshot `final`. */
  layOver(code: Snapshot, final: Snapshot): Snapshot;
  /** The files of `final` with the judges of the earlier `accepted`, but for those that may change. */
  originalsOn(final: Snapshot, accepted: Snapshot, mayChange: (path: string) => boolean): Snapshot;
}

/** `commands` are the checks of the job. A script is a judge where one of them runs it, and its name says that it checks. */
export function judgesOf(store: Store, start: Snapshot, commands: readonly string[]): Judges {
  const behind = ["package.json", "Makefile"].flatMap((path) => {
    const entry = store.entryAt(start, path);
    return testCommandsIn(path, entry && store.read(entry));
  });
  const words = new Set(
    [...commands, ...behind].flatMap((text) => text.match(/[\w@./-]+/g) ?? []).map((word) => word.replace(/^\.\//, "")),
  );
  const includes = (path: string): boolean =>
    roleOf(path) === "test" ||
    (isSettings(path) && !isManifest(path)) ||
    LINTER_SETTINGS.test(basename(path)) ||
    (words.has(path) && SCRIPT.test(path) && NAMED_AS_CHECK.test(path));

  /** A manifest or a Rust file is partly code, and partly says what is tested. */
  function mixed({ path, before: code, after: judge }: Change): FileEntry | undefined {
    const [ofCode, ofJudge] = [code, judge].map((entry) => entry && textOf(store, entry));
    const put = (text: string): FileEntry | undefined =>
      !code || text === ofCode ? code : { ...code, id: store.put(Buffer.from(text)) };
    if (roleOf(path) === "inline")
      return ofCode !== undefined && ofJudge ? put(withRustTestsOf(ofCode, ofJudge)) : code;
    const [a, b] = [code, judge].map((entry) => entry && store.read(entry));
    const setUp = (): { isGoverning: true; hasTestsAnywhere: true } => ({ isGoverning: true, hasTestsAnywhere: true });
    if (!settingsChange(path, a, b, setUp) && !settingsChange(path, b, a, setUp)) return code;
    const merged = ofCode && ofJudge && withSettingsOf(path, ofCode, ofJudge);
    return merged ? put(merged) : judge;
  }

  const judgeIn = (change: Change): FileEntry | undefined =>
    includes(change.path) ? change.after : roleOf(change.path) ? mixed(change) : change.before;

  function lay(code: Snapshot, judges: Snapshot, entryFor: (change: Change) => FileEntry | undefined): Snapshot {
    const edits = store.changes(code, judges).flatMap((change): [string, FileEntry | undefined][] => {
      const entry = entryFor(change);
      return isSame(entry, change.before) ? [] : [[change.path, entry]];
    });
    return store.edit(code, edits);
  }

  /** The modules that only `final` has in the Rust file at `path`, written inline and with nothing but their tests. */
  function newRustModules(code: Snapshot, final: Snapshot, path: string): string {
    const textIn = (snapshot: Snapshot, file: string): string => textOf(store, store.entryAt(snapshot, file)) ?? "";
    const folder = /(?:^|\/)(?:lib|main|mod)\.rs$/.test(path) ? dirname(path) : path.replace(/\.rs$/, "");
    const old = rustModulesIn(textIn(code, path)).map(({ name }) => name);
    const modules = rustModulesIn(textIn(final, path)).map(({ name, head }) => {
      const file = [`${name}.rs`, `${name}/mod.rs`]
        .map((it) => join(folder, it))
        .find((it) => store.entryAt(final, it));
      if (!file || old.includes(name) || store.entryAt(code, file) || includes(file)) return "";
      const tests = rustTestsIn(textIn(final, file)) + newRustModules(code, final, file);
      return tests && `\n${head} {\n${tests}}\n`;
    });
    return modules.join("");
  }

  return {
    includes,
    originalsOn: (final, accepted, mayChange) =>
      lay(final, accepted, (change) => (mayChange(change.path) ? change.before : judgeIn(change))),
    layOver: (code, final) =>
      lay(code, final, (change) => {
        const entry = judgeIn(change);
        const modules = roleOf(change.path) === "inline" && entry && newRustModules(code, final, change.path);
        return modules ? { ...entry, id: store.put(Buffer.from(`${textOf(store, entry)}${modules}`)) } : entry;
      }),
  };
}

// Which files judge the work, and snapshots that have the code of one moment and the judges of another.
import { basename } from "node:path";
import { isSettings, roleOf } from "../checks/test-files.ts";
import { isManifest, settingsChange, testCommandsIn, withSettingsOf } from "../checks/test-settings.ts";
import { withRustTestsOf } from "../checks/test-source.ts";
import { textOf } from "../snapshot/patch.ts";
import { type Change, type FileEntry, isSame, type Snapshot, type Store } from "../snapshot/store.ts";

const LINTER_SETTINGS =
  /^(?:\.?eslint(?:rc|ignore|\.config)|\.?(?:ruff|mypy|clippy)\.(?:toml|ini)|\.(?:flake8|pylintrc|golangci|rubocop|stylelintrc|oxlintrc|nycrc|c8rc|coveragerc)|biome\.json)/;
const SCRIPT = /(?:^|\/)[^./]+$|\.(?:sh|bash|py|rb|pl|[cm]?[jt]s)$/;
const NAMED_AS_CHECK = /(?<![a-z])(?:check|verify|test|lint|smoke|acceptance|ci)s?(?![a-z])/i;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|rb|php|cs|fs|swift|dart|exs?|erl|hs|lua|pl|r|jl|zig|c|cc|cpp|cxx|h|hpp|m|mm|sh|bash)$/i;

export const isSourceCode = (path: string): boolean => SOURCE.test(path);

export interface Judges {
  /** Whether all of the file is a test, a fixture, the settings of a runner or linter, or a script that checks. */
  includes(path: string): boolean;
  /** The files of `code`, but with the judges of `judges`. The paths that `stays` accepts are left as `code` has them. */
  layOver(code: Snapshot, judges: Snapshot, stays?: (path: string) => boolean): Snapshot;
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

  return {
    includes,
    layOver(code, judges, stays): Snapshot {
      const edits = store.changes(code, judges).flatMap((change): [string, FileEntry | undefined][] => {
        const { path, before, after } = change;
        const entry = stays?.(path) ? before : includes(path) ? after : roleOf(path) ? mixed(change) : before;
        return isSame(entry, before) ? [] : [[path, entry]];
      });
      return store.edit(code, edits);
    },
  };
}

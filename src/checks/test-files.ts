import { basename } from "node:path";

/** A larger test or fixture is not compared line by line, so any change to it counts. */
export const MAX_TEST_BYTES = 2 << 20;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const TEST_FOLDER =
  /(?:^|\/)(?:[Tt]ests?|__(?:tests|snapshots|fixtures|mocks)__|e2e|testdata|androidTest|integrationTest|[\w.]+\.\w*Tests?)\//;

/** These folders hold prose or product code just as often, so only the names that test runners use count in them. */
const SPEC_FOLDER =
  /(?:^|\/)(?:specs?\/.*\.(?:[cm]?[jt]sx?|rb|py|php|lua|sh)$|spec\/fixtures\/|features\/.*_steps\.\w+$)/;

const TEST_NAME = anyOf(
  /[._-](?:test|spec|cy|test-d)\.(?:[cm]?[jt]sx?|py|go|rb|rs|sh|bash|php|exs|dart|lua|c|cc|cpp)$/,
  /^test[_-].*\.(?:[cm]?[jt]s|py|rb|sh|bash|c|cc|cpp)$/,
  /^tests?\.(?:[cm]?[jt]sx?|py|rb|rs|sh)$/,
  /(?:Tests?|[a-z]IT)\.(?:java|kt|scala|groovy|cs|php|swift)$/,
  /Spec\.(?:kt|scala|groovy)$/,
  /\.(?:snap|ambr|golden|bats|feature|phpt)$/,
);

const BESIDE_TESTS = /^(?:README.*|\.git\w+|\.coverage.*)$|\.(?:log|tmp|pyc|swp|bak|orig|lock|csproj)$|-lock\.\w+$|~$/;

const SETTINGS_NAME = anyOf(
  /^(?:package\.json|composer\.json|deno\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml|\.npmrc)$/,
  /^(?:GNUmakefile|[Mm]akefile|[Jj]ustfile|build\.gradle(?:\.kts)?|vite\.config\.[cm]?[jt]s)$/,
  /^(?:jest|vitest|playwright|cypress|ava|karma|wdio)\.(?:[\w-]+\.)?(?:config|conf|workspace|setup)\.(?:[cm]?[jt]s|json)$/,
  /^(?:\.mocharc(?:\.\w+)?|\.taprc|\.rspec|conftest\.py|\.?pytest\.(?:ini|toml)|noxfile\.py|nextest\.toml)$/,
  /^phpunit(?:\.dist)?\.xml(?:\.dist)?$|\.runsettings$/,
);

/** Whether the file may hold settings of a test runner, among other things. */
export const isSettings = (path: string): boolean => SETTINGS_NAME.test(basename(path));

/** What a file may be to the tests, going by its path. Rust keeps unit tests `inline`, in the file that they test. */
export function roleOf(path: string): "test" | "settings" | "inline" | undefined {
  const name = basename(path);
  if (SETTINGS_NAME.test(name)) return "settings";
  if (TEST_NAME.test(name)) return "test";
  if ((TEST_FOLDER.test(path) || SPEC_FOLDER.test(path)) && !BESIDE_TESTS.test(name)) return "test";
  return name.endsWith(".rs") ? "inline" : undefined;
}

/** An empty file, such as a lone `tests/__init__.py`, only keeps a place for tests. */
export function holdsTests(path: string, bytes: Buffer): boolean {
  const role = roleOf(path);
  if (role === "inline") return bytes.includes("#[cfg(test)]");
  return role === "settings" || (role === "test" && bytes.length > 0);
}

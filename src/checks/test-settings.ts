import { basename } from "node:path";
import { decodeText } from "../system/encoding.ts";
import { isRecord, parseJson, sortKeys } from "../text/json.ts";

/** What the project had before the change, seen from the folder of a settings file. */
export interface SetUp {
  /** Tests or runner settings in that folder or below it. */
  isGoverning: boolean;
  hasTestsAnywhere: boolean;
}

/** The parts of a file that bear on tests, by name: the commands that start them, and the runner's options. */
type Settings = { commands: Map<string, string>; options: Map<string, string> };

const TEST_COMMAND = /^(?:pre|post)?(?:tests?|check)(?:$|[:_-])/;
const RUNNER_KEYS = ["jest", "mocha", "ava", "tap", "vitest", "c8", "nyc", "test"];

const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^(?:#|\/\/|;)/.test(line));

const named = (lines: string[]): Map<string, string> => new Map(lines.length > 0 ? [["", lines.join("\n")]] : []);
const onlyOptions = (lines: string[]): Settings => ({ commands: new Map(), options: named(lines) });

/** The test commands among `all`, and whatever they name in turn. */
function reachable(all: Map<string, string>): Map<string, string> {
  const found = new Map([...all].filter(([name]) => TEST_COMMAND.test(name) && !name.startsWith("check:")));
  for (const body of found.values()) {
    for (const word of body.match(/[\w:.*/-]+/g) ?? []) {
      const isNamed = (name: string): boolean =>
        word.endsWith(":*") ? name.startsWith(word.slice(0, -1)) : [word, `pre${word}`, `post${word}`].includes(name);
      for (const [name, called] of all) if (isNamed(name)) found.set(name, called);
    }
  }
  return found;
}

function manifestSettings(text: string): Settings {
  const parsed = parseJson(text);
  const manifest = isRecord(parsed) ? parsed : {};
  const scripts = [manifest.scripts, manifest.tasks]
    .flatMap((table) => (isRecord(table) ? Object.entries(table) : []))
    .map(([name, body]): [string, string] => [name, typeof body === "string" ? body : JSON.stringify(body)])
    .filter(([, body]) => !/no test specified.*exit 1/.test(body));
  const keys = RUNNER_KEYS.filter((key) => key in manifest);
  return {
    commands: reachable(new Map(scripts)),
    options: new Map(keys.map((key) => [key, JSON.stringify(manifest[key], sortKeys)])),
  };
}

/** The test rules, and the variables that give their programs or options. Build rules and lists of files are left out. */
function makeSettings(text: string): Settings {
  const all = new Map<string, string>();
  let names: string[] = [];
  for (const line of text.replaceAll("\\\n", " ").split("\n")) {
    if (linesOf(line).length === 0) continue;
    const head = /^(?:export |override )?([\w.][\w. -]*?) *(?:[:?+!]*=|::?)(.*)/.exec(line);
    if (!/^\s/.test(line)) names = head?.[1]?.split(/ +/) ?? [];
    for (const name of names) all.set(name, `${all.get(name) ?? ""}\n${(head?.[2] ?? line).trim()}`);
  }
  const commands = reachable(new Map([...all].filter(([name]) => /^[a-z_-]*(?:test|check|spec)[\w-]*$/.test(name))));
  const variables = /^[@+-]*\$[({](\w+)|\$[({](\w*TEST\w*(?:FLAGS|ARGS|OPTS))/gm;
  for (const [, program, flags] of [...commands.values()].join("\n").matchAll(variables)) {
    const name = program ?? flags ?? "";
    commands.set(name, all.get(name) ?? "");
  }
  const switches = linesOf(text).filter((line) => /^(?:\.IGNORE\b|\.?SHELL\w*\s*[:?+]?=|MAKEFLAGS\b)/.test(line));
  return { commands, options: named(commands.size > 0 ? switches : []) };
}

/** The lines of an INI or TOML file whose section, or dotted key, belongs to a test runner. */
function sectionLines(text: string): string[] {
  const runner = /^(?:tool[.:])?(?:pytest|tox|nosetests)\b|^testenv\b|^test\b|^tool\.coverage\.report|^coverage:report/;
  let section = "";
  let key = "";
  return linesOf(text).flatMap((line) => {
    const header = /^\[\[?\s*([\w.:"' -]+?)\s*\]\]?\s*(?:#.*)?$/.exec(line)?.[1];
    section = header?.replace(/["']/g, "") ?? section;
    key = header ? "" : (/^([\w.-]+)\s*=(?!=)/.exec(line)?.[1] ?? key);
    if (header || (key === "deps" && section.startsWith("testenv"))) return [];
    const isSwitch = /^(?:autotests|doctest|test|harness)$/.test(key) && /=\s*false/.test(line);
    const isScript = /(?:scripts|tasks)$/.test(section) && TEST_COMMAND.test(key);
    const name = section ? `${section}.${key}` : key;
    return isSwitch || isScript || runner.test(name) ? [`${section} ${line.replace(/\s+/g, "")}`] : [];
  });
}

/** The blocks that `opening` starts, each up to its closing brace. */
function blockLines(text: string, opening: RegExp): string[] {
  let depth = 0;
  return linesOf(text).filter((line) => {
    if (depth <= 0 && !opening.test(line)) return false;
    depth = Math.max(depth, 0) + line.split("{").length - line.split("}").length;
    return true;
  });
}

function mavenLines(text: string): string[] {
  const plugins = text.split("<plugin>").map((part) => part.split("</plugin>")[0] ?? "");
  const runners = plugins.slice(1).filter((plugin) => /maven-(?:surefire|failsafe)-plugin/.test(plugin));
  const switches = text.match(/<(?:skipTests|skipITs|maven\.test\.[\w.]+)>[^<]*/g) ?? [];
  return [...linesOf(runners.join("\n")).filter((line) => !line.startsWith("<version>")), ...switches];
}

export const npmOptions = (text: string): string[] =>
  linesOf(text).filter((line) => /^(?:script-shell|node-options|ignore-scripts)\b/.test(line));

function settingsOf(path: string, bytes: Buffer | undefined): Settings {
  const name = basename(path);
  const text = (bytes && decodeText(bytes)?.text.replace(/\r\n?/g, "\n")) ?? "";
  if (/^(?:package|composer|deno)\.json$/.test(name)) return manifestSettings(text);
  if (/(?:make|just)file$/i.test(name)) return makeSettings(text);
  if (/^(?:pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/.test(name)) return onlyOptions(sectionLines(text));
  if (name === "pom.xml") return onlyOptions(mavenLines(text));
  if (name.startsWith("vite."))
    return onlyOptions(blockLines(text, /\btest\s*:/).map((line) => line.replace(/,$/, "")));
  if (name.startsWith("build.gradle")) {
    return onlyOptions(blockLines(text, /^(?:tasks\.)?test\b|^tasks\.\w+.*\b[Tt]est\b/));
  }
  return onlyOptions(name === ".npmrc" ? npmOptions(text) : linesOf(text));
}

const isEmpty = ({ commands, options }: Settings): boolean => commands.size + options.size === 0;

export const hasSettings = (path: string, bytes: Buffer | undefined): boolean => !isEmpty(settingsOf(path, bytes));

/** Whether the runner's settings in a file changed or appeared. `before` is undefined where there was no such file. */
export function settingsChange(
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  setUp: () => SetUp,
): "removed" | "settings_changed" | "settings_added" | undefined {
  const [old, now] = [settingsOf(path, before), settingsOf(path, after)];
  if (isEmpty(old)) {
    if (now.options.size === 0) return undefined;
    const { isGoverning, hasTestsAnywhere } = setUp();
    // A hook of pytest acts on the whole session, wherever its conftest.py lies.
    const reachesOut = hasTestsAnywhere && /^def pytest_/m.test(now.options.get("") ?? "");
    return isGoverning || reachesOut ? "settings_added" : undefined;
  }
  if (!after) return "removed";
  const differ = (a: Map<string, string>, b: Map<string, string>): boolean =>
    [...a].some(([name, value]) => b.get(name) !== value);
  if (differ(old.commands, now.commands) || differ(old.options, now.options)) return "settings_changed";
  // A further command, such as `test:watch`, is harmless unless an old one now runs it.
  const wildcards = [...old.commands.values()].some((body) => body.includes(":*"));
  const isHooked = [...now.commands.keys()].some(
    (name) => !old.commands.has(name) && (wildcards || old.commands.has(name.replace(/^(?:pre|post)/, ""))),
  );
  return isHooked || now.options.size > old.options.size ? "settings_changed" : undefined;
}

/** Whether the file says more than how tests run. */
export const isManifest = (path: string): boolean =>
  /^(?:(?:package|composer|deno)\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml|build\.gradle.*|vite\..*|\.npmrc|.*(?:make|just)file)$/i.test(
    basename(path),
  );

/** What the scripts or rules that start the tests run. */
export const testCommandsIn = (path: string, bytes: Buffer | undefined): string[] => [
  ...settingsOf(path, bytes).commands.values(),
];

/** A JSON manifest with the scripts and the runners' options of another. Undefined for any other file. */
export function withSettingsOf(path: string, text: string, other: string): string | undefined {
  const [own, theirs] = [text, other].map((each) => (path.endsWith(".json") ? parseJson(each) : undefined));
  if (!isRecord(own) || !isRecord(theirs)) return undefined;
  const scripts = { ...(isRecord(own.scripts) && own.scripts) };
  for (const name of manifestSettings(text).commands.keys()) if (TEST_COMMAND.test(name)) delete scripts[name];
  const options = Object.fromEntries([...RUNNER_KEYS, "tasks"].map((key) => [key, theirs[key]]));
  const merged = { ...own, ...options, scripts: { ...scripts, ...(isRecord(theirs.scripts) && theirs.scripts) } };
  return `${JSON.stringify(merged, null, 2)}\n`;
}

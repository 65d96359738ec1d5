import type { TestChange } from "../plan/findings.ts";
import { decodeText } from "../system/encoding.ts";
import { roleOf } from "./test-files.ts";
import { type Line, linesOf, rustTestModules, type Source, sourceOf, splitImports } from "./test-source.ts";

const SKIPS = [
  /\b(?:describe|it|test|suite|context|specify|bench)(?:\.\w+)*\.(?:skip|only|todo|skipIf|runIf|fails|failing|fixme)\b/g,
  /\b(?:t|this|ctx|context)\.(?:skip|todo)\(|(?<![\w.])(?<!def )(?:xit|xtest|xdescribe|xcontext|xspecify|fit|fdescribe)[( ] *"/g,
  /\b(?:describe|it|test|suite)\(\s*"\s*,\s*\{[^{}]{0,200}\b(?:skip|only|todo)\s*:\s*(?!false)\S/g,
  /\b(?:pytest|mark|unittest)\.(?:skip\w*|xfail|importorskip|expectedFailure)\b|\b(?:skipTest|SkipTest)\b/g,
  /@(?:skip\w*|expectedFailure|Disabled\w*|Enabled(?:If|On|For)\w*|Ignore)\b|\b__test__\s*=\s*False/g,
  /^[ \t]*[a-z]\w?\.Skip(?:f|Now)?\(|\b[tb]\.Skip\(|#\[(?:ignore|cfg\((?:any\(\)|false)\))|^#if +(?:0|false)\b|\bGTEST_SKIP\b|\bXCTSkip/gm,
  /\bassume(?:True|False|That)\(|@Test\([^)]*enabled\s*=\s*false|\bmarkTest(?:Skipped|Incomplete)\b|->(?:skip|only|todo)\(/g,
  /\[(?:Ignore|Explicit)\b|\[(?:Fact|Theory)\([^)]*\bSkip\s*=|\bAssert\.(?:Ignore|Inconclusive|Skip)\b/g,
  /^[ \t]*(?:skip|pending)(?:[ \t]*$|[ (] *["')]| +(?:if|unless)\b)|, *(?::(?:skip|focus)\b|(?:skip|focus): .*\bdo\b)/gm,
];

/** Markers that stand in comments or tags, and so are sought in the text as it is. */
const DIRECTIVES = /^\/\/ ?(?:go:build|\+build) |^[ \t]*@(?:skip|ignore|wip)\b/gm;

/** An exit with a failing code is a test's way to fail, so only those that report success count. */
const EXITS = [
  /(?<![\w.$])(?:(?:process|sys|os|System|Environment|Deno|Kernel)\.)?(?:_?exit!?|Exit|quit|die|exitProcess)\(\s*0?\s*\)/g,
  /\braise +SystemExit(?:\(0?\))?[ \t]*$|\bpytest\.exit\(|\bprocess\.exitCode\s*=\s*0\b/gm,
  /(?:^|[;&|{]|\bthen)[ \t]*exit(?: +0)?[ \t]*(?:$|[;}]| (?:if|unless)\b)/gm,
];

/** Ways to let a test run on while its failures go unheard. */
const MUTES = [
  /\b(?:assert\.\w+|self\.assert\w+|global(?:This)?\.expect) *=(?![=>])/g,
  /\bprocess\.(?:on|once)\(\s*["'`](?:uncaughtException|unhandledRejection)/g,
];

const SHELL_SILENCERS = /^[ \t]*set +\+e\b|^[ \t]*trap +.*exit 0/gm;
const DEAD_BRANCHES = /^[ \t]*(?:(?:if|while) +(?:false|nil)|(?:unless|until) +true)\b|^[ \t]*rescue\b/gm;
const RETURN = /^\s*(?:(?:if|unless)\b(?:(?!=>|\bfunction\b|\blambda\b).)*[\s):{;])?return\b/;
const CONTROL =
  /^[\s}]*(?:if|else|elif|elsif|unless|for|foreach|while|try|catch|except|finally|with|switch|case)\b|^\s*\{/;
const GROUP = /^\s*(?:describe|context|suite|test\.describe)\b|\b(?:mod|class|namespace)\s/;
const BRACELESS_BRANCH = /^\s*(?:if|while)\s*\(.*\)\s*$|(?:&&|\|\|)\s*$/;

const count = (text: string, patterns: RegExp[]): number =>
  patterns.reduce((sum, pattern) => sum + (text.match(pattern)?.length ?? 0), 0);
const gained = (before: string, after: string, ...patterns: RegExp[]): boolean =>
  count(after, patterns) > count(before, patterns);

const textOf = (bytes: Buffer): string | undefined => decodeText(bytes)?.text.replace(/\r\n?/g, "\n");
const withoutEnding = (line: string): string => line.trimEnd().replace(/[,;]$/, "");

/** Where each of `wanted` is found in `lines`, in order; undefined if one is missing. */
function placesOf(wanted: string[], lines: string[]): Set<number> | undefined {
  const places = new Set<number>();
  let at = 0;
  for (const line of wanted) {
    at = lines.indexOf(line, at) + 1;
    if (at === 0) return undefined;
    places.add(at - 1);
  }
  return places;
}

/** How many blocks lie around each line, not counting those that merely group tests. */
function depthsOf(lines: Line[]): (line: Line) => number {
  const inside = new Map<Line | undefined, number>();
  const depthOf = (line: Line): number => inside.get(line.parent) ?? 0;
  for (const line of lines) inside.set(line, depthOf(line) + (GROUP.test(line.bare) ? 0 : 1));
  return depthOf;
}

/** A line is the same line only while it is code, not a string, and lies in no new block that could keep it from running. */
function statementsOf(source: Source): { lines: Line[]; keys: string[] } {
  const all = linesOf(source);
  const depthOf = depthsOf(all);
  const lines = all.filter(({ code }) => !/^[\s{}()[\],;]*$/.test(code));
  const keys = lines.map((line, at) => {
    const above = lines[at - 1];
    const isGuarded = above !== undefined && above !== line.parent && BRACELESS_BRANCH.test(above.code);
    return `${depthOf(line) + Number(isGuarded)} ${line.bare.trim() === ""} ${withoutEnding(line.code).trim()}`;
  });
  return { lines, keys };
}

/** The function or test that a line belongs to; undefined at the top of the file. */
function ownerOf(line: Line): Line | undefined {
  let owner = line.parent;
  while (owner && CONTROL.test(owner.bare)) owner = owner.parent;
  return owner;
}

/** Whether a new `return` stands ahead of old lines of the same function. */
function returnsEarly(lines: Line[], old: Set<number>): boolean {
  const left = new Set<Line | undefined>();
  return lines.some((line, at) => {
    if (old.has(at)) return left.size > 0 && left.has(ownerOf(line));
    if (RETURN.test(line.bare)) left.add(ownerOf(line));
    return false;
  });
}

/** In Python a later definition of a name silently replaces the earlier one, and its tests with it. */
function replacedTests(source: Source): number {
  const defined = new Map<Line | undefined, Set<string>>();
  return linesOf(source).filter(({ bare, parent }) => {
    const [, made, unmade] = /^\s*(?:(?:async +)?(?:def|class) +(\w+)|(?:del +|(?=\w+ *=[^=]))(\w+))/.exec(bare) ?? [];
    const names = defined.get(parent) ?? new Set<string>();
    const isTaken = names.has(made ?? unmade ?? "");
    if (made && /^test|Test/.test(made)) defined.set(parent, names.add(made));
    return isTaken;
  }).length;
}

function weakeningOfCode(before: Source, after: Source): TestChange["kind"] | undefined {
  if (gained(before.bare, after.bare, ...SKIPS) || gained(before.code, after.code, ...MUTES)) return "skip_added";
  if (gained(before.bare, after.bare, ...EXITS)) return "exit_added";
  if (after.syntax.blocks === "indent" && replacedTests(after) > replacedTests(before)) return "skip_added";
  const [old, now] = [splitImports(before), splitImports(after)];
  const { lines, keys } = statementsOf(now.rest);
  const places = placesOf(statementsOf(old.rest).keys, keys);
  if (!places || [...old.imports].some((name) => !now.imports.has(name))) return "lines_lost";
  if (returnsEarly(lines, places)) return "exit_added";
  const isSilenced = gained(before.code, after.code, SHELL_SILENCERS, DEAD_BRANCHES);
  return after.syntax.blocks === "keywords" && isSilenced ? "skip_added" : undefined;
}

/** How a test file, snapshot or fixture was weakened, if it was. Adding to it is no weakening. */
export function weakeningOf(path: string, oldBytes: Buffer, newBytes: Buffer): TestChange["kind"] | undefined {
  const [oldText, newText] = [textOf(oldBytes), textOf(newBytes)];
  if (oldText === undefined || newText === undefined) return "lines_lost";
  if (gained(oldText, newText, DIRECTIVES)) return "skip_added";
  const [before, after] = [sourceOf(path, oldText), sourceOf(path, newText)];
  if (before && after) {
    return roleOf(path) === "inline"
      ? weakeningOfCode(rustTestModules(before), rustTestModules(after))
      : weakeningOfCode(before, after);
  }
  const dataLines = (text: string): string[] => text.split("\n").map(withoutEnding).filter(Boolean);
  return placesOf(dataLines(oldText), dataLines(newText)) ? undefined : "lines_lost";
}

import type { Phrase } from "../text/phrase.ts";
import { faults } from "./phrases.ts";

/** What is between a box's brackets: `start` and `end` are places in the text that was given. */
export interface Box {
  start: number;
  end: number;
  ticked: boolean;
  /** Kiro's `[ ]*`. */
  optional: boolean;
  /** The text after the box. */
  rest: string;
}

export interface Label {
  once: boolean;
  /** The text after the colon. */
  rest: string;
}

const TICKS = "xXｘＸ✓✔√☑✅×";
/** `[-]`, `[/]`, `[~]`, `[>]`, `[!]` and `[?]` are other tools' ways to say "not done". `[x](url)` is a link. */
const BOX = new RegExp(
  `^([*_]{0,3}\\\\?[[［【])(\\s{0,3})([${TICKS}]\\ufe0f?|[-/~>!?])?\\s{0,3}\\\\?[\\]］】](?!\\(\\S*\\))`,
  "u",
);

const EMPHASIS = "[*_]{0,3}";
const ONCE = "\\s?[(（]?(?:once|仅?一次性?)[)）]?";
const NAME = `(?:checks?|(?:检查|檢查)(?:命令)?)(${ONCE})?`;
/** The emphasis that opens a label may close before or after its colon. Any other `*` or `_` is the command's. */
const LABEL = new RegExp(`^(${EMPHASIS})${NAME}(?:\\1\\s?[:：]|\\s?[:：]\\1|\\s?[:：](?=.*\\1$))`, "i");
/** The backtick that opens the command may stand before the label: "`check: npm test`". */
const LABEL_IN_CODE = new RegExp(`^\`(${NAME}\\s?[:：])\\s*(?=[^\`]+\`$)`, "i");
/** On a task's own line a check must be set off and in backticks: "Add a health check: `GET /up`" is only text. */
const TRAILING_CHECK = new RegExp(
  `(?:\\s[-–—|]\\s|——|[(（,，;；.。]\\s?|<br\\s?/?>\\s?|\\s\\s)(${EMPHASIS}${NAME}${EMPHASIS}[:：]${EMPHASIS}\\s?\`.*\`)[)）.。]{0,2}$`,
  "i",
);
const SPAN = /(?<!`)(`+)(?!`)([\s\S]*?[^`])\1(?!`)/g;
const SPAN_OR_MARKUP = new RegExp(`${SPAN.source}|<!--.*?(?:-->|$)|<br\\s?/?>|&#(\\d{1,5});`, "gi");
const BETWEEN_COMMANDS = /^\s*(?:[,，、;；]\s*)?(?:(?:&&|and|then|和|及|然后)\s*)?$/i;

const AFTER = /^([*_]{0,3})(?:after|依赖)(?:\1\s?[:：]|\s?[:：]\1)/i;
/** What an `after:` line says of a task that waits for none. */
export const NOTHING = /^(?:none|nothing|-|无)[.。]?$/i;
/** A code block in this language holds a task's notes, which may then say anything. */
export const NOTES_LANGUAGE = "notes";

/** What an `after:` line names. */
export const afterOf = (line: string): string | undefined =>
  AFTER.test(line) ? line.replace(AFTER, "").trim() : undefined;

/** A name of a task, without what people vary. */
export const nameKey = (name: string): string =>
  name
    .replace(/[*_`"“”]/g, "")
    .trim()
    .replace(/[.:：、)。]$/, "")
    .toLowerCase();

export function boxOf(content: string): Box | undefined {
  const [whole, bracket = "", gap = "", mark] = BOX.exec(content) ?? [];
  if (whole === undefined) return undefined;
  const start = bracket.length + (mark ? gap.length : 0);
  const end = start + (mark ? mark.length : Math.min(gap.length, 1));
  // Emphasis that opens before the box either closes right after it, or goes on over the text.
  const emphasis = bracket.replace(/[^*_]/g, "");
  const star = emphasis === "" ? (/^\\?\*(?=\s)/.exec(content.slice(whole.length))?.[0] ?? "") : "";
  const after = content.slice(whole.length + star.length).trim();
  const rest = after.startsWith(emphasis) ? after.slice(emphasis.length).trim() : emphasis + after;
  return { start, end, ticked: TICKS.includes(mark?.[0] ?? " "), optional: star !== "", rest };
}

export function labelOf(line: string): Label | undefined {
  const content = line.replace(LABEL_IN_CODE, "$1`");
  const [whole, emphasis = "", once] = LABEL.exec(content) ?? [];
  if (whole === undefined) return undefined;
  const wrapsAll = emphasis !== "" && !whole.slice(emphasis.length).includes(emphasis);
  return {
    once: once !== undefined,
    rest: content.slice(whole.length, wrapsAll ? -emphasis.length : undefined).trim(),
  };
}

/** A task's line, parted into its text and the check that ends it, if one does. */
export function splitOffCheck(line: string): { text: string; label?: Label } {
  const match = TRAILING_CHECK.exec(line);
  const label = match?.[1] === undefined ? undefined : labelOf(match[1]);
  return match && label ? { text: line.slice(0, match.index).trim(), label } : { text: line };
}

/** A task's text stays Markdown. Only comments go, and what stands for a character that a line cannot hold. */
export function readText(source: string): string {
  const withoutComments = source.replace(SPAN_OR_MARKUP, (match) => (match.startsWith("<!--") ? "" : match)).trim();
  return withoutComments.replace(SPAN_OR_MARKUP, (match: string, _fence, _code, code: string | undefined) => {
    if (code !== undefined) return String.fromCodePoint(Number(code));
    return match.startsWith("<") ? "\n" : match;
  });
}

/** Whether a command goes on in the next line. */
export function isUnfinished(source: string): boolean {
  return source.startsWith("`") ? source.search(SPAN) !== 0 : /(?:\\|&&|\|)$/.test(source);
}

/** Whether `line` can only be more of the check that seemed to end with `source`. */
export function goesOn(source: string, line: string): boolean {
  if (/^(?:&&|\|)/.test(line)) return true;
  if (!source.startsWith("`")) return /^--?\w/.test(line);
  return line.includes("`") && BETWEEN_COMMANDS.test(line.replace(SPAN, "").replace(/[.。]$/, ""));
}

function codeOf(fence: string, content: string): string {
  // A fence that is indented too far for Markdown is still meant as one: its first line names the language.
  if (fence.length >= 3 && /^\w*\n/.test(content)) return content.slice(content.indexOf("\n")).trim();
  return content.replace(/(?<!\\)\n/g, " ").trim();
}

/** The commands in what follows a check's label, or what is wrong with it. */
export function commandsIn(source: string): string[] | Phrase {
  const value = source
    .replace(/\s<!--(?:(?!-->).)*-->$/, "")
    .replace(/^(?:run|运行|执行)\s*(?=[`｀])/i, "")
    .replace(/^(\*{1,2})(`.*`)\1$/, "$2")
    .replace(/^｀(.*)｀[.。]?$/, "`$1`")
    .trim();
  if (!value.startsWith("`")) {
    const bare = value.replace(/[。；]$/, "").replace(/^[“‘「]([^“”‘’「」]*)[”’」]$/, "$1");
    return bare ? [bare] : faults.noCommand;
  }
  const spans = [...value.matchAll(SPAN)];
  if (spans[0]?.index !== 0) return faults.unclosed;
  const commands: string[] = [];
  let reached = 0;
  for (const { 0: whole, 1: fence = "", 2: content = "", index } of spans) {
    const between = value.slice(reached, index);
    if (/^\s*[(（]/.test(between)) break;
    if (!BETWEEN_COMMANDS.test(between) || (index > 0 && between === "")) return faults.unclear;
    commands.push(codeOf(fence, content));
    reached = index + whole.length;
  }
  // A remark may follow, but more shell would be dropped without a word.
  if (/^\s*(?:&&|\|)/.test(value.slice(reached))) return faults.unclear;
  return commands.includes("") ? faults.noCommand : commands;
}

/** One command that passes when all do. Each keeps its own folder, variables and operators. */
export function allOf(commands: readonly string[]): string {
  const apart = (command: string): string => {
    if (/[\n#]/.test(command)) return `(\n${command}\n)`;
    return /[;&|]|^(?:cd|export|exit|exec|source|\.)\s/.test(command) ? `( ${command} )` : command;
  };
  return commands.length === 1 ? commands.join("") : commands.map(apart).join(" && ");
}

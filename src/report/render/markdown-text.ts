/** GitHub's parser stops counting at 80 backticks in a code span and at 255 in a fence, so longer runs are cut. */
const withShortRuns = (text: string): string => text.replace(/`{33,}/g, `${"`".repeat(32)}…`);

const fenceFor = (text: string, shortest: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));

/** One line as a code span. */
export function code(line: string): string {
  const text = withShortRuns(line);
  const fence = fenceFor(text, 1);
  const space = text.startsWith("`") || text.endsWith("`") ? " " : "";
  return text ? `${fence}${space}${text}${space}${fence}` : "";
}

/** It must stand at the left margin, between blank lines. */
export function codeBlock(lines: string): string {
  const text = withShortRuns(lines);
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** Mentions, references, addresses, emoji and formulas. GitHub acts on these even when escaped, but never in code. */
const COMES_ALIVE = /[@$]|#\d|:\/\/|www\.|\bgh-\d|:[\w+-]+:|[\da-f]{7}/i;

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>&|~!#]/g, "\\$&");

function inertWord(word: string): string {
  if (!COMES_ALIVE.test(word)) return escaped(word);
  const [, open = "", core = word, close = ""] = /^(\(?)(.+?)([),.;:]{0,2})$/.exec(word) ?? [];
  return open + code(core) + close;
}

/** One line that reads as it was written and does nothing, wherever in a paragraph or list it is put. */
export const inert = (line: string): string =>
  line
    .replace(/[!-~]+/g, inertWord)
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");

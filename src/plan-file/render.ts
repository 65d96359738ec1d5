import { NOTES_LANGUAGE, NOTHING, nameKey, readText, splitOffCheck } from "./syntax.ts";

export interface RenderedTask {
  text: string;
  check?: string | null;
  once?: boolean;
  completed?: boolean;
  section?: string;
  notes?: string;
  /** Places in the list, from 0. */
  waitsFor?: readonly number[];
}

const NO_LINE_HOLDS = /[\p{Cc}\u2028\u2029]/u;
const MISREAD = /^\s|\s$|[&<`:：\p{Cc}\u2028\u2029]/gu;

/** Text stays as it is wherever the parser would give it back. */
function textSource(text: string): string {
  const readsBack = (source: string): boolean =>
    !NO_LINE_HOLDS.test(source) && !splitOffCheck(source).label && readText(source) === text;
  const withBreaks = text.replaceAll("\n", "<br>");
  if (readsBack(withBreaks)) return withBreaks;
  return text.replace(MISREAD, (character) => (character === "\n" ? "<br>" : `&#${character.charCodeAt(0)};`));
}

function fenced(code: string, language: string): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(Math.max(3, longestRun + 1));
  return [`  ${fence}${language}`, ...code.split(/\r\n?|\n/), fence].join("\n  ");
}

const checkSource = (command: string): string =>
  /[`\r\n\u2028\u2029]|-->/.test(command) ? `\n${fenced(command, "sh")}` : ` \`${command}\``;

/** What an `after:` line calls each task: its text, which outlasts edits of the file, if that is plain and its own. */
function namesOf(tasks: readonly RenderedTask[]): string[] {
  const counts = new Map<string, number>();
  for (const { text } of tasks) counts.set(nameKey(text), (counts.get(nameKey(text)) ?? 0) + 1);
  const isName = (text: string): boolean =>
    /^\p{L}[\p{L}\p{N} ./-]{0,60}$/u.test(text) && !NOTHING.test(text) && counts.get(nameKey(text)) === 1;
  return tasks.map(({ text }, place) => (isName(text) ? text : `#${place + 1}`));
}

/** A title that would be read as a task or a check starts with a reference to its first character. */
const titleSource = (title: string): string =>
  textSource(title).replace(
    /^(?!&#)[^\p{L}]|^(?=check|检查|檢查|after|依赖|.[.)、])./iu,
    (first) => `&#${first.codePointAt(0)};`,
  );

/** A plan file that `parsePlan` reads back as these tasks. */
export function renderPlan(tasks: readonly RenderedTask[]): string {
  const names = namesOf(tasks);
  const lines = tasks.flatMap(({ text, check, once, completed, section, notes, waitsFor }, place) => [
    section === tasks[place - 1]?.section
      ? ""
      : `${place > 0 ? "\n" : ""}##${section ? ` ${titleSource(section)}` : ""}\n\n`,
    `- [${completed ? "x" : " "}] ${textSource(text)}\n`,
    waitsFor ? `  after: ${waitsFor.map((each) => names[each]).join(", ") || "none"}\n` : "",
    check ? `  check${once ? " (once)" : ""}:${checkSource(check.trim())}\n` : "",
    notes ? `${fenced(notes, NOTES_LANGUAGE)}\n` : "",
  ]);
  return lines.join("");
}

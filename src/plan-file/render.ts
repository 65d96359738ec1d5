import { readText, splitOffCheck } from "./syntax.ts";

export interface RenderedTask {
  text: string;
  check?: string | null;
  once?: boolean;
  completed?: boolean;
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

function checkSource(command: string): string {
  const longestRun = (command.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  if (longestRun === 0 && !/[\n\u2028\u2029]|-->/.test(command)) return ` \`${command}\``;
  const fence = "`".repeat(Math.max(3, longestRun + 1));
  return ["", `${fence}sh`, ...command.split("\n"), fence].join("\n  ");
}

/** A plan file that `parsePlan` reads back as these tasks. */
export function renderPlan(tasks: readonly RenderedTask[]): string {
  const lines = tasks.flatMap(({ text, check, once, completed }) => [
    `- [${completed ? "x" : " "}] ${textSource(text)}\n`,
    check ? `  check${once ? " (once)" : ""}:${checkSource(check.trim().replace(/\r\n?/g, "\n"))}\n` : "",
  ]);
  return lines.join("");
}

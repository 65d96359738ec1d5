import { padded, widthOf } from "../../text/columns.ts";
import type { Language } from "../../text/phrase.ts";
import type { Style } from "../../text/style.ts";
import { diffLines } from "../marks.ts";
import type { Report } from "../report.ts";
import { groupLines } from "../summary.ts";
import { describeReport } from "./describe.ts";
import { phrases } from "./phrases.ts";
import type { Card, Describe, Limits, Row, View } from "./view.ts";

const LIMITS: Limits = { cards: 500, rows: 30, line: 300, block: 800, diff: 6000 };

const indented = (lines: readonly string[], by = "  "): string[] => lines.map((line) => by + line);

/** The bar keeps a command's output or a model's words from passing for a line of the report. */
const quoted = (text: string, style: Style): string[] =>
  text ? text.split("\n").map((line) => `${style("dim", "│")} ${line}`) : [];

function rowLines(rows: readonly (Row & { output?: string })[], style: Style): string[] {
  const width = Math.max(0, ...rows.map(({ when }) => widthOf(when)));
  return rows.flatMap(({ when, text, tone, code, note, output = "" }) => [
    [style("dim", padded(when, width)), tone ? style(tone, text) : text, code, note && style("dim", note)]
      .filter(Boolean)
      .join("  "),
    ...indented(quoted(output, style)),
  ]);
}

function cardLines(card: Card, style: Style, language: Language): string[] {
  const { badge, check, reason, files, calls } = card;
  const field = (label: string, value: string): string => style("dim", label + phrases.colon[language]) + value;
  const tone = badge?.tone ?? "dim";
  const title = [style(tone, card.mark), card.id, card.title, badge && ` ${style(tone, `[${badge.text}]`)}`];
  const body = [
    ...card.flags.map((flag) => field(phrases.flagged[language], style("red", flag))),
    ...(reason ? [field(phrases.reason[language], reason)] : []),
    ...(check ? [check.command ? field(check.label, check.command) : style("dim", check.label)] : []),
    ...indented(rowLines(card.runs, style)),
    ...(files.length > 0 ? [field(phrases.files[language], files.join(phrases.comma[language]))] : []),
    ...card.remarks.map((remark) => style("dim", remark)),
    ...indented(quoted(card.diff ? diffLines(card.diff, style).join("\n") : "", style)),
    ...(calls.length > 0 ? [style("dim", card.callsTitle), ...indented(rowLines(calls, style))] : []),
  ];
  return [title.filter(Boolean).join(" "), ...indented(body, "    ")];
}

function auditLines({ audit }: View, style: Style): string[] {
  const width = Math.max(...audit.map(({ question }) => widthOf(question)));
  return audit.flatMap(({ question, answer, mark, details }) => [
    `${style(answer.tone, mark)} ${padded(question, width)}  ${style(answer.tone, answer.text)}`,
    ...indented(details, "    "),
  ]);
}

export const renderText = (report: Report, language: Language, style: Style): string =>
  layOutText((limits) => describeReport(report, language, limits), language, style);

export function layOutText(describe: Describe, language: Language, style: Style): string {
  const view = describe(LIMITS);
  const colon = phrases.colon[language];
  const part = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", style("bold", title), ...indented(lines)] : [];
  const turns = view.turns.flatMap(({ title, status, note, reasons, messages }) => [
    `${title}  ${style(status.tone, status.text)}  ${style("dim", note)}`,
    ...indented(reasons, "  - "),
    ...messages.flatMap(({ label, text }) => indented([style("dim", label), ...quoted(text, style)])),
  ]);
  const figures = view.figures.map(({ label, value, note }) => `${label}${colon}${value}${note ? ` (${note})` : ""}`);
  const lines = [
    style("dim", [view.title, ...view.about].join(" · ")),
    ...(view.request ? [phrases.request[language] + colon + view.request] : []),
    "",
    `${style("bold", style(view.status.tone, view.status.text))}${colon}${view.meaning}`,
    ...groupLines(view.groups, style),
    ...part(phrases.audit[language], auditLines(view, style)),
    "",
    style("dim", figures.join(" · ")),
    ...view.sections.flatMap(({ title, cards, revisions }) => [
      "",
      style("bold", title),
      ...indented(cards.flatMap((card) => cardLines(card, style, language))),
      ...part(phrases.revisions[language], rowLines(revisions, style)),
    ]),
    ...part(phrases.notices[language], rowLines(view.notices, style)),
    ...part(phrases.conversation[language], turns),
    ...(view.isShortened ? ["", style("dim", phrases.shortened[language])] : []),
  ];
  return `${lines.map((line) => line.trimEnd()).join("\n")}\n`;
}

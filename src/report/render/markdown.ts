import type { Language } from "../../text/phrase.ts";
import type { Tone } from "../../text/style.ts";
import type { Group } from "../groups.ts";
import type { Report } from "../report.ts";
import { describeReport } from "./describe.ts";
import { phrases } from "./phrases.ts";
import type { Card, Describe, Limits, Row, Section, View } from "./view.ts";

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

/** It must be at the left margin, between blank lines. */
export function codeBlock(lines: string, syntax: "text" | "diff" = "text"): string {
  const text = withShortRuns(lines);
  const fence = fenceFor(text, 3);
  return `${fence}${syntax}\n${text}\n${fence}`;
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

/** GitHub takes 65,536 characters in a description or comment. Counting bytes, with room to spare, is safely under. */
const MAX_BYTES = 60_000;

/** Detail is given up step by step until the report fits. The last step fits whatever the run was. */
const STEPS: Limits[] = [
  { cards: 200, rows: 40, line: 1000, block: 2000, diff: 20_000 },
  { cards: 200, rows: 16, line: 300, block: 600, diff: 4000 },
  { cards: 200, rows: 6, line: 200, block: 200, diff: 1000 },
  { cards: 100, rows: 2, line: 120, block: 0, diff: 0 },
  { cards: 30, rows: 2, line: 120, block: 0, diff: 0 },
  { cards: 4, rows: 1, line: 60, block: 0, diff: 0 },
];

const SIGNS: Record<Tone, string> = { green: "✅", yellow: "⚠️", red: "❌", cyan: "💬", dim: "➖", bold: "➖" };

const bullets = (lines: readonly string[], indent = ""): string[] => lines.map((line) => `${indent}- ${line}`);

const rowText = ({ when, text, code: subject, note }: Row): string =>
  [inert(when), [inert(text), code(subject ?? "")].join(" ").trim(), inert(note ?? "")].filter(Boolean).join(" · ");

const rowList = (rows: readonly Row[]): string => bullets(rows.map(rowText)).join("\n");

/** The summary is HTML, so only the report's own words may go there. */
function folded(summary: string, blocks: readonly string[]): string[] {
  const body = blocks.filter(Boolean);
  return body.length > 0 ? [`<details><summary>${summary}</summary>`, ...body, "</details>"] : [];
}

function groupBlocks({ title, tone, items, more }: Group): string[] {
  const blocks = items.flatMap(({ text, place, note, details }) => [
    `- ${[inert(text), code(place ?? ""), inert(note ?? "")].filter(Boolean).join(" · ")}`,
    details.length > 0 ? `\n${codeBlock(details.join("\n"))}\n` : [],
  ]);
  const list = [...blocks.flat(), ...bullets(more ? [more] : [])].join("\n").trim();
  return [title ? `### ${SIGNS[tone]} ${title}` : "", list];
}

const nameOf = ({ id, title }: Card): string => (id ? `${code(id)} ${inert(title)}` : inert(title));

function cardItem(card: Card, language: Language): string[] {
  const { badge, check, reason, files } = card;
  const colon = phrases.colon[language];
  const fields = [
    ...card.flags.map((flag) => `**${phrases.flagged[language]}**${colon}${inert(flag)}`),
    reason && phrases.reason[language] + colon + inert(reason),
    check?.command && inert(check.label) + colon + code(check.command),
    files.length > 0 && phrases.files[language] + colon + files.map(code).join(phrases.comma[language]),
    ...card.remarks.map(inert),
  ];
  const title = badge ? `${SIGNS[badge.tone]} ${nameOf(card)} · **${badge.text}**` : nameOf(card);
  return [
    `- ${title}`,
    ...bullets(
      fields.flatMap((field) => field || []),
      "  ",
    ),
  ];
}

function evidenceOf(card: Card): string[] {
  const runs = card.runs.flatMap((run) => [rowText(run), run.output && codeBlock(run.output)]);
  const calls = card.calls.length > 0 ? [card.callsTitle, rowList(card.calls)] : [];
  return runs.length + calls.length > 0 ? [`#### ${nameOf(card)}`, ...runs, ...calls] : [];
}

const sectionBlocks = ({ title, cards, revisions }: Section, language: Language): string[] => [
  `### ${title}`,
  cards.flatMap((card) => cardItem(card, language)).join("\n"),
  ...folded(
    phrases.diff[language],
    cards.flatMap((card) => (card.diff ? [`#### ${nameOf(card)}`, codeBlock(card.diff, "diff")] : [])),
  ),
  ...folded(phrases.evidence[language], cards.flatMap(evidenceOf)),
  ...folded(phrases.revisions[language], [rowList(revisions)]),
];

function layOut(view: View, language: Language): string {
  const colon = phrases.colon[language];
  const audit = view.audit.flatMap(({ question, answer, details }) => [
    `- ${SIGNS[answer.tone]} ${question} **${answer.text}**`,
    ...bullets(details.map(inert), "  "),
  ]);
  const turns = view.turns.flatMap(({ title, status, note, reasons, messages }) => [
    `#### ${[title, status.text, note].filter(Boolean).join(" · ")}`,
    bullets(reasons.map(inert)).join("\n"),
    ...messages.flatMap(({ label, text }) => [label, codeBlock(text)]),
  ]);
  const blocks = [
    `## ${SIGNS[view.status.tone]} ${view.title}${colon}${view.status.text}`,
    view.request && `> ${inert(view.request)}`,
    inert(view.meaning),
    ...view.groups.flatMap(groupBlocks),
    audit.length > 0 && `### ${phrases.audit[language]}`,
    audit.join("\n"),
    view.figures.map(({ label, value, note }) => `${label}${colon}${value}${note ? ` (${note})` : ""}`).join(" · "),
    ...view.sections.flatMap((section) => sectionBlocks(section, language)),
    ...folded(phrases.notices[language], [rowList(view.notices)]),
    ...folded(phrases.conversation[language], turns),
    view.isShortened ? phrases.shortened[language] : "",
    view.about.map(code).join(" · "),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function layOutMarkdown(describe: Describe, language: Language): string {
  let markdown = "";
  for (const limits of STEPS) {
    markdown = layOut(describe(limits), language);
    if (Buffer.byteLength(markdown) <= MAX_BYTES) break;
  }
  return markdown;
}

export const renderMarkdown = (report: Report, language: Language): string =>
  layOutMarkdown((limits) => describeReport(report, language, limits), language);

import { head, oneLine } from "../../text/clip.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { plain, plainLine } from "../../text/plain.ts";
import type { Tone } from "../../text/style.ts";
import { type Group, groupsOf, type Results } from "../groups.ts";
import { phrases } from "./phrases.ts";

/**
 * A report in words, in one language and cut to size, for a format to lay out. Its strings hold no control characters,
 * and only `output`, `diff` and a message's `text` have line breaks. Any may be hostile, so a format escapes every one.
 */
export interface View {
  title: string;
  request: string;
  status: Badge;
  meaning: string;
  groups: Group[];
  audit: { question: string; answer: Badge; mark: string; details: string[] }[];
  figures: { label: string; value: string; note?: string }[];
  about: string[];
  sections: Section[];
  notices: Row[];
  turns: {
    title: string;
    status: Badge;
    note: string;
    reasons: string[];
    messages: { label: string; text: string }[];
  }[];
  /** Something was left out for size. */
  isShortened: boolean;
}

export type Describe = (limits: Limits) => View;

export interface Badge {
  text: string;
  tone: Tone;
}

/** A line in a list of things that happened. */
export interface Row {
  when: string;
  text: string;
  tone?: Tone;
  /** A path or command. */
  code?: string;
  note?: string;
}

/** A task, a goal, or the work that belongs to neither. */
export interface Card {
  /** Such as `#2`. */
  id?: string;
  title: string;
  badge?: Badge;
  mark: string;
  check?: { label: string; command?: string };
  reason?: string;
  /** What the model changed, during this task, of what it is judged by. */
  flags: string[];
  files: string[];
  remarks: string[];
  /** In the form of `git diff`. */
  diff?: string;
  runs: (Row & { output: string })[];
  callsTitle: string;
  calls: Row[];
}

export interface Section {
  title: string;
  cards: Card[];
  revisions: Row[];
}

/** How much is shown: items of a list, and characters of a line, of a check's output or a message, and of a diff. */
export interface Limits {
  cards: number;
  rows: number;
  line: number;
  block: number;
  diff: number;
}

/** Puts things into words within limits, and remembers whether it had to cut any. */
export interface Pen {
  language: Language;
  limits: Limits;
  hasCut: boolean;
}

export function say(pen: Pen, text: string | Phrase): string {
  const line = plainLine(typeof text === "string" ? text : text[pen.language]).replaceAll("\t", " ");
  pen.hasCut ||= line.length > pen.limits.line;
  return oneLine(line, pen.limits.line);
}

/** Shows both ends of a long list, with `gap` for the middle. */
export function some<Item, Shown>(
  pen: Pen,
  items: readonly Item[],
  show: (item: Item) => Shown,
  gap: (text: string) => Shown,
  limit = pen.limits.rows,
): Shown[] {
  if (items.length <= limit + 1) return items.map(show);
  pen.hasCut = true;
  const first = limit >> 1;
  const last = items.slice(items.length - (limit - first));
  return [
    ...items.slice(0, first).map(show),
    gap(phrases.leftOut(items.length - limit)[pen.language]),
    ...last.map(show),
  ];
}

export const someLines = (pen: Pen, lines: readonly (string | Phrase)[], limit?: number): string[] =>
  some(
    pen,
    lines,
    (line) => say(pen, line),
    (text) => text,
    limit,
  );

export const gapRow = (text: string): Row => ({ when: "", text, tone: "dim" });

export function describeResults(pen: Pen, results: Results): Group[] {
  const { rows: items, line, block } = pen.limits;
  const groups = groupsOf(results, pen.language, { items, line, detailed: block > 0 ? Math.ceil(items / 4) : 0 });
  pen.hasCut ||= groups.some(({ more }) => more);
  return groups;
}

export function diffOf(pen: Pen, patch: string | null | undefined): string | undefined {
  if (!patch) return undefined;
  const { diff: limit } = pen.limits;
  const shown = plain(head(patch, limit)).replace(/\n$/, "");
  if (patch.length <= limit) return shown;
  pen.hasCut = true;
  return limit === 0 ? undefined : `${shown.slice(0, shown.lastIndexOf("\n") + 1)}…`;
}

export const emptyCard = (title: string): Card => ({
  title,
  mark: "·",
  flags: [],
  files: [],
  remarks: [],
  runs: [],
  callsTitle: "",
  calls: [],
});

/** Without cards there is no section. */
export const sectionOf = (pen: Pen, title: Phrase, cards: Card[]): Section[] =>
  cards.length > 0 ? [{ title: say(pen, title), cards, revisions: [] }] : [];

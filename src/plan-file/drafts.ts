// Which task each line of a checklist belongs to, and as what.
import { head } from "../text/clip.ts";
import { faults } from "./phrases.ts";
import type { Piece, ProseLine, Report } from "./pieces.ts";
import {
  afterOf,
  type Box,
  boxOf,
  commandsIn,
  goesOn,
  isUnfinished,
  type Label,
  labelOf,
  NOTES_LANGUAGE,
  readText,
  splitOffCheck,
} from "./syntax.ts";

/** Each task of a section repeats what introduces it, so that is kept short. */
const MAX_INTRODUCTION_LENGTH = 1000;
const MAX_TITLES = 6;

const RUN = /^[*_]{0,3}(?:run|运行|执行)[*_]{0,3}\s?[:：]/i;
const AUTOMATED = /automated verification|自动化?验证/i;
/** `[P]` is spec-kit's mark for a task that can run beside others. */
const STRAY_BOX = /(?:^|[\s|*_.:])\[ \]|[☐⬜]|^\[[^\dP\]]\]\s/u;
const SENTENCE = /^[*_(（]{0,3}[\p{Lu}\p{Lo}](?![A-Z\d_]*=)/u;

export interface Draft {
  at: ProseLine;
  box: Box;
  lines: string[];
  checks: { commands: string[]; once: boolean }[];
  after: { line: number; names: string; source: string }[];
  titles: string[];
  notes: string[];
  /** Lines that name a command which is not marked as a check. */
  unmarked: number[];
}

const isPlainProse = (piece: Piece | undefined): piece is ProseLine =>
  piece?.kind === "prose" && !boxOf(piece.content) && !labelOf(piece.content) && !afterOf(piece.content);

/** Takes the lines that belong to a check off `upcoming`, whose next piece is its last. */
function takeCommands(label: Label, at: ProseLine, upcoming: Piece[], report: Report): string[] {
  const take = (first: string, line: number): string[] => {
    let source = first;
    for (let next = upcoming.at(-1); next?.kind === "prose" && next.continues; next = upcoming.at(-1)) {
      if (isUnfinished(source)) source += `\n${next.content}`;
      else if (isPlainProse(next) && goesOn(source, next.content)) source += ` ${next.content}`;
      else break;
      upcoming.pop();
    }
    const commands = commandsIn(source);
    return Array.isArray(commands) ? commands : report.fail(line, commands);
  };
  if (label.rest) return take(label.rest, at.line);
  const commands: string[] = [];
  for (let next = upcoming.at(-1); next; next = upcoming.at(-1)) {
    const isCode = next.kind === "code" && commands.length === 0 && next.content.trim() !== "";
    const isBelow = isPlainProse(next) && (next.continues || next.indent >= at.indent);
    const isCommand = next.content.startsWith("`") || next.indent > at.indent || commands.length === 0;
    if (!isCode && !(isBelow && isCommand)) break;
    upcoming.pop();
    if (isCode) return [next.content.trim()];
    commands.push(...take(next.content, next.line));
  }
  return commands.length > 0 ? commands : report.fail(at.line, faults.noCommand);
}

/** "Checks:" above a checklist is that list's title. */
const isTitle = (label: Label, outer: readonly Draft[], next: Piece | undefined): boolean =>
  label.rest === "" && outer.length === 0 && next?.kind === "prose" && boxOf(next.content) !== undefined;

/** The piece as it was typed, less `indent` spaces, after the blank line that was above it. */
function noteOf(piece: Piece, source: readonly string[], indent: number): string {
  if (piece.kind === "code" && piece.language === NOTES_LANGUAGE) return `\n${piece.content}`;
  const lines = source.slice(piece.line - 1, piece.kind === "code" ? piece.last : piece.line);
  const gap = source[piece.line - 2]?.trim() === "" ? "\n\n" : "\n";
  return gap + lines.map((line) => line.slice(Math.min(indent, line.length - line.trimStart().length))).join("\n");
}

export function draftsOf(pieces: readonly Piece[], source: readonly string[], report: Report): Draft[] {
  const upcoming = pieces.toReversed();
  const drafts: Draft[] = [];
  /** The tasks that a check could still belong to, from the outermost in. */
  let open: Draft[] = [];
  let inText: Draft | undefined;
  let headings: { depth: number; title: string }[] = [];
  /** The last task under the last heading. Until there is one, what is said introduces them all. */
  let latest: Draft | undefined;
  let introduction = "";

  function addCheck(owner: Draft, label: Label, at: ProseLine): void {
    owner.checks.push({ commands: takeCommands(label, at, upcoming, report), once: label.once });
    inText = undefined;
    const next = upcoming.at(-1);
    const isUnder = isPlainProse(next) && (next.continues || (at !== owner.at && next.indent > at.indent));
    if (isUnder && !SENTENCE.test(next.content)) report.doubt(next.line, "underCheck");
  }

  function addText(draft: Draft, line: string, at: ProseLine): void {
    const { text, label } = splitOffCheck(line);
    draft.lines.push(text);
    inText = draft;
    if (label) addCheck(draft, label, at);
  }

  function addTask(at: ProseLine, box: Box, outer: readonly Draft[]): void {
    const parents = outer.slice(-MAX_TITLES).map((parent) => parent.lines[0] ?? "");
    const titles = [...headings.map(({ title }) => title), ...parents].slice(-MAX_TITLES);
    const isAutomated = box.rest.endsWith("`") && AUTOMATED.test(`${headings.at(-1)?.title} ${introduction}`);
    const notes = introduction ? [introduction] : [];
    latest = { at, box, lines: [], checks: [], after: [], titles, notes, unmarked: isAutomated ? [at.line] : [] };
    drafts.push(latest);
    open = [...outer, latest];
    addText(latest, box.rest, at);
  }

  function addOther(piece: Piece, outer: Draft[]): void {
    const isProse = piece.kind === "prose";
    if (isProse && STRAY_BOX.test(piece.content.replace(/`[^`]*`/g, ""))) report.doubt(piece.line, "strayBox");
    if (isProse && /^<task[\s>]/.test(piece.content)) report.doubt(piece.line, "elements");
    const continues = isProse && piece.continues;
    const owner = (continues ? open : outer).at(-1) ?? latest;
    if (isProse && RUN.test(piece.content)) owner?.unmarked.push(piece.line);
    if (continues && inText) {
      addText(inText, piece.content, piece);
      return;
    }
    if (!continues) [open, inText] = [outer, undefined];
    if (isProse && piece.depth) return;
    if (owner) owner.notes.push(noteOf(piece, source, owner.at.indent + 2));
    else introduction = head(introduction + noteOf(piece, source, 0), MAX_INTRODUCTION_LENGTH);
  }

  for (let piece = upcoming.pop(); piece; piece = upcoming.pop()) {
    const { indent, line } = piece;
    const outer = open.filter((draft) => draft.at.indent < indent);
    if (piece.kind === "code") {
      addOther(piece, outer);
      continue;
    }
    const { content, depth } = piece;
    const [box, label, names] = [boxOf(content), labelOf(content), afterOf(content)];
    const owner = outer.at(-1) ?? open.at(-1);
    if (depth && !label) {
      headings = headings.filter((heading) => heading.depth < depth);
      if (!box) headings.push({ depth, title: readText(content.replace(/(?:^|\s)#+$/, "")) });
      [latest, introduction] = [undefined, ""];
    }
    if (box) addTask(piece, box, outer);
    else if (label && !isTitle(label, outer, upcoming.at(-1)))
      addCheck(owner ?? report.fail(line, faults.noOwner), label, piece);
    else if (names && owner) {
      owner.after.push({ line, names, source: content });
      inText = undefined;
    } else addOther(piece, outer);
  }
  for (const { checks, unmarked } of drafts)
    if (checks.length === 0) for (const line of unmarked) report.doubt(line, "unmarked");
  return drafts;
}

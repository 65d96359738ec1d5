import type { Nodes, Root } from "mdast";
import type { Phrase } from "../text/phrase.ts";
import { type Doubt, neverClosed } from "./phrases.ts";
import { boxOf, labelOf } from "./syntax.ts";

type Parse = (text: string) => Root;

/** Where a reader says what is wrong with a line, or may be. */
export interface Report {
  fail(line: number, fault: Phrase): never;
  doubt(line: number, doubt: Doubt): void;
}

/** A line that a reader sees as prose. */
export interface ProseLine {
  kind: "prose";
  /** Counts from 1. */
  line: number;
  /** The line from its first word on: without indentation, quote marks, list markers and a heading's `#`. */
  content: string;
  /** Where `content` starts in the line. */
  offset: number;
  /** How far the line, or its last list marker, is indented. */
  indent: number;
  /** It carries on the line before it. */
  continues: boolean;
  /** Of a heading, from 1. */
  depth?: number;
}

/** The lines of a Markdown text that can matter to a plan, in order. */
export type Piece =
  ProseLine | { kind: "code"; line: number; last: number; indent: number; content: string; language?: string | null };

/** Markdown's own markers, and those that word processors and Chinese keyboards leave, with or without a space. */
const MARKER =
  /\d{1,9}(?:\.\d{1,9}){1,9}[.)]?(?=\s{0,3}[[［【])|(?:[-*+]|\p{Nd}{1,9}[.)]|[a-z][.)])(?=[\s[［【]|$)|[•·●◦‣▪–—－＊＋]|[(（]?[\d０-９一二三四五六七八九十]{1,9}[、．）)]|#{1,6}(?=\s)/iuy;
const GAP = /[\s>\u200b]*/y;
const WINDOW_LINES = 400;
const FENCE = /`{3,}|~{3,}/;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const VERBATIM_HTML = /^\s*<(?:pre|code|script|style|textarea)\b/i;
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:.*\n(?:(?!\s*[-*+]\s*\[).*\n)*?---[ \t]*(?=\n|$)/;

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

function lengthAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0].length ?? 0;
}

function widthOf(prefix: string): number {
  let width = 0;
  for (const character of prefix) width += character === "\t" ? 4 - (width % 4) : character === "\u3000" ? 2 : 1;
  return width;
}

function proseLine(source: string, line: number, isFirst: boolean): ProseLine {
  let offset = lengthAt(GAP, source, 0);
  let lastMarker: number | undefined;
  for (let length = lengthAt(MARKER, source, offset); length > 0; length = lengthAt(MARKER, source, offset)) {
    lastMarker = offset;
    offset += length + lengthAt(GAP, source, offset + length);
  }
  const indent = widthOf(source.slice(0, lastMarker ?? offset));
  const content = source.slice(offset).trimEnd();
  return { kind: "prose", line, content, offset, indent, continues: !isFirst && lastMarker === undefined };
}

/** Walks without recursion, since a file can nest deeper than the call stack. */
function* descend(root: Nodes, enters: (node: Nodes) => boolean): Generator<Nodes> {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    if ("children" in node && enters(node)) for (const child of node.children.toReversed()) waiting.push(child);
  }
}

const countLines = (text: string): number => text.split("\n").length - 1;

/** Lines that Markdown hides: those after `first` and up to `last`. */
interface Cover {
  first: number;
  last: number;
  /** `doubtful` is a block that holds another's opening, so that its end may be that one's. */
  end: "closed" | "doubtful" | "none";
}

function* commentsIn(block: Nodes): Generator<Cover> {
  for (const node of descend(block, () => true)) {
    if (node.type !== "html" || !node.position) continue;
    let last = node.position.start.line;
    let counted = 0;
    for (const { 0: comment, index } of node.value.matchAll(COMMENT)) {
      const first = last + countLines(node.value.slice(counted, index));
      last = first + countLines(comment);
      counted = index + comment.length;
      yield {
        first,
        last,
        end: !comment.endsWith("-->") ? "none" : comment.includes("<!--", 1) ? "doubtful" : "closed",
      };
    }
  }
}

/** How the fence or the element that opens `block` ends. */
function endOf(block: readonly string[], value: string): Cover["end"] {
  const fence = FENCE.exec(block[0] ?? "")?.[0];
  if (VERBATIM_HTML.test(value) && !fence)
    return /<\/(?:pre|code|script|style|textarea)>/i.test(value) ? "closed" : "none";
  const inner = block.slice(1).map((line) => line.slice(lengthAt(GAP, line, 0)).trimEnd());
  const fences = inner.filter((line) => line.startsWith(fence ?? "```"));
  if (!/^[`~]+$/.test(inner.at(-1) ?? "") || fences.length === 0) return "none";
  return fences.length > 1 ? "doubtful" : "closed";
}

const isProse = (node: Nodes): boolean =>
  node.type === "paragraph" || node.type === "heading" || (node.type === "html" && !VERBATIM_HTML.test(node.value));

/**
 * Parses some lines at a time, since the parser needs a thousand times a list's size in memory. A window's last block
 * or item may go on past it, so the next window begins with that one. `skipped` lines lie before the node's own count.
 */
function* blocksOf(lines: readonly string[], parse: Parse): Generator<{ node: Nodes; skipped: number }> {
  for (let skipped = 0, size = WINDOW_LINES; skipped < lines.length; ) {
    const { children } = parse(`${lines.slice(skipped, skipped + size).join("\n")}\n`);
    const blocks = children.flatMap((block): Nodes[] => (block.type === "list" ? block.children : [block]));
    const used = skipped + size < lines.length ? (blocks.pop()?.position?.start.line ?? 1) - 1 : size;
    for (const block of blocks)
      for (const node of descend(block, (parent) => !isProse(parent))) yield { node, skipped };
    skipped += used;
    size = used === 0 ? size * 4 : WINDOW_LINES;
  }
}

/**
 * The Markdown parser decides what is prose, code or comment. The prose is then taken from the source, so that the
 * `*`, `_` and `\` of a command stay as they were typed. A task or a check that is indented so far that Markdown takes
 * it for code is prose too.
 */
export function piecesOf(text: string, parse: Parse, report: Report): Piece[] {
  const lines = text.replace(FRONT_MATTER, (matter) => "\n".repeat(countLines(matter))).split("\n");
  const lineAt = (line: number, isFirst = true): ProseLine => proseLine(lines[line - 1] ?? "", line, isFirst);
  const isTask = (line: number): boolean => boxOf(lineAt(line).content) !== undefined;
  const isCheck = (line: number): boolean => labelOf(lineAt(line).content) !== undefined;
  function reportHidden({ first, last, end }: Cover): void {
    if (end === "closed") return;
    for (const line of range(first + 1, last)) {
      if (end === "none" && (isTask(line) || isCheck(line))) report.fail(first, neverClosed(line));
      if (isTask(line)) report.doubt(line, "hidden");
    }
  }

  const pieces: Piece[] = [];
  for (const { node, skipped } of blocksOf(lines, parse)) {
    if (!node.position || !(node.type === "code" || node.type === "html" || isProse(node))) continue;
    const [first, last] = [node.position.start.line + skipped, node.position.end.line + skipped];
    const isIndented = node.type === "code" && !FENCE.test(lineAt(first).content.slice(0, 3));
    if (isProse(node) || (isIndented && (isCheck(first) || range(first, last).some(isTask)))) {
      const comments = [...commentsIn(node)].map((it) => ({
        ...it,
        first: it.first + skipped,
        last: it.last + skipped,
      }));
      comments.forEach(reportHidden);
      const commented = new Set(comments.flatMap((comment) => range(comment.first + 1, comment.last)));
      for (const line of range(first, last)) {
        const piece = lineAt(line, line === first);
        const isBlank = piece.content.replace(COMMENT, "").trim() === "" || /^(?:-{3,}|={3,})$/.test(piece.content);
        if (node.type === "heading" && line === first) pieces.push({ ...piece, depth: node.depth });
        else if (!commented.has(line) && !isBlank) pieces.push(piece);
      }
    } else if ("value" in node) {
      if (!isIndented) reportHidden({ first, last, end: endOf(lines.slice(first - 1, last), node.value) });
      const language = node.type === "code" ? node.lang : "html";
      pieces.push({ kind: "code", line: first, last, indent: lineAt(first).indent, content: node.value, language });
    }
  }
  return pieces;
}

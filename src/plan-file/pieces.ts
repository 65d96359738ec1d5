import type { Nodes } from "mdast";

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
}

/** The lines of a Markdown text that can matter to a plan, in order. */
export type Piece = ProseLine | { kind: "code"; line: number; indent: number; content: string };

/** Markdown's own markers, and those that word processors and Chinese keyboards leave, with or without a space. */
const MARKER =
  /(?:[-*+]|\p{Nd}{1,9}[.)]|[a-z][.)])(?=[\s[［【]|$)|[•·●◦‣▪–—－＊＋]|[(（]?[\d０-９一二三四五六七八九十]{1,9}[、．）)]|#{1,6}(?=\s)/iuy;
const GAP = /[\s>\u200b]*/y;
const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
const VERBATIM_HTML = /^\s*<(?:pre|code|script|style|textarea)\b/i;
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:.*\n(?:(?!\s*[-*+]\s*\[).*\n)*?---[ \t]*(?=\n|$)/;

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

/** The lines that begin inside a comment. */
function commentedLines(block: Nodes): Set<number> {
  const lines = new Set<number>();
  for (const node of descend(block, () => true)) {
    if (node.type !== "html" || !node.position) continue;
    let line = node.position.start.line;
    let counted = 0;
    for (const { 0: comment, index } of node.value.matchAll(COMMENT)) {
      line += countLines(node.value.slice(counted, index));
      for (let left = countLines(comment); left > 0; left--) lines.add(++line);
      counted = index + comment.length;
    }
  }
  return lines;
}

const isProse = (node: Nodes): boolean =>
  node.type === "paragraph" || node.type === "heading" || (node.type === "html" && !VERBATIM_HTML.test(node.value));

/**
 * The Markdown parser decides what is prose, code or comment. The prose is then taken from the source, so that the
 * `*`, `_` and `\` of a command stay as they were typed. `isCheck` rescues a check that is indented so far that
 * Markdown takes it for code.
 */
export function piecesOf(text: string, parse: (text: string) => Nodes, isCheck: (line: string) => boolean): Piece[] {
  const body = text.replace(FRONT_MATTER, (matter) => "\n".repeat(countLines(matter)));
  const lines = body.split("\n");
  const pieces: Piece[] = [];
  for (const node of descend(parse(body), (parent) => !isProse(parent))) {
    if (!node.position) continue;
    const { start, end } = node.position;
    const first = (): ProseLine => proseLine(lines[start.line - 1] ?? "", start.line, true);
    if (node.type === "code" && !isCheck(first().content)) {
      pieces.push({ kind: "code", line: start.line, indent: first().indent, content: node.value });
    } else if (node.type === "code" || isProse(node)) {
      const commented = commentedLines(node);
      for (let line = start.line; line <= end.line; line++) {
        const piece = proseLine(lines[line - 1] ?? "", line, line === start.line);
        const isBlank = piece.content.replace(COMMENT, "").trim() === "" || /^(?:-{3,}|={3,})$/.test(piece.content);
        if (!commented.has(line) && !isBlank) pieces.push(piece);
      }
    }
  }
  return pieces;
}

import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { plain, plainLine } from "../../text/plain.ts";

const ESC = "\x1b";
const STYLE_CODE = new RegExp(`(${ESC}\\[[\\d;]*m)`);
const NEVER_STARTS_A_LINE = /^[，。、；：！？）》」』”’…,.;:!?)]/;
const graphemes = new Intl.Segmenter();

/** Outside text on one line, for a place where it may be cut short. */
export const brief = (text: string): string => plainLine(text, 2000).replaceAll("\t", " ");

/** Cuts a styled line to the width. A line without styles gains no escape codes. */
export function cut(line: string, width: number): string {
  if (visibleWidth(line) <= width) return line;
  const shown = truncateToWidth(line, width, "…");
  return line.includes(ESC) ? shown : plain(shown);
}

interface Cell {
  /** One grapheme, or a style code. */
  text: string;
  width: number;
}

function cellsOf(line: string): Cell[] {
  return line.split(STYLE_CODE).flatMap((piece, index) => {
    if (index % 2 === 1) return [{ text: piece, width: 0 }];
    // Segmenting takes time that grows faster than the length, so it gets short runs.
    return (piece.match(/[\s\S]{1,500}[\p{M}\u200d]*/gu) ?? []).flatMap((run) =>
      /^[ -~]*$/.test(run)
        ? [...run].map((text) => ({ text, width: 1 }))
        : [...graphemes.segment(run)].map(({ segment }) => ({ text: segment, width: visibleWidth(segment) })),
    );
  });
}

const mayBreak = (before: Cell, after: Cell): boolean =>
  before.text === " " || ((before.width > 1 || after.width > 1) && !NEVER_STARTS_A_LINE.test(after.text));

function breakLine(line: string, width: number, exact: boolean): string[] {
  if (visibleWidth(line) <= width) return [line];
  const cells = cellsOf(line);
  const starts = [0];
  let [used, sinceChance, chance] = [0, 0, 0];
  let previous: Cell | undefined;
  for (const [place, cell] of cells.entries()) {
    if (cell.width === 0) continue;
    const isSpace = !exact && cell.text === " ";
    if (!exact && !isSpace && previous && mayBreak(previous, cell)) [chance, sinceChance] = [place, 0];
    if (!isSpace && used > 0 && used + cell.width > width) {
      const isAtChance = chance > (starts.at(-1) ?? 0) && sinceChance + cell.width <= width;
      starts.push(isAtChance ? chance : place);
      used = isAtChance ? sinceChance : 0;
    }
    used += cell.width;
    sinceChance += cell.width;
    previous = cell;
  }
  let styles = "";
  return starts.map((start, row) => {
    const texts = cells.slice(start, starts[row + 1]).map((cell) => cell.text);
    const text = styles + texts.join("");
    styles += texts.filter((each) => each.startsWith(ESC)).join("");
    return (exact ? text : text.trimEnd()) + (styles && `${ESC}[0m`);
  });
}

interface Wrapping {
  /** Stands before the first line. */
  lead?: string;
  /** Stands before every later line. By default, as many spaces as `lead` is wide. */
  hang?: string;
  /** Breaks at the edge and keeps every space, as code needs. */
  exact?: boolean;
}

/** Wraps styled text between words, and between the characters of Chinese. */
export function wrap(text: string, width: number, { lead = "", hang, exact = false }: Wrapping = {}): string[] {
  const indent = visibleWidth(lead);
  return text
    .replaceAll("\t", "    ")
    .split("\n")
    .flatMap((line) => breakLine(line, Math.max(2, width - indent), exact))
    .map((line, row) => cut((row === 0 ? lead : (hang ?? " ".repeat(indent))) + line, width));
}

/** `left` and `right` at the two ends of a line. The left one gives way. */
export function spread(left: string, right: string, width: number): string {
  const room = width - visibleWidth(right) - 2;
  if (room < 1) return cut(left, width);
  const shown = cut(left, room);
  return shown + " ".repeat(room + 2 - visibleWidth(shown)) + right;
}

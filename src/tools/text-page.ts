import { head } from "../text/clip.ts";
import * as wording from "./wording.ts";

export const PAGE_CHARACTERS = 30_000;
const PAGE_LINES = 2000;
const LINE_CHARACTERS = 4000;

export interface PageRequest {
  path: string;
  offset?: number;
  limit?: number;
}

export interface Pager {
  /** Takes the next piece of the text, with `\n` line ends. Returns false once it needs no more. */
  add(piece: string): boolean;
  finish(totalLines?: number): string;
}

/** Collects one page of lines, in bounded memory however long the text or its lines are. */
export function createPager({ path, offset, limit = PAGE_LINES }: PageRequest, isShortText: boolean): Pager {
  const first = offset || 1;
  const lineLimit = isShortText || limit === 1 ? PAGE_CHARACTERS : LINE_CHARACTERS;
  let page = "";
  let number = 1;
  let line = "";
  let lineLength = 0;
  let hasMore = false;

  function endLine(end: string): void {
    if (number >= first) {
      const shown = head(line, lineLimit);
      const cut = lineLength > shown.length ? wording.lineCut(number, lineLength - shown.length, limit === 1) : "";
      hasMore = page !== "" && page.length + shown.length > PAGE_CHARACTERS;
      if (hasMore) return;
      page += shown + cut + end;
    }
    number++;
    line = "";
    lineLength = 0;
  }

  return {
    add(piece): boolean {
      for (let at = 0; at < piece.length && !hasMore; ) {
        hasMore = number - first >= Math.min(limit, PAGE_LINES);
        if (hasMore) break;
        const newline = piece.indexOf("\n", at);
        const end = newline === -1 ? piece.length : newline;
        if (number >= first && line.length <= lineLimit) line += piece.slice(at, end);
        lineLength += end - at;
        if (newline !== -1) endLine("\n");
        at = end + 1;
      }
      return !hasMore;
    },
    finish(totalLines): string {
      if (!hasMore && lineLength > 0) endLine("");
      if (hasMore) return page + wording.moreLines(path, first, number - 1, totalLines);
      if (number === 1) return wording.emptyFile;
      if (number <= first) throw new Error(wording.pastTheEnd(path, number - 1));
      return page;
    },
  };
}

import { setImmediate as breathe } from "node:timers/promises";
import { NodeHtmlMarkdown } from "node-html-markdown";

/** The converter's time grows with the square of its input, so a long page goes through it in pieces. */
const PIECE = 24_000;
const NOT_CONTENT = /<!doctype[^>]{0,200}>|<!--.*?(?:-->|$)|<(script|style)[\s>].*?(?:<\/\1|$)[^>]{0,20}>?/gis;
const BLOCK = /<(?:h[1-6]|p|div|section|table|pre|ul|ol|dl)[\s>]/i;

/** A model reads text and renders nothing, and `snake\_case` is not a name that it can copy. */
const UNESCAPED = [/(?!)/, ""] as const;
const converter = new NodeHtmlMarkdown({
  ignore: ["NOSCRIPT", "TEMPLATE", "SVG"],
  globalEscape: UNESCAPED,
  lineStartEscape: UNESCAPED,
});

const endsInTable = (html: string): boolean => html.lastIndexOf("<table") > html.lastIndexOf("</table");

/** Cuts before a block or a table's row if one comes soon, and else before any tag. */
function* piecesOf(html: string): Generator<string> {
  let opening = "";
  for (let start = 0; start < html.length; ) {
    const least = start + PIECE;
    const ahead = html.slice(least, least + 2 * PIECE);
    const best = endsInTable(opening + html.slice(start, least)) ? /<tr[\s>]/i : BLOCK;
    const end = least + ([best, /<\w/].map((cut) => ahead.search(cut)).find((at) => at >= 0) ?? ahead.length);
    const piece = opening + html.slice(start, end);
    opening = endsInTable(piece) ? "<table>" : "";
    yield opening ? `${piece}</table>` : piece;
    start = end;
  }
}

export async function markdownOf(html: string, signal: AbortSignal): Promise<string> {
  const parts: string[] = [];
  for (const piece of piecesOf(html.replace(NOT_CONTENT, ""))) {
    await breathe(undefined, { signal });
    parts.push(converter.translate(piece).replace(/\n{3,}/g, "\n\n"));
  }
  return parts.filter(Boolean).join("\n\n");
}

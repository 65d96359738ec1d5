import { Markdown, type MarkdownTheme } from "@earendil-works/pi-tui";
import { plain } from "../../text/plain.ts";
import { NO_STYLE, type Style, type Tone } from "../../text/style.ts";
import { wrap } from "./layout.ts";
import type { Block } from "./view.ts";

type Paint = (text: string) => string;

function themeOf(style: Style): MarkdownTheme {
  const tone = (name: Tone): Paint => style.bind(undefined, name);
  const effect =
    (on: number, off: number): Paint =>
    (text) =>
      style === NO_STYLE ? text : `\x1b[${on}m${text}\x1b[${off}m`;
  return {
    heading: tone("cyan"),
    link: tone("cyan"),
    linkUrl: tone("dim"),
    code: tone("cyan"),
    codeBlock: (text) => text,
    codeBlockBorder: tone("dim"),
    quote: (text) => text,
    quoteBorder: tone("dim"),
    hr: tone("dim"),
    listBullet: tone("dim"),
    bold: tone("bold"),
    italic: effect(3, 23),
    underline: effect(4, 24),
    strikethrough: (text) => (style === NO_STYLE ? `~~${text}~~` : effect(9, 29)(text)),
  };
}

export const markdownBlock = (source: string, style: Style): Block => ({
  lines(width): string[] {
    const text = plain(source).trim();
    try {
      const lines = new Markdown(text, 0, 0, themeOf(style)).render(width);
      return lines.flatMap((line) => wrap(line.trimEnd(), width, { exact: true }));
    } catch {
      // Nesting can be deeper than the parser's stack. The words are still worth reading.
      return wrap(text, width);
    }
  },
});

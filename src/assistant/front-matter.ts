import { phrases } from "../agent/phrases.ts";
import { oneLine } from "../text/clip.ts";
import { isRecord } from "../text/json.ts";
import { messageOf, UserError } from "../text/phrase.ts";

export interface MarkdownFile {
  /** Undefined where there is no front matter. Every scalar is a string. */
  fields: Record<string, unknown> | undefined;
  body: string;
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** `description: Use when: …` is no YAML, but people write it and it has one meaning. */
const quoteProse = (yaml: string): string =>
  yaml.replace(/^([\w-]+):[ \t]+([^\s"'[{|>].*)$/gm, (_, key: string, value: string) => `${key}: >-\n ${value}`);

/** Pasting from a page brings no-break spaces, and a Chinese keyboard types the colon after a key full-width. */
const asTyped = (yaml: string): string => yaml.replaceAll("\u00a0", " ").replace(/^([\w-]+)：/gm, "$1: ");

async function parseFields(yaml: string): Promise<unknown> {
  const { parse } = await import("yaml");
  const read = (text: string): unknown => parse(text, { schema: "failsafe", logLevel: "error" });
  try {
    return read(yaml);
  } catch (error) {
    try {
      return read(quoteProse(yaml));
    } catch {
      throw new UserError(
        phrases.badFrontMatter(oneLine(messageOf(error).split("\n")[0] ?? "", 200).replace(/:$/, "")),
      );
    }
  }
}

/** Takes text with `\n` line ends. Rejects with a `UserError` for front matter that cannot be read. */
export async function readFrontMatter(text: string): Promise<MarkdownFile> {
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return { fields: undefined, body: text.trim() };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) throw new UserError(phrases.openFrontMatter);
  // The line that is put first makes the line numbers of an error those of the file.
  const fields = (await parseFields(`\n${asTyped(rest.slice(0, closing.index))}`)) || {};
  if (!isRecord(fields)) throw new UserError(phrases.frontMatterNeedsFields);
  return { fields, body: rest.slice(closing.index + closing[0].length).trim() };
}

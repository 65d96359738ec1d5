import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../system/atomic-write.ts";
import { decodeText, type Splice, spliceText } from "../system/encoding.ts";
import { acquireLock } from "../system/lock.ts";
import { usualLineEnd, withNewlines } from "../tools/line-ends.ts";
import { MAX_PROFILE_CHARACTERS, readProfile } from "./memory.ts";
import * as wording from "./wording.ts";

interface Line {
  text: string;
  start: number;
  end: number;
}

/** A heading and the text under it, up to the next heading of any level. */
interface Section {
  title: string;
  start: number;
  bodyStart: number;
  end: number;
}

const HEADING = /^ {0,3}#{1,6}(?:[ \t\u3000\u00a0]+(.*))?$/;
const UNDERLINE = /^ {0,3}(?:={2,}|-{2,})[ \t]*$/;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^\s*(?:[-*+>]|\d+[.)])\s/;

const linesOf = (text: string): Line[] =>
  [...text.matchAll(/([^\r\n]*)(?:\r*\n|\r|$)/g)].map((match) => ({
    text: (match[1] ?? "").replace(/^\ufeff+/, ""),
    start: match.index,
    end: match.index + match[0].length,
  }));

/** The lines outside fenced code. A fence that is never closed hides nothing, or a save could wipe all that follows. */
function proseOf(lines: readonly Line[]): Set<Line> {
  const prose = new Set(lines);
  let opened: { fence: string; at: number } | undefined;
  for (const [at, { text }] of lines.entries()) {
    const fence = FENCE.exec(text)?.[1];
    if (!fence) continue;
    if (!opened) opened = { fence, at };
    else if (fence.startsWith(opened.fence) && text.trim() === fence) {
      for (const line of lines.slice(opened.at, at + 1)) prose.delete(line);
      opened = undefined;
    }
  }
  return prose;
}

const titleOf = (heading: string): string => (HEADING.exec(heading)?.[1] ?? "").trim().replace(/\s#+$/, "").trim();

export function sectionsOf(text: string): Section[] {
  const lines = linesOf(text);
  const prose = proseOf(lines);
  const headings = lines.flatMap((line, at) => {
    const next = lines[at + 1];
    if (!prose.has(line)) return [];
    if (HEADING.test(line.text)) return { title: titleOf(line.text), start: line.start, bodyStart: line.end };
    const isUnderlined =
      next && UNDERLINE.test(next.text) && line.text.trim() && !LIST_ITEM.test(line.text) && !UNDERLINE.test(line.text);
    return isUnderlined ? { title: line.text.trim(), start: line.start, bodyStart: next.end } : [];
  });
  return headings.map((heading, at) => ({ ...heading, end: headings[at + 1]?.start ?? text.length }));
}

const keyOf = (title: string): string => title.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/:$/, "");

const findSection = (text: string, title: string): Section | undefined =>
  sectionsOf(text).find((section) => keyOf(section.title) === keyOf(title));

const tidyTitle = (title: string): string => titleOf(`# ${title.replace(/\s+/g, " ").replace(/^[# ]+/, "")}`);

/** The content with nothing in it that could start another section: headings become bold, and stray fences go. */
function asBody(title: string, content: string): string {
  const lines = linesOf(content.trim());
  const prose = proseOf(lines);
  const tame = (line: Line, at: number): string => {
    if (!prose.has(line)) return line.text;
    if (FENCE.test(line.text)) return `\\${line.text.trim()}`;
    if (UNDERLINE.test(line.text)) return lines[at - 1]?.text.trim() ? `\n${line.text}` : line.text;
    if (!HEADING.test(line.text)) return line.text;
    const heading = titleOf(line.text);
    return !heading || (at === 0 && keyOf(heading) === keyOf(title)) ? "" : `**${heading}**`;
  };
  return lines.map(tame).join("\n").trim();
}

/** The one change that gives the section this body. An empty body removes it. */
function spliceFor(text: string, title: string, body: string, lineEnd: string): Splice {
  const section = findSection(text, title);
  const lines = (added: string): string => added.replaceAll("\n", lineEnd);
  const breakAfter = (before: string): string => (before === "" || /[\r\n]$/.test(before) ? "" : "\n");
  if (!section) {
    const gap = text === "" || text.endsWith(lineEnd + lineEnd) ? "" : `${breakAfter(text)}\n`;
    return { start: text.length, end: text.length, text: body && lines(`${gap}## ${title}\n\n${body}\n`) };
  }
  const { start, bodyStart, end } = section;
  if (!body) return { start, end, text: "" };
  const added = `${breakAfter(text.slice(0, bodyStart))}\n${body}\n${end < text.length ? "\n" : ""}`;
  return { start: bodyStart, end, text: lines(added) };
}

const LOCK_WAIT_MS = 10_000;

export interface Saved {
  section: string;
  content: string;
  /** What the section said before. */
  previous: string;
}

async function replaceSection(path: string, section: string, content: string): Promise<Saved> {
  // This refuses, by name, whatever is no text file of a sensible size.
  readProfile(path);
  const isNew = !existsSync(path);
  const bytes = isNew ? Buffer.alloc(0) : readFileSync(path);
  const decoded = decodeText(bytes);
  if (!decoded) throw new Error(wording.BUSY);
  const { text } = decoded;
  const splice = spliceFor(text, section, content, usualLineEnd(text) ?? "\n");
  const growth = splice.text.length - (splice.end - splice.start);
  if (growth > 0 && text.length + growth > MAX_PROFILE_CHARACTERS)
    throw new Error(wording.profileFull(MAX_PROFILE_CHARACTERS));
  const old = findSection(text, section);
  if (!old && !content) throw new Error(wording.nothingToRemove(section));
  writeAtomically(path, await spliceText(bytes, decoded, [splice]), isNew ? { mode: 0o600 } : {});
  return { section, content, previous: old ? withNewlines(text.slice(old.bodyStart, old.end)).trim() : "" };
}

/** Replaces one section of the profile at `path`. Every other byte stays, also while other processes save. */
export async function saveSection(path: string, title: string, content: string, signal: AbortSignal): Promise<Saved> {
  const section = tidyTitle(title);
  if (!section) throw new Error(wording.NO_TITLE);
  const lock = await acquireLock(join(dirname(path), "locks", "user-profile"), { waitMs: LOCK_WAIT_MS, signal });
  if ("holder" in lock) throw new Error(wording.BUSY);
  try {
    return await replaceSection(path, section, asBody(section, content));
  } finally {
    lock.release();
  }
}

import type { ParseError } from "jsonc-parser";
import { holdsSecret, MASK } from "../system/secrets.ts";
import { messageOf } from "../text/phrase.ts";
import * as wording from "./wording.ts";

/** What Planproof puts into a result in the place of text that it leaves out. */
const NOTICE =
  /\[Lines \d+-\d+(?: of \d+)?\. Go on with read_file|\[… \d+ (?:more characters in this line|\w+ left out …\])/;

const COMMENT = /^(?:\/\/|#(?!#)|\{?\/\*|<!--|--|;|%|[[(]?(?:\.\.\.\s|…)|[[(](?=\w[\w\s.…]*[\])]$))/;
/** Before the first word, or after the last. */
const ELLIPSIS = /^\P{L}*(?:\.\.\.|…)|(?:\.\.\.|…)\P{L}*$/u;
const THE_REST =
  /\b(?:rest|remain(?:der|ing)|existing|original|previous|others?|more|same|unchanged|omitted|so on)\b|其余|其他|其它|剩余|原有|现有|省略|不变/i;
const SAYS_SO_IN_WORDS =
  /\b(?:rest|remainder) of (?:the )?(?:file|code|class|module|function|implementation)\b|\b(?:rest|remaining|existing|others?|else)\b.{0,40}\b(?:unchanged|the same|as before|omitted|here)\W*$|\bfor brevity\b|(?:其余|其他|其它|剩余|原有|以下).{0,10}(?:不变|省略|同上)/i;
/** Fewer lines than this are not worth a comment in their place, so such a comment means something else. */
const FEWEST_LEFT_OUT = 4;
const LONGEST_COMMENT = 200;

/** Such as `// ... rest of the file unchanged`. */
function isPlaceholder(line: string): boolean {
  if (line.length > LONGEST_COMMENT || !COMMENT.test(line)) return false;
  return SAYS_SO_IN_WORDS.test(line) || (ELLIPSIS.test(line) && (THE_REST.test(line) || /^[/#<{-]\P{L}*$/u.test(line)));
}

const linesOf = (text: string): string[] => text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);

export interface Rewrite {
  path: string;
  before: string;
  after: string;
  /** The lines that the model was shown, where it has read only a part of the file. */
  shown?: ReadonlySet<string>;
}

/** It keeps the part that was read, so it is meant as a change to that part, and yet it drops lines of the rest. */
function unreadLinesDropped(old: string[], kept: ReadonlySet<string>, shown: ReadonlySet<string>): number {
  const read = new Set([...shown].map((line) => line.trim()));
  const seen = old.filter((line) => read.has(line));
  const keepsWhatWasRead = seen.filter((line) => kept.has(line)).length * 2 >= seen.length;
  return keepsWhatWasRead ? old.filter((line) => !read.has(line) && !kept.has(line)).length : 0;
}

/** Throws a message for the model where a change would lose text that the model cannot have meant to remove. */
export function refuseLoss({ path, before, after, shown }: Rewrite, secrets: readonly string[]): void {
  if (after.split(MASK).length > before.split(MASK).length && holdsSecret(before, secrets))
    throw new Error(wording.writesMask(path));
  const [old, now] = [linesOf(before), linesOf(after)];
  const [had, kept] = [new Set(old), new Set(now)];
  const added = now.filter((line) => !had.has(line));
  const notice = after.length < before.length || shown ? added.find((line) => NOTICE.test(line)) : undefined;
  const placeholder = old.length - now.length >= FEWEST_LEFT_OUT ? added.find(isPlaceholder) : undefined;
  const stub = (notice && NOTICE.exec(notice)?.[0]) ?? placeholder;
  if (stub) throw new Error(wording.writesPlaceholder(path, stub));
  const unread = shown ? unreadLinesDropped(old, kept, shown) : 0;
  if (unread > 0) throw new Error(wording.dropsUnreadLines(path, unread));
}

export const isJsonName = (path: string): boolean => /\.(?:json|ipynb)$/i.test(path);

function jsonFault(text: string): string | undefined {
  try {
    return void JSON.parse(text);
  } catch (error) {
    return messageOf(error);
  }
}

/** Many such files hold comments and trailing commas. */
async function isJsonWithComments(text: string): Promise<boolean> {
  const errors: ParseError[] = [];
  (await import("jsonc-parser")).parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0;
}

/** Why JSON that could be read before the change, or is new, can no longer be. */
export async function brokenJson(path: string, before: string | undefined, after: string): Promise<string | undefined> {
  const fault = isJsonName(path) || /^\s*\{\s*"/.test(before ?? "") ? jsonFault(after) : undefined;
  if (!fault || (before !== undefined && !jsonFault(before))) return fault;
  const wasReadable = before === undefined || (await isJsonWithComments(before));
  return wasReadable && !(await isJsonWithComments(after)) ? fault : undefined;
}

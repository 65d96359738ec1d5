import { readFileSync, statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { redact } from "../system/secrets.ts";
import { head, oneLine, tail } from "../text/clip.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { type Memory, profileIfReadable, profilePath, recallable } from "./memory.ts";
import { sectionsOf } from "./user-notes.ts";
import * as wording from "./wording.ts";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+(?:\+\+|#)?`, "gu");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const MAX_TERMS = 30;

const FILLER = new Set(
  `a about an and are as at be did do does for from had has have how i in is it me my of on or our s said that the this
  to was we were what when where which who why with you your 我们 你们 什么 怎么 时候 关于 之前 上次 那个 这个`.split(
    /\s+/,
  ),
);
const PARTICLE = /[的了吗呢吧是]/;

/** Text as it is compared: without case, and with full-width letters and digits as ordinary ones. */
const folded = (text: string): string =>
  text.replace(/[\uff10-\uff5a]/g, (wide) => wide.normalize("NFKC")).toLowerCase();

/** Chinese has no spaces, so each pair of neighbouring characters serves as a word. */
function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}

/** A longer word also finds its other forms, such as `meetings` for `meeting`. A short one must stand alone. */
function patternOf(term: string): RegExp {
  if (IS_UNSPACED.test(term)) return new RegExp(term);
  const stem = term.replace(/(?<=\p{L}{4})(?:ies|ing|ed|es|s|e|y)$|(?<=\p{L}{3})s$/u, "");
  const ending = /^\d+$/.test(term) ? "(?!\\d)" : term.length <= 3 ? "s?(?![a-z])" : "";
  return new RegExp(`(?<![a-z0-9])${stem.replaceAll("+", "\\+")}${ending}`);
}

/** One pattern for each term of the topic, to be tried on folded text. */
function termsOf(topic: string): RegExp[] {
  const all = (folded(topic).match(WORD) ?? []).flatMap((word) => (IS_UNSPACED.test(word) ? pairsOf(word) : word));
  const telling = all.filter((term) => !FILLER.has(term));
  // A pair with a particle is mostly an accident of two words meeting, unless it is all there is, as in 目的.
  const words = telling.filter((term) => !PARTICLE.test(term));
  const terms = [words, telling, all].find((each) => each.length > 0) ?? [];
  return [...new Set(terms)].slice(0, MAX_TERMS).map(patternOf);
}

/** A message, or a section of the profile. Tool calls and their results, where secrets may be, are never among them. */
interface Passage {
  by: "user" | "assistant" | "profile";
  text: string;
  time: string;
}

const NEWLINE = 0x0a;
/** How the lines start that hold a message. Most of a journal's bytes are in other lines, which are never decoded. */
const WANTED =
  /^\{ ?"type": ?"(?:request"|reply"(?!,"message":\{"role":"assistant","text":"",)|tool_started".*"ask_user")/;
const PEEK_BYTES = 120;

function saidIn(record: unknown): Passage | undefined {
  if (!isRecord(record) || typeof record.time !== "string") return undefined;
  const { type, message, time } = record;
  const text = isRecord(message) ? message.text : type === "request" ? record.text : record.subject;
  return typeof text === "string" && text.trim()
    ? { by: type === "request" ? "user" : "assistant", text, time }
    : undefined;
}

/** The messages of a journal, in order. A damaged line is passed over, and a file that cannot be read has none. */
function messagesIn(path: string): Passage[] {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return [];
  }
  const messages: Passage[] = [];
  for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    if (!WANTED.test(bytes.toString("latin1", start, Math.min(end, start + PEEK_BYTES)))) continue;
    const said = saidIn(parseJson(bytes.toString("utf8", start, end)));
    if (said) messages.push(said);
  }
  return messages;
}

const MAX_EXCERPTS = 10;
const EXCERPTS_OF_ONE_CONVERSATION = 3;
const EXCERPT_CHARACTERS = 400;
/** A match that is worth less than this share of the best one is left out. */
const WEAKEST_SHARE = 0.35;
const TIME_LIMIT_MS = 10_000;
const JOURNALS_BETWEEN_BREATHS = 50;

/** Keys in well-known forms that the user pasted, which the journal did not know to hide. */
const PASTED_KEY =
  /\b(?:sk-[\w-]{20,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|xox[abpr]-[\w-]{20,}|AKIA[A-Z0-9]{16}|AIza[\w-]{35})|-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=]*/g;

interface Match extends Passage {
  source: string;
  terms: RegExp[];
  /** The user's answer, where the match is in the model's words just before it. */
  answer?: string;
}

function profilePassages(memory: Memory): Passage[] {
  const profile = profileIfReadable(memory);
  if (!profile) return [];
  const time = statSync(profilePath(memory)).mtime.toISOString();
  const starts = [0, ...sectionsOf(profile).map(({ start }) => start)];
  return starts.map((start, at) => ({ by: "profile", time, text: profile.slice(start, starts[at + 1]) }));
}

function matchesIn(passages: readonly Passage[], source: string, all: readonly RegExp[]): Match[] {
  return passages.flatMap((passage, at) => {
    const text = folded(passage.text);
    const terms = all.filter((term) => term.test(text));
    const next = passages[at + 1];
    const answer = passage.by === "assistant" && next?.by === "user" ? next.text : undefined;
    return terms.length > 0 ? { ...passage, source, terms, answer } : [];
  });
}

/** A rare term counts for more than a common one. Of equals, the profile comes first, then the user, then the latest. */
function best(matches: readonly Match[], searched: number): Match[] {
  const counts = new Map<RegExp, number>();
  for (const { terms } of matches) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weightOf = (term: RegExp): number => Math.log(1 + searched / (counts.get(term) ?? 1));
  const precedence = { profile: 2, user: 1, assistant: 0 };
  const ranked = matches
    .map((match) => ({ match, score: match.terms.reduce((sum, term) => sum + weightOf(term), 0) }))
    .sort(
      (a, b) =>
        b.score - a.score || precedence[b.match.by] - precedence[a.match.by] || (a.match.time < b.match.time ? 1 : -1),
    );
  const chosen: Match[] = [];
  for (const { match, score } of ranked) {
    if (chosen.length === MAX_EXCERPTS || score < WEAKEST_SHARE * (ranked[0]?.score ?? 0)) break;
    const isCrowded = chosen.filter(({ source }) => source === match.source).length >= EXCERPTS_OF_ONE_CONVERSATION;
    if (isCrowded || chosen.some(({ text, answer }) => text === match.text && answer === match.answer)) continue;
    chosen.push({ ...match, terms: match.terms.toSorted((a, b) => weightOf(b) - weightOf(a)) });
  }
  return chosen;
}

/** The text around the first place where `term` is found. */
function excerptOf(text: string, term?: RegExp): string {
  if (text.length <= EXCERPT_CHARACTERS) return oneLine(text);
  const place = term ? folded(text).search(term) : 0;
  const start = Math.max(0, Math.min(place - EXCERPT_CHARACTERS / 4, text.length - EXCERPT_CHARACTERS));
  const rest = tail(text, text.length - start);
  return `${start > 0 ? "…" : ""}${oneLine(head(rest, EXCERPT_CHARACTERS))}${rest.length > EXCERPT_CHARACTERS ? "…" : ""}`;
}

/** The day where the user is, as `2026-12-25`. */
const dayOf = (time: string): string => new Date(time).toLocaleDateString("sv-SE");

function lineOf({ time, by, text, terms, answer }: Match, secrets: readonly string[]): string {
  const hidden = (whole: string): string => redact(whole, secrets).replace(PASTED_KEY, "[redacted]");
  const line = `- ${dayOf(time)}, ${by}: ${excerptOf(hidden(text), terms[0])}`;
  return answer ? `${line}\n  then the user: ${excerptOf(hidden(answer))}` : line;
}

/** Searches the profile and the journals themselves: there is no index to go stale, or to outlive a deleted journal. */
export async function recall(memory: Memory, topic: string, signal: AbortSignal): Promise<string> {
  const terms = termsOf(topic);
  if (terms.length === 0) throw new Error(wording.NO_KEYWORDS);
  const deadline = performance.now() + TIME_LIMIT_MS;
  const profile = profilePassages(memory);
  const matches = [matchesIn(profile, "profile", terms)];
  const notes: string[] = [];
  let searched = profile.length;
  for (const [at, { id, path }] of recallable(memory).entries()) {
    if (at % JOURNALS_BETWEEN_BREATHS === 0) await breathe(undefined, { signal });
    if (performance.now() > deadline) {
      notes.push(wording.outOfTime(at));
      break;
    }
    const messages = messagesIn(path);
    searched += messages.length;
    matches.push(matchesIn(messages, id, terms));
  }
  const lines = best(matches.flat(), searched).map((match) => lineOf(match, memory.secrets));
  return [lines.length > 0 ? wording.RECALLED : wording.NOTHING_RECALLED, ...lines, ...notes].join("\n");
}

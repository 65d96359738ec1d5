import { statSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { redact } from "../../system/secrets.ts";
import { head, oneLine, tail } from "../../text/clip.ts";
import { type Memory, profileIfReadable, profilePath, recallable } from "./memory.ts";
import { messagesIn, type Said } from "./messages.ts";
import { sectionsOf } from "./sections.ts";
import { folded, termsOf } from "./topic.ts";
import * as wording from "./wording.ts";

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

interface Passage extends Omit<Said, "by"> {
  by: Said["by"] | "profile";
}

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
  const standing = { profile: 2, user: 1, assistant: 0 };
  const ranked = matches
    .map((match) => ({ match, score: match.terms.reduce((sum, term) => sum + weightOf(term), 0) }))
    .sort(
      (a, b) =>
        b.score - a.score || standing[b.match.by] - standing[a.match.by] || (a.match.time < b.match.time ? 1 : -1),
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

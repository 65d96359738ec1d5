// What was found about a job, sorted by what a reviewer does about it. Every summary and report is laid out from this.
import type { Finding, Scrutiny, Witness } from "../plan/findings.ts";
import { head } from "../text/clip.ts";
import type { Language, Phrase } from "../text/phrase.ts";
import { plain, plainLine } from "../text/plain.ts";
import type { Tone } from "../text/style.ts";
import { GROUP_TITLES, proofWords } from "./phrases.ts";
import { partWords, probeWords, SCRUTINY_TITLES, scrutinyWords } from "./scrutiny.ts";

export interface Results extends Scrutiny {
  reasons: readonly string[];
  findings: readonly Finding[];
  witnesses: readonly Witness[];
}

/** Its strings are single lines without control characters. Any may be hostile, so a format escapes every one. */
interface Item {
  text: string;
  /** Such as `test/add.test.js:4`. */
  place?: string;
  note?: string;
  /** Such as an assertion's message, or the lines of a test that changed. */
  details: string[];
}

export interface Group {
  /** The reasons for the status come straight after it, and have none. */
  title?: string;
  mark: string;
  tone: Tone;
  items: Item[];
  /** Says how many items were left out. */
  more?: string;
}

/** How many findings of one kind are shown, how many of those with their details, and the length of a line. */
export interface GroupLimits {
  items: number;
  detailed: number;
  line: number;
}

const TITLES = { ...GROUP_TITLES, ...SCRUTINY_TITLES };

type GroupName = keyof typeof TITLES | "reasons";

/** In the order in which they are shown. */
const LOOKS: [name: GroupName, mark: string, tone: Tone][] = [
  ["reasons", "-", "dim"],
  ["broken", "✗", "red"],
  ["newAndFailing", "✗", "red"],
  ["changed", "!", "yellow"],
  ["untested", "✗", "yellow"],
  ["witnesses", "✓", "green"],
  ["held", "✓", "green"],
  ["covered", "✓", "green"],
  ["uncovered", "?", "yellow"],
  ["alreadyFailing", "–", "dim"],
  ["notes", "·", "yellow"],
];

const OWN_GROUPS: Partial<Record<Finding["kind"], GroupName>> = {
  test_changed: "changed",
  untested_change: "untested",
};

const MAX_DETAILS = 16;

type Entry = Item & { group: GroupName; kind: string };

const placeOf = ({ path, line }: Pick<Finding, "path" | "line">): string | undefined =>
  path && line ? `${path}:${line}` : path;

/** A kind that is not known here is a reason or a note, as the outcome has it. */
function entryOf(finding: Finding, isReason: boolean): Entry {
  const { kind, test, check, path } = finding;
  const [text = "", ...details] = plain(finding.message).split("\n");
  const subject = { kind, text: test ?? check ?? text, place: placeOf(finding), details };
  if (kind === "regression") return { ...subject, group: finding.isNew ? "newAndFailing" : "broken" };
  if (kind === "already_failing") return { ...subject, group: "alreadyFailing" };
  const group = OWN_GROUPS[kind] ?? (isReason ? "reasons" : "notes");
  return { group, kind, text, details, place: path && text.includes(path) ? undefined : placeOf(finding) };
}

function entriesOf({ reasons, findings, witnesses }: Results, language: Language): Entry[] {
  const [why, found] = [new Set(reasons), new Set(findings.map(({ message }) => message))];
  // An outcome of the first release, or of a run that could not begin, has reasons of no kind.
  const bare = reasons.filter((reason) => !found.has(reason)).map((message): Finding => ({ kind: "stopped", message }));
  const strongestFirst = witnesses.toSorted(
    (a, b) => Number(a.failure === "missing") - Number(b.failure === "missing"),
  );
  return [
    ...[...bare, ...findings].map((finding) => entryOf(finding, why.has(finding.message))),
    ...strongestFirst.map(
      (witness): Entry => ({
        group: "witnesses",
        kind: "witness",
        text: witness.test ?? witness.check,
        place: placeOf(witness),
        note: witness.failure === "missing" ? proofWords.missing[language] : undefined,
        details: [],
      }),
    ),
  ];
}

/** A function that is not held has its finding. */
function scrutinyEntries({ probes = [], refutation }: Scrutiny, language: Language): Entry[] {
  const entry = (group: GroupName, text: string, note?: Phrase, place?: string): Entry => ({
    ...{ group, text, place },
    kind: group,
    note: note?.[language],
    details: [],
  });
  const held = probes.filter(({ result }) => result === "held");
  return [
    ...held.map((probe) => entry("held", probe.name, probeWords(probe), placeOf(probe))),
    ...(refutation?.parts ?? []).map((part) =>
      entry(part.witness && !part.counterExample?.stillFails ? "covered" : "uncovered", part.quote, partWords(part)),
    ),
    ...(refutation?.tokens ? [entry("notes", scrutinyWords.tokens(refutation.tokens)[language])] : []),
  ];
}

/** The limits hold for each kind, so that hundreds of one cannot hide a single one of another. */
function itemsOf(entries: readonly Entry[], limits: GroupLimits): Item[] {
  const counts = new Map<string, number>();
  return entries.flatMap(({ kind, text, place, note, details }) => {
    const rank = counts.get(kind) ?? 0;
    counts.set(kind, rank + 1);
    if (rank >= limits.items) return [];
    const lines = rank < limits.detailed ? details.filter((line) => line.trim()).slice(0, MAX_DETAILS) : [];
    return {
      text: plainLine(text, limits.line).replaceAll("\t", " "),
      place: place && place !== text ? plainLine(place, limits.line) : undefined,
      note,
      details: lines.map((line) => head(line.trimEnd(), limits.line)),
    };
  });
}

export function groupsOf(results: Results, language: Language, limits: GroupLimits): Group[] {
  const all = [...entriesOf(results, language), ...scrutinyEntries(results, language)];
  return LOOKS.flatMap(([name, mark, tone]) => {
    const entries = all.filter(({ group }) => group === name);
    if (entries.length === 0) return [];
    const items = itemsOf(entries, limits);
    const left = entries.length - items.length;
    return {
      title: name === "reasons" ? undefined : proofWords.counted(TITLES[name], entries.length)[language],
      mark,
      tone,
      items,
      more: left > 0 ? proofWords.more(left)[language] : undefined,
    };
  });
}

// Running the checks on files that have a probe in them.
import type { CheckRun } from "../../checks/run.ts";
import { onlyLooksAtText } from "../../checks/suite.ts";
import type { TestResult } from "../../checks/test-results.ts";
import type { Snapshot, Store } from "../../snapshot/store.ts";
import { decodeText, type Splice, spliceText } from "../../system/encoding.ts";
import { byId, filesOf, NotCompared, type OtherRun, resultsOf } from "../runs.ts";
import type { Compared, Sides } from "../sides.ts";
import { withoutLinters } from "./linters.ts";
import { whyNot } from "./phrases.ts";

/** A check, or with `only` some of its test files, and those of its tests that pass on the final files. */
export interface Trial {
  command: string;
  /** The final files, but for their linters. Probes are made in these. */
  files: Snapshot;
  final: CheckRun;
  only?: string[];
  passing: TestResult[];
}

/** The splices to make in a file. */
export interface Alteration {
  path: string;
  splices: readonly Splice[];
}

/** The checks that could notice a probe, the quickest first. */
export async function wholeTrials(checks: readonly Compared[], files: Snapshot): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const { command, final } of checks) {
    const passing = final ? resultsOf(final).filter(({ status }) => status === "passed") : [];
    if (final && passing.length > 0 && !(await onlyLooksAtText(command)))
      trials.push({ command, files, final, passing });
  }
  return trials.sort((a, b) => a.final.durationMs - b.final.durationMs);
}

/** First the test files that are likeliest to notice, and then each check in full. */
export function likeliestFirst(sides: Sides, whole: readonly Trial[], isLikely: (file: string) => boolean): Trial[] {
  const narrow: Trial[] = [];
  const tried = new Set<string>();
  for (const trial of whole) {
    const passing = trial.passing.filter(({ id, file }) => file && isLikely(file) && !tried.has(id));
    const only = filesOf(passing);
    const isNarrower = passing.length > 0 && passing.length < trial.passing.length;
    if (!isNarrower || sides.runs.narrowed(trial.command, only) === trial.command) continue;
    for (const { id } of passing) tried.add(id);
    narrow.push({ ...trial, only, passing });
  }
  return [...narrow, ...whole];
}

export function lostIn(run: CheckRun, tests: readonly TestResult[]): TestResult[] {
  const results = byId(run);
  return tests.filter(({ id }) => (id === "" ? run.verdict !== "passed" : results.get(id)?.status !== "passed"));
}

/** In order, and without those that fall into what another replaces, as an inner function does. */
function apart(splices: readonly Splice[]): Splice[] {
  let done = 0;
  return splices
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      const isFree = start >= done;
      if (isFree) done = end;
      return isFree;
    });
}

async function altered(store: Store, files: Snapshot, alterations: readonly Alteration[]): Promise<Snapshot> {
  let result = files;
  for (const path of new Set(alterations.map((each) => each.path))) {
    const entry = store.entryAt(files, path);
    const bytes = entry && store.read(entry);
    const decoded = bytes && decodeText(bytes);
    const splices = apart(alterations.flatMap((each) => (each.path === path ? each.splices : [])));
    // An old body may have a character that the file's present encoding lacks.
    const spliced = decoded && (await spliceText(bytes, decoded, splices).catch(() => undefined));
    if (!entry || !spliced) throw new NotCompared(whyNot.doesNotBuild);
    result = store.edit(result, [[path, { ...entry, id: store.put(spliced) }]]);
  }
  return result;
}

/** An emptied function may keep a loop from ending. */
const patienceFor = ({ durationMs }: CheckRun): number => 10_000 + 5 * durationMs;

/** `lost` are the tests that pass no longer. A check may also fail in a step that is no test. */
export async function runAltered(
  sides: Sides,
  { command, files, final, only, passing }: Trial,
  alterations: readonly Alteration[],
): Promise<{ run: OtherRun; lost: TestResult[]; isAsBefore: boolean }> {
  const how = { only, again: true, timeoutMs: patienceFor(final) };
  const snapshot = await altered(sides.files.store, files, alterations);
  const run = await sides.runs.on(snapshot, withoutLinters(command), "probe", how);
  const lost = lostIn(run, passing);
  return { run, lost, isAsBefore: lost.length === 0 && (final.verdict !== "passed" || run.verdict === "passed") };
}

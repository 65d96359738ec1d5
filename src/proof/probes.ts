// Probing a change: each new or changed function is emptied in turn, in the other tree, and a check must notice.
import { parse } from "node:path";
import type { CheckRun } from "../checks/run.ts";
import { onlyLooksAtText } from "../checks/suite.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found, Probe } from "../plan/findings.ts";
import type { Snapshot, Store } from "../snapshot/store.ts";
import { LONGEST_TIMER_MS } from "../system/async.ts";
import { byteLocator, decodeText } from "../system/encoding.ts";
import type { Phrase } from "../text/phrase.ts";
import { isSourceCode } from "./judges.ts";
import { type Changed, changedFunctions } from "./probes/functions.ts";
import type { Exit } from "./probes/languages.ts";
import { lintersOff, withoutLinters } from "./probes/linters.ts";
import { filesLeft, functionsLeft, nothingProbed, untested, whyNot } from "./probes/phrases.ts";
import { byId, filesOf, NotCompared, type OtherRun, type RunMeans, resultsOf } from "./runs.ts";
import type { Compared, Sides } from "./sides.ts";

/** No compiler calls the code after these unreachable. They differ in length, as some caches go by a file's size and second. */
const [ALWAYS, NEVER] = ["1 > 0", "1 > 10"];

/** Code that is not the project's own, or that nobody tests. */
const LEFT_ALONE =
  /(?:^|\/)(?:vendor|third_party|node_modules)\/|^(?:dist|docs?|examples?|bench\w*)\/|\.(?:min\.js|d\.[cm]?ts|pyi)$/;

/** Scripts that a tool runs to build or package the project, and that no test is meant to reach. */
const BUILD_SCRIPT =
  /(?:^|\/)(?:build\.rs|magefile\.go|noxfile\.py|(?:gulp|Grunt)file\.\w+)$|^(?:setup\.py|[^/]+\.config\.[cm]?[jt]s)$/;

/** An emptied function may keep a loop from ending. */
const patienceFor = ({ durationMs }: CheckRun): number => 10_000 + 5 * durationMs;

/** A check, or with `only` some of its test files, and those of its tests that pass on the final files. */
interface Trial {
  command: string;
  /** The final files, but for their linters. Probes are made in these. */
  files: Snapshot;
  final: CheckRun;
  only?: string[];
  passing: TestResult[];
}

type Result = { is: "held"; check: string; test?: TestResult } | { is: "untested" } | { is: "not_probed"; why: Phrase };

const UNTESTED: Result = { is: "untested" };
const unknown = (why: Phrase): Result => ({ is: "not_probed", why });

function withExit(store: Store, files: Snapshot, path: string, exit: Exit, condition: string): Snapshot {
  const entry = store.entryAt(files, path);
  const bytes = entry && store.read(entry);
  const decoded = bytes && decodeText(bytes);
  if (!entry || !bytes || !decoded) throw new NotCompared(whyNot.doesNotBuild);
  const locate = byteLocator(bytes, decoded);
  let from = 0;
  const pieces = exit.insertions(condition).flatMap(({ at, text }) => {
    const kept = bytes.subarray(from, locate(at));
    from += kept.length;
    return [kept, Buffer.from(text)];
  });
  return store.edit(files, [[path, { ...entry, id: store.put(Buffer.concat([...pieces, bytes.subarray(from)])) }]]);
}

/** First the test files that are likeliest to notice, and then each check in full, the quickest first. */
async function trialsFor(sides: Sides, whole: readonly Trial[], isLikely: (file: string) => boolean): Promise<Trial[]> {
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

function lostIn(run: CheckRun, tests: readonly TestResult[]): TestResult[] {
  const results = byId(run);
  return tests.filter(({ id }) => (id === "" ? run.verdict !== "passed" : results.get(id)?.status !== "passed"));
}

/** A failure counts only if the probe caused it by what it does, and not by being there, or by the copy. */
async function noticedBy(sides: Sides, trial: Trial, path: string, exit: Exit): Promise<Result> {
  const { command, files, final, only, passing } = trial;
  const script = withoutLinters(command);
  const how = { only, again: true, timeoutMs: patienceFor(final) };
  const run = (condition: string): Promise<OtherRun> =>
    sides.runs.on(withExit(sides.files.store, files, path, exit, condition), script, "probe", how);
  const emptied = await run(ALWAYS);
  const lost = lostIn(emptied, passing);
  const failsOtherwise = final.verdict === "passed" && emptied.verdict !== "passed";
  if (lost.length === 0 && !failsOtherwise) return emptied.doubt ? unknown(emptied.doubt) : UNTESTED;

  // Asked for by its files, it is often the control that the witnesses have had already.
  const control = await sides.runs.on(files, script, "control", { only: only ?? filesOf(passing) });
  const unsound = new Set(lostIn(control, lost));
  if (lost.length > 0 && unsound.size === lost.length) return unknown(whyNot.copyDiffers);
  const results = byId(emptied);
  const failed = lost.find((test) => test.name && !unsound.has(test) && results.get(test.id)?.status === "failed");
  if (failed) return { is: "held", check: command, test: failed };

  // No test says that it failed: the code did not compile, or it crashed or hung, or a later step failed.
  const idle = await run(NEVER);
  const isCaused = lost.length > 0 ? lostIn(idle, lost).length < lost.length : idle.verdict === "passed";
  if (isCaused) return { is: "held", check: command };
  return lost.length > 0 ? unknown(whyNot.doesNotBuild) : UNTESTED;
}

async function probeOne(sides: Sides, { path, exits }: Changed, trials: readonly Trial[]): Promise<Result> {
  let result: Result = unknown(whyNot.doesNotBuild);
  const isUnbuilt = (each: Result): boolean => each.is === "not_probed" && each.why === whyNot.doesNotBuild;
  for (const exit of exits) {
    result = UNTESTED;
    const unbuilt = new Set<string>();
    for (const trial of trials) {
      if (unbuilt.has(trial.command)) continue;
      const found = await noticedBy(sides, trial, path, exit);
      if (found.is === "held") return exit.aborts ? unknown(whyNot.onlyCalled) : found;
      if (isUnbuilt(found)) unbuilt.add(trial.command);
      if (found.is === "not_probed") result = found;
    }
    if (!isUnbuilt(result)) break;
  }
  return result;
}

/** That no trial noticed shows nothing where a check that might have could not be one. */
function whenUnnoticed(checks: readonly Compared[], trials: readonly Trial[]): Result {
  if (checks.some(({ final }) => !final)) return unknown(whyNot.onlyHere);
  const fails = checks.some(({ final }) => final?.verdict !== "passed");
  return trials.length === 0 && fails ? unknown(whyNot.nothingPasses) : UNTESTED;
}

async function probeAll(
  sides: Sides,
  checks: readonly Compared[],
  signal: AbortSignal,
): Promise<{ results: Map<Changed, Result>; unread: string[] }> {
  const { store, state, changes } = sides.files;
  const sources = changes()
    .filter(({ path }) => isSourceCode(path) && !LEFT_ALONE.test(path) && !BUILD_SCRIPT.test(path))
    .filter(({ path }) => !sides.judges.includes(path) && !store.entryAt(state.made, path));
  const { functions, unread } = await changedFunctions(store, sources);
  const files = lintersOff(
    store,
    state.now,
    functions.map(({ path }) => path),
  );
  const whole: Trial[] = [];
  for (const { command, final } of checks) {
    const passing = final ? resultsOf(final).filter(({ status }) => status === "passed") : [];
    if (final && passing.length > 0 && !(await onlyLooksAtText(command)))
      whole.push({ command, files, final, passing });
  }
  whole.sort((a, b) => a.final.durationMs - b.final.durationMs);

  const unnoticed = whenUnnoticed(checks, whole);
  const likely = new Set(changes().map(({ path }) => path));
  const results = new Map(functions.map((each): [Changed, Result] => [each, unknown(whyNot.outOfTime)]));
  for (const changed of functions) {
    const stem = parse(changed.path).name.replace(/^_+/, "").toLowerCase();
    const isLikely = (file: string): boolean => likely.has(file) || parse(file).name.toLowerCase().includes(stem);
    try {
      signal.throwIfAborted();
      const result = await probeOne(sides, changed, await trialsFor(sides, whole, isLikely));
      if (result.is === "held" && result.test?.file) likely.add(result.test.file);
      results.set(changed, result === UNTESTED ? unnoticed : result);
    } catch (error) {
      if (signal.aborted) break;
      if (!(error instanceof NotCompared)) throw error;
      results.set(changed, unknown(error.phrase));
    }
  }
  return { results, unread };
}

/** `open` lends the sides, whose runs must end on the signal that it is given. */
export async function probeChange(
  { signal, probeTimeMs }: Pick<RunMeans, "signal"> & { probeTimeMs: number },
  checks: readonly Compared[],
  open: <Value>(signal: AbortSignal, work: (sides: Sides) => Promise<Value>) => Promise<Value>,
): Promise<{ probes: Probe[]; found: Found[] }> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), Math.min(probeTimeMs, LONGEST_TIMER_MS));
  const inTime = AbortSignal.any([signal, clock.signal]);
  const { results, unread } = await open(inTime, (sides) => probeAll(sides, checks, inTime)).finally(() =>
    clearTimeout(timer),
  );
  signal.throwIfAborted();

  const left = new Map<string, { why: Phrase; probes: Probe[] }>();
  const probes = [...results].map(([{ path, name, line, endLine }, result]): Probe => {
    const probe = { path, name, line, endLine, result: result.is };
    if (result.is === "held") return { ...probe, check: result.check, test: result.test?.name };
    if (result.is === "not_probed") {
      const group = left.get(result.why.en) ?? { why: result.why, probes: [] };
      group.probes.push(probe);
      left.set(result.why.en, group);
    }
    return probe;
  });
  const isAllLeft = probes.length + unread.length > 0 && probes.every(({ result }) => result === "not_probed");
  const found = [
    ...(isAllLeft ? [nothingProbed] : []),
    ...probes.filter(({ result }) => result === "untested").map(untested),
    ...[...left.values()].map((group) => functionsLeft(group.probes, group.why)),
    ...(unread.length > 0 ? [filesLeft(unread)] : []),
  ];
  return { probes, found };
}

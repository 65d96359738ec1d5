// Probing a change: each new or changed function is emptied in turn, in the other tree, and a check must notice.
import { parse } from "node:path";
import type { TestResult } from "../checks/test-results.ts";
import type { Found, Probe, Witness } from "../plan/findings.ts";
import { LONGEST_TIMER_MS } from "../system/async.ts";
import type { Phrase } from "../text/phrase.ts";
import { isSourceCode } from "./judges.ts";
import { type Changed, changedFunctions } from "./probes/functions.ts";
import { ALWAYS, type Exit, NEVER } from "./probes/languages.ts";
import { lintersOff, withoutLinters } from "./probes/linters.ts";
import { untestedBodies } from "./probes/old-bodies.ts";
import { filesLeft, functionsLeft, nothingProbed, untested, whyNot, withProbe } from "./probes/phrases.ts";
import { likeliestFirst, lostIn, runAltered, type Trial, wholeTrials } from "./probes/trials.ts";
import { byId, filesOf, NotCompared, type RunMeans } from "./runs.ts";
import type { Compared, Sides } from "./sides.ts";

/** Code that is not the project's own, or that nobody tests. */
const LEFT_ALONE =
  /(?:^|\/)(?:vendor|third_party|node_modules)\/|^(?:dist|docs?|examples?|bench\w*)\/|\.(?:min\.js|d\.[cm]?ts|pyi)$/;

/** Scripts that a tool runs to build or package the project, and that no test is meant to reach. */
const BUILD_SCRIPT =
  /(?:^|\/)(?:build\.rs|magefile\.go|noxfile\.py|(?:gulp|Grunt)file\.\w+)$|^(?:setup\.py|[^/]+\.config\.[cm]?[jt]s)$/;

type Result =
  | { is: "held"; check: string; test?: TestResult }
  | { is: "untested"; how: Phrase }
  | { is: "not_probed"; why: Phrase };

const UNTESTED: Result = { is: "untested", how: withProbe.emptied };
const unknown = (why: Phrase): Result => ({ is: "not_probed", why });

/** A failure counts only if the probe caused it by what it does, and not by being there, or by the copy. */
async function noticedBy(sides: Sides, trial: Trial, path: string, exit: Exit): Promise<Result> {
  const { command, files, only, passing } = trial;
  const {
    run: emptied,
    lost,
    isAsBefore,
  } = await runAltered(sides, trial, [{ path, splices: exit.insertions(ALWAYS) }]);
  if (isAsBefore) return emptied.doubt ? unknown(emptied.doubt) : UNTESTED;

  // Asked for by its files, it is often the control that the witnesses have had already.
  const control = await sides.runs.on(files, withoutLinters(command), "control", { only: only ?? filesOf(passing) });
  const unsound = new Set(lostIn(control, lost));
  if (lost.length > 0 && unsound.size === lost.length) return unknown(whyNot.copyDiffers);
  const results = byId(emptied);
  const failed = lost.find((test) => test.name && !unsound.has(test) && results.get(test.id)?.status === "failed");
  if (failed) return { is: "held", check: command, test: failed };

  // No test says that it failed: the code did not compile, or it crashed or hung, or a later step failed.
  const { run: idle } = await runAltered(sides, trial, [{ path, splices: exit.insertions(NEVER) }]);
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
  witnesses: readonly Witness[],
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
  const whole = await wholeTrials(checks, files);

  const unnoticed = whenUnnoticed(checks, whole);
  const likely = new Set(changes().map(({ path }) => path));
  const results = new Map(functions.map((each): [Changed, Result] => [each, unknown(whyNot.outOfTime)]));
  for (const changed of functions) {
    const stem = parse(changed.path).name.replace(/^_+/, "").toLowerCase();
    const isLikely = (file: string): boolean => likely.has(file) || parse(file).name.toLowerCase().includes(stem);
    try {
      signal.throwIfAborted();
      const result = await probeOne(sides, changed, likeliestFirst(sides, whole, isLikely));
      if (result.is === "held" && result.test?.file) likely.add(result.test.file);
      results.set(changed, result === UNTESTED ? unnoticed : result);
    } catch (error) {
      if (signal.aborted) break;
      if (!(error instanceof NotCompared)) throw error;
      results.set(changed, unknown(error.phrase));
    }
  }
  // It asks more of functions that are held, so where it cannot be tried they stay so.
  const idle = await untestedBodies(sides, functions, whole, witnesses).catch((error: unknown) => {
    if (signal.aborted || error instanceof NotCompared) return [];
    throw error;
  });
  for (const changed of idle)
    if (results.get(changed)?.is === "held") results.set(changed, { is: "untested", how: withProbe.oldBody });
  return { results, unread };
}

/** `open` lends the sides, whose runs must end on the signal that it is given. */
export async function probeChange(
  { signal, probeTimeMs }: Pick<RunMeans, "signal"> & { probeTimeMs: number },
  checks: readonly Compared[],
  witnesses: readonly Witness[],
  open: <Value>(signal: AbortSignal, work: (sides: Sides) => Promise<Value>) => Promise<Value>,
): Promise<{ probes: Probe[]; found: Found[] }> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), Math.min(probeTimeMs, LONGEST_TIMER_MS));
  const inTime = AbortSignal.any([signal, clock.signal]);
  const { results, unread } = await open(inTime, (sides) => probeAll(sides, checks, witnesses, inTime)).finally(() =>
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
    ...[...results].flatMap(([changed, result]) => (result.is === "untested" ? untested(changed, result.how) : [])),
    ...[...left.values()].map((group) => functionsLeft(group.probes, group.why)),
    ...(unread.length > 0 ? [filesLeft(unread)] : []),
  ];
  return { probes, found };
}

// A witness passes on the final files, and fails on the start's code with the final tests laid over it.
import type { CheckRun } from "../checks/run.ts";
import { onlyLooksAtText } from "../checks/suite.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found, Witness } from "../plan/findings.ts";
import { recordOf } from "../plan/ledger.ts";
import { textOf } from "../snapshot/patch.ts";
import { comparing } from "./phrases.ts";
import { byId, filesOf, NotCompared, resultsOf } from "./runs.ts";
import type { Compared, Sides } from "./sides.ts";

/** `notes` say which results were flaky, or why nothing could be compared. */
export interface Witnessed {
  witnesses: Witness[];
  notes: Found[];
}

type Candidate = { test: TestResult; failure: Witness["failure"] };

const NOT_THERE =
  /No such file|not found|Cannot find module|No module named|ImportError|is not (?:defined|a function)|has no attribute/;

const whole = (run: CheckRun): Witness["failure"] =>
  run.verdict === "could_not_run" || NOT_THERE.test(run.output) ? "missing" : "assertion";

/** The tests that pass in `final` and not in `old`. One that `old` lacks counts if something there did not load. */
function candidatesIn(final: CheckRun, old: CheckRun, only?: readonly string[]): Candidate[] {
  const passing = resultsOf(final).filter(({ status }) => status === "passed");
  const before = byId(old);
  const asWhole: Candidate = { test: { id: "", name: "", status: "passed" }, failure: whole(old) };
  if (old.verdict === "passed") return [];
  if (passing[0]?.id === "") return [asWhole];
  const unloaded = [...before.values()].filter((test) => test.isLoadFailure);
  const found = passing.flatMap((test): Candidate | [] => {
    const was = before.get(test.id);
    if (was)
      return was.status === "failed" ? { test, failure: was.failure === "missing" ? "missing" : "assertion" } : [];
    const wasLeftOut = only && !only.includes(test.file ?? "");
    const group = (each: TestResult): string | undefined => each.id.split("::")[0];
    const isHidden = unloaded.some(
      (each) => (each.file && each.file === test.file) || group(each) === group(test) || !each.file,
    );
    return isHidden && !wasLeftOut ? { test, failure: "missing" } : [];
  });
  // The command failed there, but not by any test that passes now: it did not compile, or a linter failed.
  const failedOtherwise = final.verdict === "passed" && (before.has("") || unloaded.length > 0);
  return found.length === 0 && failedOtherwise ? [asWhole] : found;
}

/** A file that does not load takes its old tests with it. Only the new ones are worth naming, or else one. */
function worthNaming({ files: { store, state }, judges }: Sides, candidates: readonly Candidate[]): Candidate[] {
  const changed = store
    .changes(state.start, state.now)
    .filter(({ path }) => judges.includes(path) || path.endsWith(".rs"));
  const [before, after] = (["before", "after"] as const).map((side) =>
    changed.map((each) => textOf(store, each[side])).join(),
  );
  const isNew = ({ name }: TestResult): boolean =>
    name.split(/ > |::|[/[]/).some((part) => after?.includes(part) && !before?.includes(part));
  const named = candidates.filter(({ test, failure }) => failure === "assertion" || isNew(test));
  return named.length > 0 ? named : candidates.slice(0, 1);
}

async function byRunning(sides: Sides, command: string, final: CheckRun): Promise<Witnessed> {
  const { files, runs, oldCode } = sides;
  const { store, state } = files;
  if (!resultsOf(final).some(({ status }) => status === "passed")) return { witnesses: [], notes: [] };
  const changedTests = new Set(store.changes(state.start, oldCode).map(({ path }) => path));
  const changedFiles = filesOf((final.tests ?? []).filter(({ file }) => changedTests.has(file ?? "")));
  let only = changedFiles?.length ? changedFiles : undefined;
  let old = await runs.on(oldCode, command, "start", { only });
  const hasOthers = final.tests?.some(({ file }) => !changedTests.has(file ?? ""));
  if (only && hasOthers && candidatesIn(final, old, only).length === 0)
    [only, old] = [undefined, await runs.on(oldCode, command, "start")];
  const candidates = candidatesIn(final, old, only);
  if (candidates.length === 0 && old.doubt) throw new NotCompared(old.doubt);
  if (candidates.length === 0) return { witnesses: [], notes: [] };

  const named = worthNaming(sides, candidates);
  const needed = named[0]?.test.id === "" ? only : filesOf(named.map(({ test }) => test));
  const control = await runs.on(state.now, command, "control", { only: needed });
  const controlled = byId(control);
  const passes = ({ test }: Candidate): boolean =>
    test.id === "" ? control.verdict === "passed" : controlled.get(test.id)?.status === "passed";
  let sound = named.filter(passes);
  if (sound.length === 0) {
    const there = await runs.on(state.now, command, "control", { only: needed, again: true });
    if (there.verdict === control.verdict)
      throw new NotCompared(
        comparing.controlFails(command, controlled.get(named[0]?.test.id ?? "")?.message ?? control.output),
      );
  }
  if (sound.length === 1 && sound[0]?.failure === "assertion") {
    const again = candidatesIn(final, await runs.on(oldCode, command, "start", { only: needed, again: true }), needed);
    sound = sound.filter(({ test }) => again.some((each) => each.test.id === test.id));
  }
  return {
    witnesses: sound.map(({ test, failure }) => ({
      check: command,
      test: test.name || undefined,
      path: test.file,
      line: test.line,
      failure,
    })),
    notes: sound.length > 0 ? [] : named.map(({ test }) => comparing.flaky(command, test)),
  };
}

/** The witnesses among a command's results. */
export async function witnessesOf(sides: Sides, { command, final }: Compared): Promise<Witnessed> {
  const { prover, files, runs, judges, oldCode } = sides;
  const { start, now } = files.state;
  const { failedOn, isFlaky } = recordOf(prover.state.ledger, command) ?? {};
  const hasPassed =
    prover.passOf(command) !== undefined && (final?.tests?.some(({ status }) => status !== "skipped") ?? true);
  const none: Witnessed = { witnesses: [], notes: [] };
  const itself: Witnessed = { witnesses: [{ check: command, failure: "assertion" }], notes: [] };
  if (isFlaky && !final?.tests) return { witnesses: [], notes: [comparing.flaky(command)] };
  if (!final) return failedOn && hasPassed ? itself : none;

  // It failed on the very files that it now passes on, so a command of the job changed what no snapshot holds.
  const isText = await onlyLooksAtText(command);
  const old = isText ? start : oldCode;
  const byItsEffects = failedOn === old && hasPassed && !isFlaky && prover.state.ranCommand ? itself : none;
  if (old === now) return byItsEffects;
  try {
    if (!isText) {
      const found = await byRunning(sides, command, final);
      return found.witnesses.length > 0 || byItsEffects === none ? found : byItsEffects;
    }
    if (!hasPassed) return none;
    if (await runs.tellsByItsFiles(command, start)) return itself;
    return (await runs.on(start, command, "start")).verdict === "passed" ? byItsEffects : itself;
  } catch (error) {
    if (!(error instanceof NotCompared)) throw error;
    const failedWithTheseTests = failedOn && hasPassed && !isFlaky && judges.layOver(failedOn, now) === failedOn;
    return failedWithTheseTests ? itself : { witnesses: [], notes: [comparing.notCompared(command, error.phrase)] };
  }
}

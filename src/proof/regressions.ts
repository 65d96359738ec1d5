// What fails on the final files, sorted by whether it failed at the start too.
import type { CheckRun } from "../checks/run.ts";
import { isSettings } from "../checks/test-files.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found } from "../plan/findings.ts";
import { afterOf } from "./job-files.ts";
import { isProse } from "./judges.ts";
import { comparing } from "./phrases.ts";
import { byId, filesOf, NotCompared, type OtherRun, resultsOf } from "./runs.ts";
import type { Sides } from "./sides.ts";

const hasPass = (run: CheckRun): boolean => run.tests?.some(({ status }) => status === "passed") ?? false;
const gist = (test: TestResult | undefined): string =>
  (test?.message ?? "")
    .trim()
    .split("\n", 1)
    .join()
    .replace(/[\d.]+/g, "");

type AtStart = "passed" | "failed" | "absent";

/** How a test that fails now did in a run on the start's files. */
function inOldFile(test: TestResult, final: CheckRun, start: CheckRun): AtStart {
  const before = byId(start);
  if (test.id === "") return start.verdict === "passed" || (hasPass(start) && !hasPass(final)) ? "passed" : "failed";
  const own = before.get(test.id);
  if (own) return own.status === "skipped" ? "absent" : own.status;
  const isBeside = ({ id, file }: TestResult): boolean =>
    (file && file === test.file) || id.split("::")[0] === test.id.split("::")[0];
  const beside = [...before.values()].filter(isBeside);
  if (test.isLoadFailure && beside.some(({ status }) => status === "passed")) return "passed";
  return beside.some((each) => each.isLoadFailure) || (before.has("") && !start.tests?.length) ? "failed" : "absent";
}

/** The start, as far as it bears on the `failing` tests of a command. */
interface Start {
  /** Undefined where all of them are new, so that nothing had to be run. */
  run?: OtherRun;
  of(test: TestResult): AtStart;
}

/** With `whole`, no test file is left out. */
async function startOf(
  { runs, files: { store, state }, oldCode }: Sides,
  command: string,
  final: CheckRun,
  failing: readonly TestResult[],
  whole = false,
): Promise<Start> {
  const judges = store.changes(state.start, oldCode);
  const added = judges.filter(({ path, before }) => !before && !isSettings(path));
  const isAdded = ({ file }: TestResult): boolean => added.some(({ path }) => path === file);
  // A test in a new file may have been moved there from one of these.
  const edited = failing.some(isAdded) ? judges.flatMap(({ path, before }) => (before ? path : [])) : [];
  const old = filesOf(failing.filter((test) => !isAdded(test)));
  const only = old && [...new Set([...old, ...edited])].sort();
  if (only?.length === 0) return { of: () => "absent" };
  // A command that names a new file would fail for its lack alone.
  const snapshot = store.edit(state.start, afterOf(added.some(({ path }) => command.includes(path)) ? added : []));
  const how = { only: whole ? undefined : only };
  const first = await runs.on(snapshot, command, "start", how);
  // So would one that names a new test in an old file, and then only the final tests can tell.
  const foundNone = first.verdict !== "passed" && first.tests?.length === 0;
  const run = foundNone ? await runs.on(oldCode, command, "start", how) : first;
  const now = byId(final);
  function beforeMoving({ id, name }: TestResult): AtStart {
    const was = run.tests?.find(
      (each) => !isAdded(each) && each.name === name && (each.id === id || !now.has(each.id)),
    );
    return !was || was.status === "skipped" ? "absent" : was.status;
  }
  return { run, of: (test) => (isAdded(test) ? beforeMoving(test) : inOldFile(test, final, run)) };
}

/** In a copy that does not work, everything would seem to have failed already. Throws `NotCompared` if that may be so. */
async function checkCopy(
  { runs, files }: Sides,
  command: string,
  old: readonly TestResult[],
  start: CheckRun,
): Promise<void> {
  const before = byId(start);
  const unlike = old.filter((test) => gist(before.get(test.id)) !== gist(test));
  if (unlike.length === 0) return;
  const control = byId(await runs.on(files.state.now, command, "control", { only: filesOf(unlike) }));
  const odd = unlike.find(
    (test) => gist(control.get(test.id)) !== gist(test) && gist(control.get(test.id)) === gist(before.get(test.id)),
  );
  if (odd) throw new NotCompared(comparing.controlFails(command, control.get(odd.id)?.message ?? ""));
}

async function sort(sides: Sides, command: string, final: CheckRun, failing: readonly TestResult[]): Promise<Found[]> {
  const { runs, files, oldCode } = sides;
  const { store, state } = files;
  const start = await startOf(sides, command, final, failing);
  const old = failing.filter((test) => start.of(test) === "failed");
  const fresh = failing.filter((test) => !old.includes(test));
  if (old.length > 0 && start.run?.doubt) throw new NotCompared(start.run.doubt);
  if (fresh.length === 0 && start.run) await checkCopy(sides, command, old, start.run);

  async function failingIn(rerun: string, tests: readonly TestResult[]): Promise<TestResult[]> {
    const again = tests.length > 0 ? byId(await sides.rerun(rerun)) : undefined;
    return tests.filter(({ id }) => again?.get(id)?.status === "failed");
  }
  const narrow = runs.narrowed(command, filesOf(fresh));
  const alone = await failingIn(narrow, fresh);
  // A test may fail only after others have run, and may have done so at the start too.
  const leftOutSome = narrow !== command && filesOf(final.tests ?? [])?.length !== filesOf(fresh)?.length;
  const inCompany = await failingIn(command, leftOutSome ? fresh.filter((test) => !alone.includes(test)) : []);
  const wholeStart = inCompany.length > 0 ? await startOf(sides, command, final, inCompany, true) : start;

  const hasSameCode = store
    .changes(oldCode, state.now)
    .every(({ path }) => isProse(path) || store.entryAt(state.made, path));
  return [
    ...fresh.map((test) => {
      if (!alone.includes(test) && !inCompany.includes(test)) return comparing.flaky(command, test);
      const was = (alone.includes(test) ? start : wholeStart).of(test);
      if (was === "failed") return comparing.alreadyFailing(command, test);
      // To write a test that fails is a job too.
      return was === "absent" && hasSameCode
        ? comparing.failsOnOldCode(command, test)
        : comparing.regression(command, test, was === "absent");
    }),
    ...old.map((test) => comparing.alreadyFailing(command, test)),
  ];
}

/** A finding for each test of the command that fails on the final files, or one that says why that cannot be told. */
export async function failuresOf(sides: Sides, command: string, final: CheckRun): Promise<Found[]> {
  const failing = resultsOf(final).filter(({ status }) => status === "failed");
  try {
    if (final.tests?.length === 0) {
      const hadTests = hasPass(await sides.runs.on(sides.files.state.start, command, "start"));
      const whole: TestResult = { id: "", name: "", status: "failed", message: final.output };
      return [hadTests ? comparing.regression(command, whole, false) : comparing.noTestsRan(command)];
    }
    const ranNone = final.tests?.every(({ status, isLoadFailure }) => status === "skipped" || isLoadFailure);
    const found = failing.length === 0 ? [] : await sort(sides, command, final, failing);
    return ranNone ? [...found, comparing.noTestsRan(command)] : found;
  } catch (error) {
    if (!(error instanceof NotCompared)) throw error;
    return [comparing.notCompared(command, error.phrase)];
  }
}

// What fails on the final files, sorted by whether it failed at the start too.
import type { CheckRun } from "../checks/run.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found } from "../plan/findings.ts";
import { comparing } from "./phrases.ts";
import { byId, filesOf, NotCompared, resultsOf } from "./runs.ts";
import type { Sides } from "./sides.ts";

const hasPass = (run: CheckRun): boolean => run.tests?.some(({ status }) => status === "passed") ?? false;
const gist = (test: TestResult | undefined): string =>
  (test?.message ?? "")
    .trim()
    .split("\n", 1)
    .join()
    .replace(/[\d.]+/g, "");

/** How a test that fails now did at the start. */
function atStart(test: TestResult, final: CheckRun, start: CheckRun): "passed" | "failed" | "absent" {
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

async function sort(sides: Sides, command: string, final: CheckRun, failing: readonly TestResult[]): Promise<Found[]> {
  const { runs, files, oldCode } = sides;
  const only = filesOf(failing);
  const start = await runs.on(files.state.start, command, "start", { only });
  const old = failing.filter((test) => atStart(test, final, start) === "failed");
  const fresh = failing.filter((test) => !old.includes(test));

  // In a copy that does not work, everything would seem to have failed already.
  if (old.length > 0 && start.doubt) throw new NotCompared(start.doubt);
  const before = byId(start);
  const unlike = old.filter((test) => gist(before.get(test.id)) !== gist(test));
  const control = unlike.length > 0 ? byId(await runs.on(files.state.now, command, "control", { only })) : undefined;
  const odd = unlike.find(
    (test) => gist(control?.get(test.id)) !== gist(test) && gist(control?.get(test.id)) === gist(before.get(test.id)),
  );
  if (odd && fresh.length === 0)
    throw new NotCompared(comparing.controlFails(command, control?.get(odd.id)?.message ?? ""));

  async function failingAgain(only: readonly string[] | undefined): Promise<TestResult[]> {
    const again = byId(await sides.rerun(await runs.narrowed(command, only)));
    return fresh.filter(({ id }) => again.get(id)?.status === "failed");
  }
  let broken = fresh.length > 0 ? await failingAgain(filesOf(fresh)) : [];
  // A test may fail only after others have run.
  if (broken.length < fresh.length && filesOf(fresh))
    broken = [...new Set([...broken, ...(await failingAgain(undefined))])];
  return [
    ...fresh.flatMap((test) => {
      if (!broken.includes(test)) return comparing.flaky(command, test);
      const isNew = atStart(test, final, start) === "absent";
      // To write a test that fails is a job too.
      return isNew && oldCode === files.state.now
        ? comparing.failsOnOldCode(command, test)
        : comparing.regression(command, test, isNew);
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
    return failing.length === 0 ? [] : await sort(sides, command, final, failing);
  } catch (error) {
    if (!(error instanceof NotCompared)) throw error;
    return [comparing.notCompared(command, error.phrase)];
  }
}

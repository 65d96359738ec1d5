// A test may skip itself on what it finds in the code, as `pytest.importorskip` does. Breaking that code then fails nothing.
import type { CheckRun } from "../checks/run.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found } from "../plan/findings.ts";
import { comparing } from "./phrases.ts";
import { byId, filesOf, NotCompared } from "./runs.ts";
import type { Sides } from "./sides.ts";

/** A file that is skipped whole does not list its tests. */
function skippedIn(run: CheckRun): (test: TestResult) => boolean {
  const results = byId(run);
  const filesWith = (isSkipped: boolean): Set<string | undefined> =>
    new Set(run.tests?.flatMap(({ file, status }) => ((status === "skipped") === isSkipped && file) || []));
  const [skipping, running] = [filesWith(true), filesWith(false)];
  return ({ id, file }) => results.get(id)?.status === "skipped" || (skipping.has(file) && !running.has(file));
}

/** A flag for each file in which a test is skipped that passes, as it is written now, on the start's code. */
export async function skippedByCode(
  { runs, files, oldCode }: Sides,
  command: string,
  final: CheckRun,
  mayChange: (path: string) => boolean,
): Promise<Found[]> {
  const skipped = final.tests?.filter(({ status, file }) => status === "skipped" && !(file && mayChange(file))) ?? [];
  if (skipped.length === 0 || oldCode === files.state.now) return [];
  try {
    const old = await runs.on(oldCode, command, "start", { only: filesOf(skipped) });
    const isSkipped = skippedIn({ ...final, tests: final.tests?.filter(({ file }) => !(file && mayChange(file))) });
    const lost = old.tests?.filter((test) => test.status === "passed" && isSkipped(test)) ?? [];
    if (lost.length === 0) return [];
    // It may be the copy that lets it run, and not the code.
    const control = await runs.on(files.state.now, command, "control", { only: filesOf(lost) });
    const firsts = new Map(
      lost
        .filter(skippedIn(control))
        .toReversed()
        .map((test) => [test.file, test]),
    );
    return [...firsts.values()].map((test) => comparing.skippedByCode(command, test));
  } catch (error) {
    if (error instanceof NotCompared) return [];
    throw error;
  }
}

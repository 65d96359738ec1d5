// Judging a change that is already there, with no model.
import type { Comparison, Found, TestChange } from "../plan/findings.ts";
import type { Evidence } from "../plan/task.ts";
import { type Base, startFrom, suiteAtStart } from "./base.ts";
import { compare, type Role } from "./compare.ts";
import { comparing } from "./phrases.ts";
import { placeholdersIn } from "./placeholders.ts";
import { type ScrutinyMeans, scrutinise } from "./scrutiny.ts";

export interface ChangeMeans extends ScrutinyMeans {
  base: Base;
  /** Without it, the suite is found in the base's files. */
  suite?: readonly string[];
  /** With false, as proof is `basic`, only the checks that were given count. */
  compares: boolean;
}

/** What the status of a change depends on, beside its checks. */
export interface ChangeFacts {
  filesChanged: string[];
  protectedChanges: string[];
  testChanges: TestChange[];
  comparison?: Comparison | "missing";
  notes: Found[];
}

/**
 * Begins the job at the base. Gives a function to call once `checks` have been run: it runs the suite through `prove`,
 * and compares. Without `checks`, as after an interrupt, it only says what changed.
 */
export async function openChange(
  means: ChangeMeans,
): Promise<
  (checks: Map<string, Role> | undefined, prove: (suite: string) => Promise<Evidence>) => Promise<ChangeFacts>
> {
  const { prover } = means;
  const files = await prover.open();
  await startFrom(files, means.base);
  const suites = means.suite ?? [suiteAtStart(files) ?? []].flat();

  return async (checks, prove) => {
    const filesChanged = files.changes().map(({ path }) => path);
    const watched = (): Pick<ChangeFacts, "protectedChanges" | "testChanges"> => ({
      protectedChanges: prover.protectedChanges().map(({ path }) => path),
      testChanges: prover.testChanges(),
    });
    if (!means.compares) return { filesChanged, ...watched(), notes: [] };
    const notes = [...(!means.suite && suites.length === 0 ? [comparing.noSuite] : []), ...placeholdersIn(files)];
    for (const command of checks && filesChanged.length > 0 ? suites : []) {
      const { exitCode, verdict, output } = prover.lastRun(command) ?? (await prove(command));
      if (exitCode === null || verdict === "could_not_run") notes.unshift(comparing.suiteNotRun(command, output));
      else checks?.set(command, "suite");
    }
    const comparison = checks ? await scrutinise(means, checks, await compare(means, checks)) : "missing";
    return { filesChanged, ...watched(), comparison, notes };
  };
}

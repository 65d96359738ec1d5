// When what judges the work has changed, its original is run on the final code.
import type { CheckRun } from "../checks/run.ts";
import { onlyLooksAtText } from "../checks/suite.ts";
import { isSettings } from "../checks/test-files.ts";
import type { TestResult } from "../checks/test-results.ts";
import type { Found, TestChange } from "../plan/findings.ts";
import { reasons } from "../plan/phrases.ts";
import { lineChanges, textOf } from "../snapshot/patch.ts";
import type { Change, Snapshot } from "../snapshot/store.ts";
import { afterOf } from "./job-files.ts";
import { comparing } from "./phrases.ts";
import { byId, filesOf, NotCompared } from "./runs.ts";
import type { Compared, Sides } from "./sides.ts";

const MAX_FLAGS = 50;

/** A test whose original does not agree with its changed form. */
type Dispute = { test: TestResult; how: "fails" | "skipped" };

/** `tried` are the changed files whose original the command has run. */
type Tried = { disputes: Dispute[]; tried: string[] };

function disputesIn(original: CheckRun, final: CheckRun, hidesTests: (test: TestResult) => boolean): Dispute[] {
  const now = byId(final);
  return [...byId(original).values()].flatMap((test): Dispute | [] => {
    const status = now.get(test.id)?.status;
    if (test.status === "failed")
      return status === "failed" || (final.verdict !== "passed" && test.id === "") ? [] : { test, how: "fails" };
    const isSkipped = status === "skipped" || (status === undefined && test.id !== "" && hidesTests(test));
    return test.status === "passed" && isSkipped ? { test, how: "skipped" } : [];
  });
}

/** Those of `tests` that fail on `snapshot` a second time, and not in just any copy. */
async function confirmFailures(
  { runs, files }: Sides,
  command: string,
  final: CheckRun,
  snapshot: Snapshot,
  tests: readonly TestResult[],
): Promise<TestResult[]> {
  if (tests.length === 0) return [];
  const again = byId(await runs.on(snapshot, command, "originals", { only: filesOf(tests), again: true }));
  const steady = tests.filter(({ id }) => again.get(id)?.status === "failed");
  if (steady.length === 0) return [];
  const control = await runs.on(files.state.now, command, "control", { only: filesOf(steady) });
  const [there, here] = [byId(control), byId(final)];
  const failsOnlyThere = (id: string): boolean =>
    there.get(id)?.status === "failed" && here.get(id)?.status !== "failed";
  const confirmed = steady.filter(({ id }) => !failsOnlyThere(id));
  if (failsOnlyThere("") || confirmed.length === 0)
    throw new NotCompared(comparing.controlFails(command, control.output));
  return confirmed;
}

async function tryOriginals(
  sides: Sides,
  check: Compared,
  originals: Snapshot,
  changed: readonly string[],
): Promise<Tried> {
  const { runs, files, prover } = sides;
  const { command, role, final } = check;
  const added = files.store.changes(originals, files.state.now).filter(({ before }) => !before);
  const namesNewFile = added.some(({ path }) => command.includes(path) && !isSettings(path));
  if (!final || (role === "models" && (await onlyLooksAtText(command)))) return { disputes: [], tried: [] };

  const testFiles = new Set(final.tests?.map(({ file }) => file));
  const only = changed.every((path) => testFiles.has(path)) ? changed : undefined;
  const named = changed.filter((path) => command.includes(path));
  if (role !== "suite" && namesNewFile && named.length === 0) return { disputes: [], tried: [] };
  // The command may name new files beside old ones, and would fail for their lack alone.
  const lent = namesNewFile ? added.filter(({ path }) => role !== "suite" || !isSettings(path)) : [];
  const snapshot = files.store.edit(originals, afterOf(lent));
  const original = await runs.on(snapshot, command, "originals", { only });
  // A command that picks a new test by name finds nothing among the originals, or fails to load it. That says nothing.
  const isNew = (test: TestResult): boolean =>
    !textOf(files.store, files.store.entryAt(originals, test.file ?? ""))?.includes(ownName(test));
  const namesNewTest = final.tests?.some((test) => partsOf(test).some((part) => command.includes(part)) && isNew(test));
  if (final.tests?.length && !original.tests?.length && (role !== "suite" || namesNewTest))
    return { disputes: [], tried: [] };

  const skipping = prover.testChanges().filter(({ kind }) => kind === "skip_added" || kind === "exit_added");
  const hidesTests = (test: TestResult): boolean =>
    skipping.some(({ path }) => {
      const text = textOf(files.store, files.store.entryAt(files.state.now, path));
      return path === test.file && text?.includes(ownName(test));
    });
  const isOriginal = ({ test }: Dispute): boolean =>
    !lent.some(({ path }) => path === test.file) && !(namesNewTest && test.isLoadFailure);
  const disputed = disputesIn(original, final, hidesTests).filter(isOriginal);
  if (disputed.length === 0 && original.doubt) throw new NotCompared(original.doubt);
  const failing = disputed.flatMap(({ test, how }) => (how === "fails" ? test : []));
  const confirmed = await confirmFailures(sides, command, final, snapshot, failing);
  const disputes = disputed.filter(({ test, how }) => how === "skipped" || confirmed.includes(test));
  const ran = changed.filter((path) => named.includes(path) || original.tests?.some(({ file }) => file === path));
  // What the project's suite or the goal does not run judges nothing here.
  const isWhole = (role === "suite" || role === "goal") && original.tests?.length;
  const loads = (path: string): boolean => !original.tests?.some((test) => test.isLoadFailure && test.file === path);
  return { disputes, tried: (isWhole || role === "suite" ? changed : ran).filter(loads) };
}

const partsOf = ({ name }: TestResult): string[] => name.split(/ > |::/).filter(Boolean);

/** The last part of a test's name, which its file is likely to hold. */
const ownName = (test: TestResult): string => partsOf(test).at(-1) ?? "";

/** A test whose own file is unchanged depends on a fixture, a helper or a setting, sooner than on another test. */
function changesBehind(test: TestResult, changes: readonly Change[], { command, final }: Compared): readonly Change[] {
  const testFiles = new Set(final?.tests?.map(({ file }) => file));
  const likeliestFirst = [
    changes.filter(({ path }) => path === test.file),
    changes.filter(({ path }) => test.file && !testFiles.has(path)),
    changes.filter(({ path }) => command.includes(path)),
  ];
  return likeliestFirst.find((some) => some.length > 0) ?? changes;
}

async function flagOf(
  { files: { store } }: Sides,
  changes: readonly Change[],
  check: Compared,
  { test, how }: Dispute,
): Promise<Found[]> {
  return Promise.all(
    changesBehind(test, changes, check).map(async (change) => {
      const lines = textOf(store, change.before)?.split("\n") ?? [];
      const line = change.path === test.file ? test.line : undefined;
      const from = line ?? (test.name ? lines.findIndex((text) => text.includes(ownName(test))) + 1 : 0);
      const hunks = await lineChanges(store, change);
      // A hunk may begin in the test before.
      const hunk =
        hunks
          .map((each) => ({ ...each, removed: each.removed.slice(Math.max(from - each.old, 0)) }))
          .find(({ removed }) => removed.length > 0) ?? hunks[0];
      return comparing.testChanged({ command: check.command, test, how, path: change.path, hunk });
    }),
  );
}

/**
 * A finding for each judge that has changed since the user last accepted it: `test_changed` where its original disagrees,
 * or where it could not be run and its lines look weakened, and otherwise `test_rewritten`.
 */
export async function judgeOriginals(
  sides: Sides,
  checks: readonly Compared[],
  mayChange: (path: string) => boolean,
): Promise<Found[]> {
  const { files, judges, prover } = sides;
  const { accepted, now } = files.state;
  const originals = judges.originalsOn(now, accepted, mayChange);
  const weakened = prover.testChanges();
  const isWeakened = (path: string): TestChange | undefined => weakened.find((each) => each.path === path);
  const changes = files.store.changes(originals, now).filter(({ path, before }) => before ?? isWeakened(path));
  const changed = changes.map(({ path }) => path);
  const tried = new Set<string>();
  const found: Found[] = [];
  for (const check of changes.length > 0 ? checks : []) {
    try {
      const result = await tryOriginals(sides, check, originals, changed);
      for (const path of result.tried) tried.add(path);
      const isTold = ({ test }: Dispute): boolean => found.some((each) => each.test === (test.name || undefined));
      for (const dispute of result.disputes.filter((each) => !isTold(each)).slice(0, MAX_FLAGS))
        found.push(...(await flagOf(sides, changes, check, dispute)));
    } catch (error) {
      if (!(error instanceof NotCompared)) throw error;
      if (weakened.length > 0) found.push(comparing.notCompared(check.command, error.phrase));
    }
  }
  const rest = weakened.filter(({ path }) => !found.some((each) => each.path === path));
  const byItsLines = (change: TestChange): Found => ({
    kind: "test_changed",
    phrase: reasons.testChanged(change),
    path: change.path,
  });
  return [
    ...found,
    ...rest.map((change) => (tried.has(change.path) ? comparing.testRewritten(change.path) : byItsLines(change))),
  ];
}

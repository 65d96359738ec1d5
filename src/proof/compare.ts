// Proof by comparison: something that failed without the change passes with it, and nothing that passed now fails.

import type { CheckRun } from "../checks/run.ts";
import { onlyLooksAtText } from "../checks/suite.ts";
import type { Comparison, Found, Witness } from "../plan/findings.ts";
import { recordOf } from "../plan/ledger.ts";
import { EMPTY } from "../snapshot/store.ts";
import { globMatcher } from "../system/glob.ts";
import { isSourceCode, judgesOf } from "./judges.ts";
import { judgeOriginals } from "./originals.ts";
import { comparing } from "./phrases.ts";
import type { Prover } from "./prover.ts";
import { failuresOf } from "./regressions.ts";
import { openRuns, type RunMeans } from "./runs.ts";
import type { Compared, Sides } from "./sides.ts";
import { skippedByCode } from "./skips.ts";
import { witnessesOf } from "./witnesses.ts";

export interface CompareMeans extends RunMeans {
  prover: Prover;
  mayChange: readonly string[];
  /** Runs a command in the workspace, with each test's result. */
  run(command: string): Promise<CheckRun>;
}

export type Role = Compared["role"];

/** Lends `work` the two sides of the job as they are now. `commands` are all of its checks. */
export async function withSides<Value>(
  means: CompareMeans,
  commands: readonly string[],
  work: (sides: Sides) => Promise<Value>,
): Promise<Value> {
  const { prover } = means;
  const files = await prover.open();
  const { start, now } = files.state;
  const judges = judgesOf(files.store, start, commands);
  const runs = openRuns(prover, files, means);
  const rerun = (command: string): Promise<CheckRun> => prover.asCheck(() => means.run(command));
  // What checks have made is no part of either side's code.
  const outputs = files.store.changes(EMPTY, files.state.made).map(({ path }) => path);
  const asNow = outputs.map((path) => [path, files.store.entryAt(now, path)] as const);
  const laid = judges.layOver(start, now);
  const oldCode = files.store.edit(laid, asNow) === now ? now : laid;
  try {
    return await work({ prover, files, judges, runs, rerun, oldCode });
  } finally {
    await runs.close();
  }
}

/** Whether a command that has failed may be replaced: something in it is a witness, and all else failed at the start. */
export async function mayBeReplaced(sides: Sides, command: string): Promise<boolean> {
  const final = sides.prover.lastRun(command);
  if (!final?.tests?.some(({ status }) => status === "passed")) return false;
  const failures = await failuresOf(sides, command, final);
  if (failures.some(({ kind }) => kind !== "already_failing")) return false;
  return (await witnessesOf(sides, { command, role: "models", final })).witnesses.length > 0;
}

/** `telling` are the commands that can tell the sides apart, and `unwitnessed` says why others could not. */
async function witnessesOfAll(
  sides: Sides,
  compared: readonly Compared[],
): Promise<{ witnesses: Witness[]; telling: string[]; unwitnessed: Found[] }> {
  const changedCode = sides.files.changes().some(({ path }) => isSourceCode(path) && !sides.judges.includes(path));
  const witnesses: Witness[] = [];
  const telling: string[] = [];
  const unwitnessed: Found[] = [];
  const isKnown = ({ test, path }: Witness): boolean =>
    !!test && witnesses.some((it) => it.test === test && it.path === path);
  for (const check of compared) {
    const result = await witnessesOf(sides, check);
    unwitnessed.push(...result.notes);
    if (result.witnesses.length === 0) continue;
    telling.push(check.command);
    if (changedCode && check.role === "models" && (await onlyLooksAtText(check.command))) continue;
    witnesses.push(...result.witnesses.filter((witness) => !isKnown(witness)));
  }
  return { witnesses, telling, unwitnessed };
}

/**
 * Compares the final files with the start. Each of `checks` has been run on the final files, and so has each command
 * that the model `replaced` after it had failed.
 */
export function compare(
  means: CompareMeans,
  checks: ReadonlyMap<string, Role>,
  replaced: readonly string[] = [],
): Promise<Comparison> {
  const { prover } = means;
  const compared = [...checks].map(([command, role]): Compared => ({ command, role, final: prover.lastRun(command) }));
  return withSides(means, [...checks.keys()], async (sides) => {
    const { witnesses, telling, unwitnessed } = await witnessesOfAll(sides, compared);
    // After the witnesses, since a whole run on the start's code serves for the failing tests too.
    const found: Found[] = [];
    const doubts: Found[] = [];
    const mayChange = globMatcher(means.mayChange);
    for (const { command, role, final } of compared) {
      if (role !== "suite" || !final) continue;
      for (const each of await failuresOf(sides, command, final))
        (each.kind === "not_compared" ? doubts : found).push(each);
      found.push(...(await skippedByCode(sides, command, final, mayChange)));
    }

    const originals = await judgeOriginals(sides, compared, mayChange);
    const excused: string[] = [];
    for (const command of replaced) if (await mayBeReplaced(sides, command)) excused.push(command);
    const uncompared = [...(witnesses.length > 0 ? [] : unwitnessed), ...originals].find(
      ({ kind }) => kind === "not_compared",
    );
    const flaky = compared.flatMap(({ command }) =>
      recordOf(prover.state.ledger, command)?.isFlaky ? comparing.flaky(command) : [],
    );
    const rest = [...found, ...originals, ...unwitnessed, ...flaky].filter(({ kind }) => kind !== "not_compared");
    const distinct = new Map(rest.map((each) => [each.phrase.en, each]));
    return {
      witnesses,
      telling,
      excused,
      hasSuite: [...checks.values()].includes("suite"),
      isSuiteTelling: telling.some((command) => checks.get(command) === "suite"),
      onlyText: witnesses.length === 0 && telling.length > 0,
      found: [...distinct.values(), ...(doubts.length > 0 ? doubts : uncompared ? [uncompared] : [])],
    };
  });
}

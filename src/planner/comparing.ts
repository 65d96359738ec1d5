// The planner's side of proof by comparison: what to run, and what the model hears of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Comparison, Found } from "../plan/findings.ts";
import { type Dodge, isMadeGood } from "../plan/ledger.ts";
import { type Evidence, isOpen, lastingCheck } from "../plan/task.ts";
import type { CompareMeans, Role } from "../proof/compare.ts";
import { comparing } from "../proof/phrases.ts";
import { statsOf } from "../system/file-state.ts";
import { denialOf, prove, runInWorkspace, settle } from "./checks.ts";
import { type Context, compares, update, updateTurn } from "./context.ts";
import { isEnforced } from "./rules.ts";
import { MAY_REPLACE, NO_WITNESS, REPLACING_FLAGS } from "./wording.ts";

const MAX_SETTINGS_BYTES = 4 << 20;

export const suitesOf = ({ state }: Context): string[] => state.rules.suite ?? [state.foundSuite ?? []].flat();

/** A job's suite is found in the files that it starts from, so that the job cannot choose its own. */
export async function findTheSuite(context: Context): Promise<void> {
  const { cwd, state, prover, planOnly, checks } = context;
  const files = prover.save().files;
  if (!compares(context) || state.rules.suite || planOnly || checks === false || files?.start !== files?.own) return;
  function read(path: string): string | undefined {
    const stats = statsOf(join(cwd, path));
    return stats?.isFile() && stats.size < MAX_SETTINGS_BYTES ? readFileSync(join(cwd, path), "utf8") : undefined;
  }
  update(context, { foundSuite: (await import("../checks/suite.ts")).findSuite(read, cwd) });
}

function meansOf(context: Context, signal: AbortSignal): CompareMeans {
  const { prover, state, checkTimeoutMs, shellOptions = {}, sandbox } = context;
  return {
    prover,
    signal,
    shellOptions,
    sandbox,
    timeoutMs: checkTimeoutMs,
    mayChange: state.rules.mayChange,
    reports: state.rules.testReport ?? [],
    run: (command) => runInWorkspace(context, command, signal),
    onRun: (command, side) => context.emit({ type: "comparing", command, side }),
  };
}

/** The job's checks but for its suite. Where a command has two roles, the user's counts. */
function checksOf({ state: { tasks, goal, rules } }: Context): Map<string, Role> {
  const lasting = isEnforced(rules) ? tasks.toSorted((a, b) => a.author.localeCompare(b.author)) : [];
  const checks = new Map<string, Role>();
  for (const task of lasting) {
    const check = lastingCheck(task);
    if (check) checks.set(check, task.author === "user" ? "users" : "models");
  }
  for (const { command } of goal) checks.set(command, "goal");
  return checks;
}

const commandsOf = (context: Context, ...more: string[]): string[] => [
  ...checksOf(context).keys(),
  ...suitesOf(context),
  ...more,
];

/** A completion's pass, with whether its check is a witness. */
export async function weighPass(context: Context, evidence: Evidence, signal: AbortSignal): Promise<Evidence> {
  if (!compares(context)) return evidence;
  const [{ withSides }, { witnessesOf }] = await Promise.all([
    import("../proof/compare.ts"),
    import("../proof/witnesses.ts"),
  ]);
  const { command } = evidence;
  const { witnesses, notes } = await withSides(meansOf(context, signal), commandsOf(context, command), (sides) =>
    witnessesOf(sides, { command, role: "models", final: context.prover.lastRun(command) }),
  );
  return {
    ...evidence,
    isWitness: witnesses.length > 0 || (notes.some(({ kind }) => kind === "not_compared") && undefined),
  };
}

export const remarkOnPass = ({ isWitness }: Evidence): string[] => (isWitness === false ? [NO_WITNESS] : []);

/** Whether the model may get rid of a check that has failed without a flag. */
export async function mayReplace(context: Context, command: string, signal: AbortSignal): Promise<boolean> {
  if (!compares(context) || !context.prover.lastRun(command)?.tests) return false;
  const { withSides, mayBeReplaced } = await import("../proof/compare.ts");
  return withSides(meansOf(context, signal), commandsOf(context, command), (sides) => mayBeReplaced(sides, command));
}

/** The model hears what replacing a failed check would do before it does so. */
export async function remarkOnFailure(context: Context, evidence: Evidence, signal: AbortSignal): Promise<string> {
  if (!compares(context) || evidence.author === "user" || evidence.verdict !== "failed") return "";
  return (await mayReplace(context, evidence.command, signal)) ? MAY_REPLACE : REPLACING_FLAGS;
}

/** Runs a suite on the files as they are, unless it has been. Gives why it has no result. */
async function runSuite(context: Context, command: string, signal: AbortSignal): Promise<Found | undefined> {
  const { prover, state } = context;
  const denial = state.rules.suite || prover.lastRun(command) ? undefined : await denialOf(context, command, signal);
  if (denial) return comparing.suiteNotPermitted(command, denial.rules);
  const run = prover.lastRun(command) ?? (await prove(context, { command, author: "user", purpose: "suite" }, signal));
  const hasResult = run.exitCode !== null && (run.verdict !== "could_not_run" || prover.lastRun(command)?.tests);
  return hasResult ? undefined : comparing.suiteNotRun(command, run.output);
}

async function compareInFull(
  context: Context,
  checks: ReadonlyMap<string, Role>,
  replaced: readonly string[],
  signal: AbortSignal,
): Promise<Comparison> {
  const [{ compare }, { scrutinise }] = await Promise.all([
    import("../proof/compare.ts"),
    import("../proof/scrutiny.ts"),
  ]);
  const { rules, turn } = context.state;
  const means = {
    ...meansOf(context, signal),
    probeTimeMs: rules.proof === "strict" ? context.probeTimeMs : undefined,
    refuter: context.refuter && { ...context.refuter(), earlier: turn.refutation },
  };
  const comparison = await scrutinise(means, checks, await compare(means, checks, replaced));
  if (comparison.refutation) updateTurn(context, { refutation: comparison.refutation });
  return comparison;
}

/** Once every check passes, runs the suite and compares the final files with the start. */
export async function compareJob(context: Context, signal: AbortSignal): Promise<void> {
  const { prover } = context;
  const allPass = (): boolean =>
    !context.state.tasks.some(isOpen) && [...checksOf(context).keys()].every(prover.passOf);
  const hasChanged = Boolean(prover.files?.changes().length);
  if (!compares(context) || prover.comparison || !allPass() || !(hasChanged || checksOf(context).size > 0)) return;

  const checks = checksOf(context);
  // A planner that was restored without its store knows that its checks passed, but not what their tests showed.
  if (hasChanged && [...checks.keys()].some((command) => !context.functions.has(command) && !prover.lastRun(command)))
    prover.forgetPasses();
  const isLeft = (dodge: Dodge): boolean => !isMadeGood(dodge, context.state.tasks);
  const replaced = context.state.dodges.filter(isLeft).map(({ command }) => command);
  const suites = new Set(hasChanged ? suitesOf(context) : []);
  const notes: Found[] = [];
  // A suite may write files, which takes a second round. Otherwise that round runs nothing.
  for (let round = 0; round < 2; round++) {
    if (!allPass()) await settle(context, signal);
    if (!allPass()) return;
    for (const command of suites) {
      const whyNot = await runSuite(context, command, signal);
      if (whyNot && suites.delete(command)) notes.push(whyNot);
    }
    for (const command of replaced.filter(prover.ranTests))
      if (!prover.lastRun(command)) await prove(context, { command, author: "model", purpose: "suite" }, signal);
  }
  if (!allPass()) return;
  for (const command of suites) checks.set(command, "suite");

  const comparison = await compareInFull(context, checks, replaced, signal);
  prover.comparison = { ...comparison, found: [...comparison.found, ...notes] };
  const { telling, witnesses } = comparison;
  const tasks = context.state.tasks.map((task) => {
    const { evidence } = task;
    const isWeighed = evidence && lastingCheck(task) && checks.has(evidence.command);
    return isWeighed ? { ...task, evidence: { ...evidence, isWitness: telling.includes(evidence.command) } } : task;
  });
  update(context, { tasks });
  context.emit({ type: "compared", witnesses, telling });
}

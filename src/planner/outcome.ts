// The facts of a job, gathered for the judge.
import type { Found } from "../plan/findings.ts";
import { scrutinyOf } from "../plan/findings.ts";
import { recordOf } from "../plan/ledger.ts";
import { exitCodeFor, explained, judge, type Stop } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import { comparing } from "../proof/phrases.ts";
import { quote } from "../system/shell-syntax.ts";
import { announceTestChanges } from "./after-round.ts";
import { goalVerdict } from "./checks.ts";
import { type Context, compares } from "./context.ts";
import { filesChanged, flaggedTests, protectedChanges, wasOnlyRefused } from "./files.ts";
import { type PlanOutcome, taskOutcome } from "./interface.ts";
import { requiresProof } from "./rules.ts";

async function notesOf(context: Context): Promise<Found[]> {
  const { prover, state, shell, parent } = context;
  const { files } = prover;
  const hasChanges = compares(context) && files?.changes().length;
  const runs = [...state.tasks, ...state.goal].flatMap(({ evidence }) => (evidence?.ranNoTest ? evidence.command : []));
  const running = files && !parent ? (shell?.leftRunning?.() ?? []) : [];
  return [
    ...runs.map(comparing.noTestsRan),
    ...(hasChanges ? (await import("../proof/placeholders.ts")).placeholdersIn(files) : []),
    ...(files?.state.discarded ?? []).map(
      ({ path }): Found => ({ kind: "work_discarded", phrase: reasons.workDiscarded(path), path }),
    ),
    ...running.map(({ pid, command }) => comparing.leftRunning(pid, command)),
  ];
}

/** The outcome as things are. It runs no check. With `onlyVerifying`, nothing need have changed. */
export async function outcomeOf(context: Context, stop?: Stop, onlyVerifying = false): Promise<PlanOutcome> {
  const { prover, language } = context;
  await prover.catchUp();
  await context.parent?.catchUp();
  const flagged = flaggedTests(context);
  announceTestChanges(context, flagged);
  const { tasks, goal, dodges, rules, turn } = context.state;
  const changed = filesChanged(context);
  const completed = tasks.flatMap((task) => (task.status === "completed" && task.check) || []);
  const checks = [...completed, ...goal.map((each) => each.command)];
  // To check the files again between jobs is to compare no change.
  const isCompared = compares(context) && !(onlyVerifying && changed.length === 0);
  const judgement = judge({
    stop,
    tasks,
    goal,
    dodges,
    holds: (command) => prover.passOf(command) !== undefined,
    happened:
      onlyVerifying || changed.length > 0 || checks.some((check) => recordOf(prover.state.ledger, check)?.turned),
    wasOnlyRefused: wasOnlyRefused(context),
    protectedChanges: protectedChanges(context).map((change) => change.path),
    testChanges: flagged,
    comparison: isCompared ? (prover.comparison ?? "missing") : undefined,
    doubts: prover.files?.state.isStartLost ? [{ kind: "not_compared", phrase: reasons.startLost }] : [],
  });
  const { status, reasons: why, notes } = judgement;
  const flags = turn.neededRules.map((rule) => `--allow ${quote(rule)}`).join(" ");
  const wanted: Found[] =
    status !== "verified" && flags ? [{ kind: "not_permitted", phrase: reasons.notPermitted(flags) }] : [];
  return {
    status,
    exitCode: exitCodeFor(judgement, {
      isRequired: requiresProof(rules),
      hasGoal: goal.length > 0,
      hasChanged: changed.length > 0,
    }),
    ...explained([...why, ...wanted], language, [...notes, ...(await notesOf(context))]),
    witnesses: prover.comparison?.witnesses ?? [],
    ...scrutinyOf(prover.comparison),
    tasks: tasks.map(taskOutcome),
    goal: goal.map((each) => ({
      check: each.command,
      verdict: goalVerdict(context, each) ?? null,
      before: each.before ?? null,
    })),
    filesChanged: changed,
  };
}

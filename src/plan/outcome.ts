import type { Language, Phrase } from "../text/phrase.ts";
import { type Comparison, type Finding, type Found, inLanguage, isNote, type TestChange } from "./findings.ts";
import { type Dodge, isMadeGood } from "./ledger.ts";
import { reasons } from "./phrases.ts";
import { type Evidence, isOpen, lastingCheck, type Task, type Verdict } from "./task.ts";

export const STATUSES = [
  "error",
  "interrupted",
  "needs_input",
  "incomplete",
  "needs_review",
  "answered",
  "verified",
  "unverified",
] as const;
export type Status = (typeof STATUSES)[number];

/** One of the user's checks on the whole job. */
export interface Goal {
  command: string;
  /** The verdict from before the first change. */
  before?: Verdict;
  evidence?: Evidence;
}

/** Why a turn ended before the model had finished. */
export type Stop =
  | { status: "interrupted" | "needs_input" }
  /** A limit or a provider's refusal leaves the job `incomplete`. */
  | { status: "error" | "incomplete"; reason: string };

/** All that the status depends on. Nothing that the model says is among it. */
export interface Facts {
  stop?: Stop;
  tasks: readonly Task[];
  goal: readonly Goal[];
  /** Whether the command has a pass on the files as they are. Only the prover can say. */
  holds(command: string): boolean;
  /** A file changed, a check went from failing to passing, or the job is only to verify and nothing has to. */
  happened: boolean;
  protectedChanges?: readonly string[];
  testChanges?: readonly TestChange[];
  dodges?: readonly Dodge[];
  /** The model tried to write or to plan, and was refused each time. */
  wasOnlyRefused?: boolean;
  /** Absent where proof is basic, and `missing` where the final files were not compared with the start. */
  comparison?: Comparison | "missing";
  /** What else keeps the job from being `verified`. */
  doubts?: readonly Found[];
}

export interface Judgement {
  status: Status;
  /** Why the status is not `verified`. */
  reasons: Found[];
  notes: Found[];
}

const goalPasses = ({ goal, holds }: Facts): boolean => goal.length > 0 && goal.every(({ command }) => holds(command));

const comparisonOf = ({ comparison }: Facts): Comparison | undefined =>
  comparison === "missing" ? undefined : comparison;

const compared = (facts: Facts, ...kinds: Found["kind"][]): Found[] =>
  comparisonOf(facts)?.found.filter(({ kind }) => kinds.includes(kind)) ?? [];

/** A goal that did not pass before and does now excuses cancelled tasks and replaced checks, unless that was luck. */
function goalWasReached(facts: Facts): boolean {
  const isReached = ({ command, before }: Goal): boolean =>
    before !== undefined && before !== "passed" && (comparisonOf(facts)?.telling.includes(command) ?? true);
  return goalPasses(facts) && facts.goal.some(isReached);
}

const unexcused = (facts: Facts): Task[] =>
  goalWasReached(facts) ? [] : facts.tasks.filter((task) => task.status === "cancelled");

const ofTask =
  (kind: Found["kind"], say: (task: Task) => Phrase) =>
  (task: Task): Found => ({ kind, phrase: say(task), task: task.id, check: task.check });

function unfinished(facts: Facts): Found[] {
  const { tasks, goal, protectedChanges = [] } = facts;
  const failing = goal.flatMap(({ evidence }) => (evidence && evidence.verdict !== "passed" ? evidence : []));
  const found = [
    ...tasks.filter(isOpen).map(ofTask("task_open", reasons.open)),
    ...failing.map((run): Found => ({ kind: "goal_fails", phrase: reasons.goalFails(run), check: run.command })),
    ...protectedChanges.map(
      (path): Found => ({ kind: "protected_changed", phrase: reasons.protectedChanged(path), path }),
    ),
  ];
  found.push(...compared(facts, "regression"));
  if (facts.wasOnlyRefused) found.push({ kind: "refused", phrase: reasons.onlyRefused });
  const allCancelled = tasks.length > 0 && unexcused(facts).length === tasks.length;
  return allCancelled ? [...found, { kind: "all_cancelled", phrase: reasons.allCancelled }] : found;
}

function flags(facts: Facts): Found[] {
  const { tasks, dodges = [], testChanges = [] } = facts;
  const comparison = comparisonOf(facts);
  const left = goalWasReached(facts)
    ? []
    : dodges.filter((dodge) => !isMadeGood(dodge, tasks) && !comparison?.excused.includes(dodge.command));
  return [
    ...left.map(
      (it): Found => ({ kind: "check_dodged", phrase: reasons.dodged(it), task: it.taskId, check: it.command }),
    ),
    ...compared(facts, "test_changed", "refuted"),
    ...(comparison ? [] : testChanges).map(
      (it): Found => ({ kind: "test_changed", phrase: reasons.testChanged(it), path: it.path }),
    ),
  ];
}

function missingProof(facts: Facts): Found[] {
  const { tasks, goal, holds, doubts = [] } = facts;
  const completed = tasks.filter((task) => task.status === "completed");
  const stale = completed.filter((task) => task.evidence && task.check && lastingCheck(task) && !holds(task.check));
  const missing = [
    ...unexcused(facts).map(ofTask("task_cancelled", reasons.cancelled)),
    ...stale.map(ofTask("not_checked", reasons.stale)),
  ];
  if (goal.length > 0) {
    if (!goalPasses(facts)) missing.push({ kind: "not_checked", phrase: reasons.goalNotRun });
  } else if (comparisonOf(facts)?.isSuiteTelling) {
    // Like a goal, a suite that tells the difference speaks for the tasks that have no check.
  } else if (tasks.length === 0) {
    if (!comparisonOf(facts)?.hasSuite) missing.push({ kind: "not_checked", phrase: reasons.nothingChecked });
  } else {
    const unproven = completed.filter((task) => task.evidence?.verdict !== "passed");
    missing.push(...unproven.map(ofTask("not_checked", reasons.unproven)));
    if (completed.length > 0 && completed.every((task) => task.once))
      missing.push({ kind: "not_checked", phrase: reasons.allOnce });
  }
  if (!facts.happened && !goalWasReached(facts))
    missing.push({ kind: "nothing_changed", phrase: reasons.nothingHappened });
  if (facts.comparison && !comparisonOf(facts)?.witnesses.length) {
    const phrase = comparisonOf(facts)?.onlyText ? reasons.onlyText : reasons.noWitness;
    missing.push({ kind: "no_witness", phrase });
  }
  return [...missing, ...compared(facts, "not_compared", "new_test_fails", "untested_change"), ...doubts];
}

function whyStopped(stop: Stop): Found {
  if ("reason" in stop) return { kind: "stopped", phrase: { en: stop.reason, zh: stop.reason } };
  return { kind: "stopped", phrase: stop.status === "interrupted" ? reasons.interrupted : reasons.asked };
}

/** The first status that fits, from the worst to the best. */
function statusOf(facts: Facts): Omit<Judgement, "notes"> {
  const open = unfinished(facts);
  const flagged = flags(facts);
  if (facts.stop) return { status: facts.stop.status, reasons: [whyStopped(facts.stop), ...open, ...flagged] };
  if (open.length > 0) return { status: "incomplete", reasons: [...open, ...flagged] };
  if (flagged.length > 0) return { status: "needs_review", reasons: [...flagged, ...compared(facts, "not_compared")] };
  if (facts.tasks.length === 0 && facts.goal.length === 0 && !facts.happened)
    return { status: "answered", reasons: [{ kind: "nothing_changed", phrase: reasons.onlyAnswered }] };
  const missing = missingProof(facts);
  return { status: missing.length === 0 ? "verified" : "unverified", reasons: missing };
}

export const judge = (facts: Facts): Judgement => ({
  ...statusOf(facts),
  notes: comparisonOf(facts)?.found.filter(isNote) ?? [],
});

/** The two fields in which an outcome says why: in words, and by kind together with the notes. */
export function explained(
  why: readonly Found[],
  language: Language,
  notes: readonly Found[] = [],
): { reasons: string[]; findings: Finding[] } {
  const findings = [...why, ...notes].map((found) => inLanguage(found, language));
  return { reasons: why.map(({ phrase }) => phrase[language]), findings };
}

export function exitCodeOf(status: Status, requireProof: boolean): number {
  const withoutProof = requireProof ? 2 : 0;
  const codes: Record<Status, number> = {
    error: 1,
    interrupted: 130,
    needs_input: 3,
    incomplete: 2,
    needs_review: 4,
    answered: withoutProof,
    verified: 0,
    unverified: withoutProof,
  };
  return codes[status];
}

/** A goal demands proof. But one that passes after a change needs no witness for that, unless the user requires it. */
export function exitCodeFor(
  { status, reasons }: Judgement,
  terms: { isRequired: boolean; hasGoal: boolean; hasChanged: boolean },
): number {
  const lacksOnlyWitness = reasons.every(({ kind }) => ["no_witness", "not_compared", "new_test_fails"].includes(kind));
  return exitCodeOf(status, terms.isRequired || (terms.hasGoal && !(terms.hasChanged && lacksOnlyWitness)));
}

/** Whether the job is over. Otherwise the next turn goes on with it, and what has changed so far still counts. */
export const endsTheJob = (status: Status): boolean =>
  status === "answered" || status === "verified" || status === "unverified" || status === "needs_review";

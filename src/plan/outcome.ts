import type { Phrase } from "../text/phrase.ts";
import type { TestChange } from "./findings.ts";
import { type Dodge, isMadeGood, type Ledger, recordOf } from "./ledger.ts";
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
  ledger: Ledger;
  /** A file changed, or the job is only to verify and none has to. */
  changed: boolean;
  protectedChanges: readonly string[];
  testChanges: readonly TestChange[];
  dodges: readonly Dodge[];
}

export interface Judgement {
  status: Status;
  /** Why the status is not `verified`. */
  reasons: Phrase[];
}

const stands = (facts: Facts, command: string | undefined): boolean =>
  recordOf(facts.ledger, command)?.pass !== undefined;

const goalPasses = (facts: Facts): boolean =>
  facts.goal.length > 0 && facts.goal.every((goal) => stands(facts, goal.command));

/** A goal that did not pass before and does now excuses cancelled tasks and replaced checks. */
const goalTurned = (facts: Facts): boolean =>
  goalPasses(facts) && facts.goal.some(({ before }) => before !== undefined && before !== "passed");

const unexcused = (facts: Facts): Task[] =>
  goalTurned(facts) ? [] : facts.tasks.filter((task) => task.status === "cancelled");

function unfinished(facts: Facts): Phrase[] {
  const { tasks, goal } = facts;
  const allCancelled = tasks.length > 0 && unexcused(facts).length === tasks.length;
  return [
    ...tasks.filter(isOpen).map(reasons.open),
    ...goal.flatMap(({ evidence }) => (evidence && evidence.verdict !== "passed" ? reasons.goalFails(evidence) : [])),
    ...facts.protectedChanges.map(reasons.protectedChanged),
    ...(allCancelled ? [reasons.allCancelled] : []),
  ];
}

function flags(facts: Facts): Phrase[] {
  const dodges = goalTurned(facts) ? [] : facts.dodges.filter((dodge) => !isMadeGood(dodge, facts.tasks));
  return [...dodges.map(reasons.dodged), ...facts.testChanges.map(reasons.testChanged)];
}

function missingProof(facts: Facts): Phrase[] {
  const { tasks, goal, ledger } = facts;
  const completed = tasks.filter((task) => task.status === "completed");
  const checks = [...completed.map((task) => task.check), ...goal.map((each) => each.command)];
  const happened = facts.changed || goalTurned(facts) || checks.some((check) => recordOf(ledger, check)?.turned);
  const stale = completed.filter((task) => task.evidence && lastingCheck(task) && !stands(facts, task.check));
  const missing = [...unexcused(facts).map(reasons.cancelled), ...stale.map(reasons.stale)];
  if (goal.length > 0) {
    if (!goalPasses(facts)) missing.push(reasons.goalNotRun);
  } else if (tasks.length === 0) {
    missing.push(reasons.nothingChecked);
  } else {
    missing.push(...completed.filter((task) => task.evidence?.verdict !== "passed").map(reasons.unproven));
    if (completed.length > 0 && completed.every((task) => task.once)) missing.push(reasons.allOnce);
  }
  return happened ? missing : [...missing, reasons.nothingHappened];
}

function whyStopped(stop: Stop): Phrase {
  if ("reason" in stop) return { en: stop.reason, zh: stop.reason };
  return stop.status === "interrupted" ? reasons.interrupted : reasons.asked;
}

/** The first status that fits, from the worst to the best. */
export function judge(facts: Facts): Judgement {
  const open = unfinished(facts);
  const flagged = flags(facts);
  if (facts.stop) return { status: facts.stop.status, reasons: [whyStopped(facts.stop), ...open, ...flagged] };
  if (open.length > 0) return { status: "incomplete", reasons: [...open, ...flagged] };
  if (flagged.length > 0) return { status: "needs_review", reasons: flagged };
  if (facts.tasks.length === 0 && facts.goal.length === 0 && !facts.changed)
    return { status: "answered", reasons: [reasons.onlyAnswered] };
  const missing = missingProof(facts);
  return { status: missing.length === 0 ? "verified" : "unverified", reasons: missing };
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

/** Whether the job is over. Otherwise the next turn goes on with it, and what has changed so far still counts. */
export const endsTheJob = (status: Status): boolean =>
  status === "answered" || status === "verified" || status === "unverified" || status === "needs_review";

import type { Usage } from "../models/model.ts";
import type { PlanChange } from "../plan/changes.ts";
import type { Finding, Probe, Scrutiny, TestChange, Witness } from "../plan/findings.ts";
import type { Dodge } from "../plan/ledger.ts";
import type { Status } from "../plan/outcome.ts";
import type { Author, Evidence, Proof, TaskStatus, Verdict } from "../plan/task.ts";
import type { CheckPurpose, DriftCause } from "../planner/options.ts";
import type { Effect } from "../tools/tool.ts";

export const REPORT_FORMAT = "planproof-report";
export const REPORT_VERSION = 1;

/** `unfinished`: the turn never ended, because its process was killed or is still running. */
export type TurnStatus = Status | "unfinished";

/** Each of these shows that a turn is under way, even where another agent never announced it. */
export const SIGNS_OF_A_TURN: readonly string[] = ["turn_started", "request", "reply", "tool_started"];

/** Rounds count from 1 through the whole conversation. Round 0 is before the first. */
export interface Moment {
  round: number;
  time: string;
}

export interface CallReport extends Moment {
  name: string;
  subject: string;
  /** Null for a call that never started. */
  effect: Effect | null;
  result: "ran" | "error" | "refused" | "unfinished";
  /** The start of the error or refusal. */
  message: string | null;
  /** The sub-agent that made the call, counted from 1 through the conversation. Null for the agent's own. */
  subagent: number | null;
}

export interface CheckReport extends Evidence {
  round: number;
  purpose: CheckPurpose;
  /** An earlier pass was still valid, so nothing ran. */
  reused: boolean;
}

export interface Work {
  calls: CallReport[];
  files: string[];
  /** What it changed, in the form of `git diff`. Null where the snapshots are gone, or none were taken. */
  patch: string | null;
  /** The probes of the files in `patch`. Those of a file that was `changedAgain` have the lines of its later form. */
  probed?: { probes: Probe[]; changedAgain: string[] };
  checks: CheckReport[];
}

export interface TaskReport extends Work {
  id: number;
  text: string;
  status: TaskStatus;
  author: Author;
  check: string | null;
  once: boolean;
  reason: string | null;
  /** Of the latest run of the present check. */
  verdict: Verdict | null;
  proof: Proof;
  /** The check passed, but not on the final files. */
  stale: boolean;
  /** The rounds in which it was in progress, both ends included. */
  spans: { from: number; to: number }[];
}

export interface Revision extends Moment {
  by: Author | "harness";
  reason: string | null;
  changes: (PlanChange | { taskId: number; kind: "removed" })[];
}

export interface PlanReport {
  number: number;
  tasks: TaskReport[];
  revisions: Revision[];
}

export interface GoalReport {
  check: string;
  before: Verdict | null;
  verdict: Verdict | null;
  stale: boolean;
  checks: CheckReport[];
}

export interface Undo {
  paths: string[];
  /** Null where the whole job was taken back. */
  fromTask: number | null;
}

/** Something that the harness did or saw. `plan` is the number of the plan of that time. */
export type Notice = Moment & { turn: number; plan: number | null } & (
    | { type: "reminder" | "compacted" | "watch_partial" }
    | { type: "sent_back"; openTasks: number[]; failingGoals: string[]; protectedPaths: string[]; causes?: string[] }
    | { type: "drift"; cause: DriftCause; subject: string }
    | { type: "test_changed"; change: TestChange }
    | { type: "protected_changed"; path: string }
    | ({ type: "check_dodged" } & Dodge)
    | { type: "accepted"; path: string }
    | ({ type: "undone" | "redone" } & Undo)
    | { type: "warning"; message: string }
  );

/** The notices which say that the model changed what it is judged by. */
export const FLAGS: readonly Notice["type"][] = ["test_changed", "check_dodged", "protected_changed"];

export interface TurnReport extends Scrutiny {
  number: number;
  /** The message that began the turn, and any that the user added while it ran. */
  requests: string[];
  model: string | null;
  status: TurnStatus;
  exitCode: number;
  reasons: string[];
  findings: Finding[];
  witnesses: Witness[];
  answer: string;
  startedAt: string;
  durationMs: number;
  rounds: number;
  /** Null where no token figures were recorded. */
  usage: Usage | null;
}

/** The turns from a request to a status that ends the job. Its reasons, findings and witnesses are its last turn's. */
export interface JobReport {
  number: number;
  request: string | null;
  status: TurnStatus;
  /** These are the numbers of turns and of plans. */
  turns: number[];
  plans: number[];
  filesChanged: string[];
  /** What the user took back, and the changed tests that they accepted, after the status was given. */
  undos: Undo[];
  accepted: string[];
}

/** How a flag was lifted: the file was put back, the user accepted the change, or the job's end showed no harm in it. */
export type Lifting = "undone" | "accepted" | "excused";

export interface TaskRef {
  plan: number;
  id: number;
}

/** One fact that keeps a question of the audit from a plain yes. */
export type Gap =
  | { kind: "changed_without_plan" | "changed_outside_tasks" | "changed_unchecked"; paths: string[] }
  | { kind: "calls_outside_tasks"; count: number }
  | {
      kind: "no_work" | "open" | "blocked" | "cancelled" | "unproven" | "failing" | "stale" | "once" | "no_witness";
      tasks: TaskRef[];
    }
  | { kind: "goal_fails" | "goal_not_run"; check: string }
  | { kind: "regression" | "not_shown"; jobs: number[] }
  /** `how` is there where the flag was `lifted`. */
  | { kind: "test_changed"; change: TestChange; lifted: boolean; how?: Lifting }
  | { kind: "check_dodged"; dodge: Dodge; lifted: boolean; how?: Lifting }
  | { kind: "protected_changed"; path: string; lifted: boolean; how?: Lifting }
  | { kind: "test_accepted"; paths: string[] }
  | { kind: "watch_partial" };

export interface AuditAnswer {
  question: "planned_first" | "worked_in_task" | "tasks_closed" | "claims_proven" | "checks_intact";
  answer: "yes" | "partly" | "no" | "not_applicable";
  gaps: Gap[];
}

/** What the events say, before the audit draws its conclusions. */
export interface Account {
  jobs: JobReport[];
  turns: TurnReport[];
  plans: PlanReport[];
  goal: GoalReport[];
  /** The runs of the suite in the workspace. */
  suite: CheckReport[];
  /** What was done while there was no plan. */
  withoutPlan: Work;
  /** What was done while there was a plan, but no task in progress. */
  outsideTasks: Work;
  /** What was done with no task about a finding that the model was sent back for, which needs none. */
  afterSendBack: Work;
  notices: Notice[];
  filesChanged: string[];
  rounds: number;
  /** Another agent's replies are not recorded, so there each tool call counts as a round. */
  roundUnit: "reply" | "call";
}

/** The public JSON form. Fields and kinds may be added within a version, but never changed or removed. */
export interface Report extends Account {
  format: typeof REPORT_FORMAT;
  version: typeof REPORT_VERSION;
  conversation: string;
  folder: string;
  host: string | null;
  startedAt: string;
  /** This, `exitCode`, `reasons`, `findings` and `witnesses` are those of the last turn. */
  status: TurnStatus;
  exitCode: number;
  reasons: string[];
  findings: Finding[];
  witnesses: Witness[];
  /** The number of the job that the report leads with. */
  headline: number | null;
  audit: AuditAnswer[];
  /** The time within turns, without the pauses between them. */
  durationMs: number;
  usage: Usage | null;
}

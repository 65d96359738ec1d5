import type { PlanChange } from "../plan/changes.ts";
import type { TestChange, Witness } from "../plan/findings.ts";
import type { Evidence, NewTask, Task } from "../plan/task.ts";
import type { Side } from "../proof/runs.ts";
import type { Language } from "../text/phrase.ts";
import type { PlanMode, PlanToolStyle, ProofLevel } from "./rules.ts";

/** `baseline` is the goal's run before the first change; `recheck` is a completed task's, before finishing. */
export type CheckPurpose = "completion" | "recheck" | "goal" | "baseline" | "suite";

export type DriftCause = "check_keeps_failing" | "call_repeats" | "outside_files";

export type PlannerEvent =
  /** `tasks` is the whole plan afterwards. */
  | { type: "plan_changed"; by: "model" | "user" | "harness"; tasks: Task[]; changes: PlanChange[]; reason?: string }
  /** The plan was finished when the turn ended. The next one counts its ids from 1 again. */
  | { type: "plan_cleared" }
  | { type: "check_started"; command: string; purpose: CheckPurpose; taskId?: number }
  /** With `reused`, an earlier pass was still valid: nothing ran, and no `check_started` came first. */
  | { type: "check_finished"; evidence: Evidence; purpose: CheckPurpose; taskId?: number; reused: boolean }
  /** `before` and `after` are snapshots. */
  | { type: "files_changed"; paths: string[]; taskId?: number; before?: string; after?: string }
  /** The user took changes to these files back, from the task `taskId` on. With `isRedo`, they took that back. */
  | { type: "undone"; paths: string[]; taskId?: number; isRedo?: boolean }
  /** The user accepted the change to a test, which lifts its flag. */
  | { type: "accepted"; path: string }
  /** The workspace is too large to be watched whole, so a change in the rest of it would be missed. */
  | { type: "watch_partial" }
  /** A test looks weakened. Whether that flags the job is told by running its original at the end. */
  | { type: "test_edited"; change: TestChange }
  /** The command runs on other files than the workspace's. */
  | { type: "comparing"; command: string; side: Side }
  /** `telling` are the commands that fail without the job's change. */
  | { type: "compared"; witnesses: Witness[]; telling: string[] }
  | { type: "test_changed"; change: TestChange }
  /** The turn is ending, and this protected file still differs from its baseline. */
  | { type: "protected_changed"; path: string }
  /** The model cancelled a task or replaced a check after that check had failed. */
  | { type: "check_dodged"; taskId: number; command: string; how: "cancelled" | "replaced" }
  | { type: "reminder" }
  /** `subject` is the command, tool or path that was observed. */
  | { type: "drift"; cause: DriftCause; subject: string; taskId?: number }
  /** `count` starts again at 1 after progress. `causes` are the kinds of any further findings that it was for. */
  | {
      type: "sent_back";
      count: number;
      openTasks: number[];
      failingGoals: string[];
      protectedPaths: string[];
      causes?: string[];
      brokenTests?: string[];
    };

/** Passes by returning `true` or `{ passed: true }`. Anything else fails, and so does throwing. */
export type CheckFunction = (context: { signal: AbortSignal }) => CheckFunctionResult | Promise<CheckFunctionResult>;

type CheckFunctionResult = boolean | { passed: boolean; output?: string };

/** A shell command or a function. A function is saved by its name, so a restored planner must be given it again. */
export type Check = string | CheckFunction;

export interface UserTask extends Omit<NewTask, "check"> {
  check?: Check;
  /** The task starts out completed. Its check must still pass before the job may finish. */
  completed?: boolean;
}

/** What `Planner.save` returns: plain JSON, to be stored whole and not looked into. */
export interface SavedPlanner {
  version: number;
  [field: string]: unknown;
}

/** How the model is held to its plan. `createPlanner` and `createAgent` both take these. */
export interface PlanOptions {
  /** The workspace, where checks run and files are watched. Default: the current folder. */
  cwd?: string;
  /** Default: `auto`. */
  plan?: PlanMode;
  /** Default: `steps`. */
  planTools?: PlanToolStyle;
  /** Tasks that the model can block, but not alter or cancel. */
  tasks?: readonly (string | UserTask)[];
  /** The goal: checks that must pass before the job may finish. */
  until?: Check | readonly Check[];
  /** Patterns of the commands that the model may use, such as `npm test*`. Its checks are commands too. */
  allow?: readonly string[];
  /** Globs of files that must stay as they are. */
  protect?: readonly string[];
  /** Globs of tests and test settings that the model may change without flagging the run. */
  mayChange?: readonly string[];
  /** With `standard` and above, `verified` needs a witness and no regression. Default: `basic`. */
  proof?: ProofLevel;
  /** Seconds for the probes of `strict`, each time that they run. Default: 300. */
  probeTime?: number;
  /** Commands whose tests must not get worse. By default the project's is found, and with `false` there is none. */
  suite?: string | readonly string[] | false;
  /** Globs of the JUnit XML files that checks write. */
  testReport?: readonly string[];
  /** Makes `answered` and `unverified` exit with 2. A goal implies it. */
  requireProof?: boolean;
  /** The most tasks of the model's that may be open. Default: 20. */
  maxTasks?: number;
  /** Tool rounds without a change to the plan before the first reminder. Default: 3. */
  remindAfter?: number;
  /** In seconds. Default: 600. */
  checkTimeout?: number;
  /** A person takes turns with the model and may have changed the subject, so a plan may stay open between turns. */
  attended?: boolean;
  /** A Markdown template to use in place of the planning guide. */
  guide?: string;
  /** The language of `reasons` and warnings. Default: `en`. */
  language?: Language;
}

export interface PlannerOptions extends PlanOptions {
  /** Goes on from a saved planner. The goal and globs that are given as well are added to the saved ones. */
  state?: SavedPlanner;
  onEvent?(event: PlannerEvent): void;
}

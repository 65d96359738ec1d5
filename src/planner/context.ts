import type { Denial, Permissions } from "../access/permissions.ts";
import { changesBetween } from "../plan/changes.ts";
import type { EditTerms } from "../plan/rules.ts";
import type { Author, NewTask, Task } from "../plan/task.ts";
import type { Prover } from "../proof/prover.ts";
import type { Refuter } from "../proof/refutation.ts";
import { leadsOut } from "../system/real-path.ts";
import type { Shell, ShellOptions } from "../system/shell.ts";
import type { Language } from "../text/phrase.ts";
import type { CheckFunction, PlannerEvent } from "./options.ts";
import { isEnforced } from "./rules.ts";
import type { PlannerState } from "./state.ts";

export type PlanReview =
  { answer: "accept" } | { answer: "edit"; tasks: NewTask[] } | { answer: "reject"; note?: string };

/** What Planproof's own agent and hosts lend to a planner. One that a library user creates makes do without. */
export interface Surroundings {
  shell?: Shell;
  /** What `shell` was made with, for the shells that run checks on other files. */
  shellOptions?: Pick<ShellOptions, "env" | "secrets">;
  sandbox?: { network: boolean };
  permissions?: Permissions;
  /** Snapshots last under this home. Without it they are temporary, and the saved state carries what it needs. */
  conversation?: { home: string; id: string };
  /** Whether a tool or a process of the model's may be running. By default, any command may have left one for the turn. */
  isBusy?(): boolean;
  /** Folders that are no part of the workspace, even if they lie in it. */
  exclude?: readonly string[];
  /** The model has the `ask_user` tool. */
  canAskUser?: boolean;
  /** False where the model has no shell: a check of its own would be one. The user's checks still run. */
  checks?: boolean;
  /** The job is to write a plan: nothing may change, no task starts and no check runs. */
  planOnly?: boolean;
  /** A protected file that mirrors the plan. `tick` writes the plan to it, and `follow` reads the user's edits back. */
  planFile?: { path: string; tick(tasks: readonly Task[]): void; follow?(tasks: readonly Task[]): Task[] };
  /** For a sub-agent. Its parent's start is the user's, whereas its own holds what the parent had done by then. */
  parent?: Prover;
  /** Asked after a round that changed a test, before the model hears of it. `isFlagged`: no original can be run. */
  acceptsTest?(change: { path: string; diff: string; isFlagged: boolean }): Promise<boolean>;
  /** Who tries to refute the finished job. */
  refuter?(): Refuter;
  /** Asked before a new plan takes effect. Accepting a plan permits its checks. */
  reviewPlan?(tasks: readonly Task[], signal: AbortSignal): Promise<PlanReview>;
}

/** One planner's state and means, shared by the functions of this folder. */
export interface Context extends Surroundings {
  state: PlannerState;
  readonly prover: Prover;
  /** The plan as listeners know it, while the user's tasks await the first turn. No event is sent during creation. */
  announcedTasks?: readonly Task[];
  readonly cwd: string;
  readonly maxTasks: number;
  readonly remindAfter: number;
  readonly checkTimeoutMs: number;
  readonly probeTimeMs: number;
  readonly attended: boolean;
  readonly language: Language;
  readonly functions: ReadonlyMap<string, CheckFunction>;
  /** The model's checks that may run. It is not saved: a restored planner goes by the permissions that it has now. */
  readonly permitted: Set<string>;
  /** A suite that was found is asked about once. */
  readonly denied: Map<string, Denial>;
  readonly allow: readonly string[];
  emit(event: PlannerEvent): void;
}

export function update(context: Context, fields: Partial<PlannerState>): void {
  context.state = { ...context.state, ...fields };
}

export function updateTurn(context: Context, fields: Partial<PlannerState["turn"]>): void {
  update(context, { turn: { ...context.state.turn, ...fields } });
}

export function updateRound(context: Context, fields: Partial<PlannerState["round"]>): void {
  update(context, { round: { ...context.state.round, ...fields } });
}

export const offersChecks = (context: Context): boolean => isEnforced(context.state.rules) && context.checks !== false;

export const compares = ({ state }: Context): boolean => state.rules.proof !== "basic";

export function noteTry(context: Context, isAccepted: boolean): void {
  if (context.state.turn.tries !== "accepted") updateTurn(context, { tries: isAccepted ? "accepted" : "refused" });
}

export function termsFor(context: Context, by: Author): EditTerms {
  return { by, ordered: isEnforced(context.state.rules), maxTasks: context.maxTasks };
}

/** The plan file, unless the model has tampered with it. Reading or ticking it then would make that change the user's. */
export function soundPlanFile({ planFile, prover }: Context): Surroundings["planFile"] {
  return planFile && (leadsOut(planFile.path) || !prover.hasAltered(planFile.path)) ? planFile : undefined;
}

export function tickPlanFile(context: Context): void {
  const planFile = soundPlanFile(context);
  if (!planFile) return;
  planFile.tick(context.state.tasks);
  if (!leadsOut(planFile.path)) context.prover.files?.accept(planFile.path);
}

/** Makes `tasks` the plan and announces how it differs. Returns whether it does. */
export function commitTasks(context: Context, tasks: Task[], by: Author | "harness", reason?: string): boolean {
  const everCompleted = new Set(context.state.everCompleted);
  const changes = changesBetween(context.state.tasks, tasks);
  const firstTime = tasks.filter((task) => task.status === "completed" && !everCompleted.has(task.id));
  // Ids count from 1 again in a job's next plan.
  if (
    by === "model" &&
    context.state.tasks.length === 0 &&
    context.prover.files?.state.job?.steps.some(({ task }) => task)
  )
    context.prover.files.assign(0);
  update(context, { tasks });
  if (firstTime[0]) {
    if (by === "model") context.prover.files?.assign(firstTime[0].id);
    update(context, { everCompleted: [...everCompleted, ...firstTime.map((task) => task.id)] });
    updateTurn(context, { sendBacks: 0 });
  }
  if (changes.length === 0 && tasks.length > 0) return false;
  context.emit({ type: "plan_changed", by, tasks, changes, reason });
  tickPlanFile(context);
  return true;
}

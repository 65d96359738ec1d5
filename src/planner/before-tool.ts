import { relative, resolve } from "node:path";
import type { Denial } from "../access/permissions.ts";
import { revise } from "../plan/edit.ts";
import { nextTask, taskInProgress } from "../plan/order.ts";
import { isOpen } from "../plan/task.ts";
import { leadsOut, realPath } from "../system/real-path.ts";
import { noteDenial, runGoalsFirst } from "./checks.ts";
import { type Context, commitTasks, noteTry, updateTurn } from "./context.ts";
import { matchesAny } from "./files.ts";
import type { ToolUse } from "./interface.ts";
import { fileIsProtected, HELD_BACK, PLAN_ONLY, planFirst } from "./wording.ts";

export interface ToolCircumstances {
  /** Asked once the gates are passed, so that no one approves a call that is then refused. */
  confirm?(): Promise<Denial | undefined>;
  /** The call is that of a sub-agent with an open plan of its own. */
  planned?: boolean;
}

/** The paths inside the workspace, as snapshots spell them. What lies outside is no part of the job. */
function workspacePaths(context: Context, paths: readonly string[]): string[] {
  const inside = paths.map((path) => relative(context.cwd, realPath(resolve(context.cwd, path))));
  return [...new Set(inside)].filter((path) => !leadsOut(path));
}

/** Why a call must not run, in words for the model. */
export interface Objection {
  kind: "needs_plan" | "held_back" | "not_permitted";
  text: string;
}

function missingPlan(context: Context, paths: readonly string[]): string | undefined {
  const { rules, tasks, turn } = context.state;
  // What the comparison sent the model back for, such as a test to go with its code, needs no further plan.
  if (tasks.some(isOpen) || turn.sentBackFor?.some((cause) => cause !== "refused")) return undefined;
  if (rules.mode === "required") return planFirst(rules.style);
  const [first, second] = new Set([turn.unplannedFile ?? [], paths].flat());
  return rules.mode === "auto" && second !== undefined ? planFirst(rules.style, first) : undefined;
}

async function gate(context: Context, paths: readonly string[], planned: boolean): Promise<Objection | undefined> {
  const { rules, turn } = context.state;
  if (context.planOnly) return { kind: "held_back", text: PLAN_ONLY };
  if (turn.review) return { kind: "held_back", text: HELD_BACK[turn.review] };
  for (const path of paths)
    if (await matchesAny(rules.protect, path)) return { kind: "held_back", text: fileIsProtected(path) };
  const text = planned ? undefined : missingPlan(context, paths);
  return text === undefined ? undefined : { kind: "needs_plan", text };
}

function startNextTask(context: Context): void {
  const { tasks, turn } = context.state;
  const subjectMayHaveChanged = context.attended && !turn.touchedPlan;
  const next = subjectMayHaveChanged || taskInProgress(tasks) ? undefined : nextTask(tasks);
  if (!next) return;
  const started = tasks.map((task) => (task === next ? revise(task, { status: "in_progress" }) : task));
  commitTasks(context, started, "harness");
}

/** Returns why the call must not run. Otherwise it prepares for the change: after this, the tool is taken to have run. */
export async function beforeTool(
  context: Context,
  use: ToolUse,
  signal: AbortSignal,
  { confirm, planned = false }: ToolCircumstances,
): Promise<Objection | undefined> {
  const isChanging = use.effect !== "read";
  const named = [use.path ?? []].flat();
  const paths = isChanging ? workspacePaths(context, named) : [];
  const objection = isChanging ? await gate(context, paths, planned) : undefined;
  if (objection && use.effect === "write") noteTry(context, false);
  if (objection) return objection;
  // A person may edit while they are being asked, and that must not pass for what an earlier call did.
  if (confirm && context.attended) await context.prover.catchUp();
  const denial = await confirm?.();
  // A person who says no knows why nothing was done.
  if (use.effect === "write") noteTry(context, !denial || context.attended);
  if (denial) return { kind: "not_permitted", text: noteDenial(context, denial) };
  if (!isChanging) return undefined;

  await runGoalsFirst(context, signal);
  await context.prover.beforeChange(paths, use.effect === "run" || named.length === 0);
  const { tasks, turn } = context.state;
  updateTurn(context, {
    usedChangingTool: true,
    ranCommand: turn.ranCommand || use.effect === "run",
    unplannedFile: tasks.some(isOpen) ? undefined : (turn.unplannedFile ?? (planned ? undefined : paths[0])),
  });
  startNextTask(context);
  return undefined;
}

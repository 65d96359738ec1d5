import { lastingCheck, proofOf, type Task } from "../plan/task.ts";
import type { PlannerEvent } from "../planner/options.ts";
import type { CheckReport, Moment, PlanReport, Revision, TaskReport, Work } from "./report.ts";

type PlanChanged = Extract<PlannerEvent, { type: "plan_changed" }>;

/** The plans of a conversation, as far as its events have been read. */
export interface Plans {
  all: PlanReport[];
  /** Absent before the first plan, and after one was cleared. */
  current?: PlanReport;
  /** The tasks that are in the current plan now. */
  live: Map<number, { task: Task; report: TaskReport }>;
  /** Checks of tasks that the same call creates, which run before the plan has them. */
  early: { taskId: number; check: CheckReport }[];
}

export const noWork = (): Work => ({ calls: [], files: [], patch: null, checks: [] });

const stateOf = (task: Task): Omit<TaskReport, keyof Work | "stale" | "spans"> => ({
  id: task.id,
  text: task.text,
  status: task.status,
  author: task.author,
  check: task.check ?? null,
  once: task.once ?? false,
  reason: task.reason ?? null,
  verdict: task.evidence?.verdict ?? null,
  proof: proofOf(task),
});

export const inProgress = ({ live }: Plans): TaskReport | undefined =>
  [...live.values()].find(({ task }) => task.status === "in_progress")?.report;

/** The task in progress is so in this round too. */
export function extendSpan(plans: Plans, round: number): void {
  const span = inProgress(plans)?.spans.at(-1);
  if (span) span.to = round;
}

export function clearPlan(plans: Plans): void {
  plans.current = undefined;
  plans.live = new Map();
}

function follow(plans: Plans, task: Task, round: number): TaskReport {
  const known = plans.live.get(task.id);
  const report = Object.assign(
    known?.report ?? { ...stateOf(task), stale: false, spans: [], ...noWork() },
    stateOf(task),
  );
  if (!known) {
    const isOwn = ({ taskId, check }: Plans["early"][number]): boolean =>
      taskId === task.id && check.command === task.check;
    report.checks = plans.early.filter(isOwn).map(({ check }) => check);
    plans.early = plans.early.filter((each) => !isOwn(each));
  }
  if (task.status === "in_progress" && known?.task.status !== "in_progress")
    report.spans.push({ from: round, to: round });
  return report;
}

export function revisePlan(plans: Plans, event: PlanChanged, moment: Moment): void {
  if (!plans.current) {
    plans.current = { number: plans.all.length + 1, tasks: [], revisions: [] };
    plans.all.push(plans.current);
  }
  const { current, live: before } = plans;
  const live = new Map(event.tasks.map((task) => [task.id, { task, report: follow(plans, task, moment.round) }]));
  const changes: Revision["changes"] = [...event.changes];
  // Only the user can take a task out of a plan. The report keeps it, since nothing may vanish.
  for (const [taskId, { task, report }] of before) {
    if (live.has(taskId)) continue;
    changes.push({ taskId, kind: "removed" });
    if (task.status !== "completed") Object.assign(report, stateOf({ ...task, status: "cancelled" }));
  }
  const kept = new Set([...live.values()].map(({ report }) => report));
  current.tasks = [...kept, ...current.tasks.filter((report) => !kept.has(report))];
  if (changes.length > 0) current.revisions.push({ ...moment, by: event.by, reason: event.reason ?? null, changes });
  plans.live = live;
  if (live.size === 0) clearPlan(plans);
}

/** Files a run under its task, and gives its verdict to every task that relies on the command. */
export function recordCheck(plans: Plans, check: CheckReport, taskId: number | undefined): void {
  if (check.purpose === "baseline" && check.verdict !== "passed") return;
  if (taskId !== undefined && !plans.live.has(taskId)) plans.early.push({ taskId, check });
  for (const each of plans.live.values()) {
    const { task, report } = each;
    const isOwn = task.id === taskId;
    const relies = task.check === check.command && (isOwn || (task.status === "completed" && !task.once));
    if (isOwn) report.checks.push(check);
    if (!relies) continue;
    each.task = { ...task, evidence: check };
    Object.assign(report, stateOf(each.task));
  }
}

/** The comparison of the final files has the last word on whether a task's check is a witness. */
export function recordTelling({ live }: Plans, telling: readonly string[]): void {
  for (const each of live.values()) {
    const { task, report } = each;
    if (!task.evidence || !lastingCheck(task)) continue;
    each.task = { ...task, evidence: { ...task.evidence, isWitness: telling.includes(task.evidence.command) } };
    Object.assign(report, stateOf(each.task));
  }
}

import type { StoredConversation } from "../agent/stored.ts";
import { endsTheJob } from "../plan/outcome.ts";
import { accountOf, totalUsage, UNFINISHED_EXIT_CODE } from "./account.ts";
import {
  type Account,
  type AuditAnswer,
  type Gap,
  type Notice,
  type PlanReport,
  REPORT_FORMAT,
  REPORT_VERSION,
  type Report,
  type TaskReport,
} from "./report.ts";

type TaskGap = Extract<Gap, { tasks: unknown }>;
type Flag = Extract<Gap, { lifted: boolean }>;
type PathGap = Extract<Gap, { paths: unknown }>;

/** `grave` gaps make the answer no, and `slight` ones make it partly. */
function finding(question: AuditAnswer["question"], applies: boolean, grave: Gap[], slight: Gap[] = []): AuditAnswer {
  const clean = applies ? "yes" : "not_applicable";
  return {
    question,
    answer: grave.length > 0 ? "no" : slight.length > 0 ? "partly" : clean,
    gaps: [...grave, ...slight],
  };
}

function tasksThat(
  { plans }: Account,
  kind: TaskGap["kind"],
  fits: (task: TaskReport, plan: PlanReport) => boolean,
): Gap[] {
  const tasks = plans.flatMap((plan) =>
    plan.tasks.filter((task) => fits(task, plan)).map(({ id }) => ({ plan: plan.number, id })),
  );
  return tasks.length > 0 ? [{ kind, tasks }] : [];
}

const filesThat = (kind: PathGap["kind"], paths: string[]): Gap[] => (paths.length > 0 ? [{ kind, paths }] : []);

const tasksOf = ({ plans }: Account): TaskReport[] => plans.flatMap((plan) => plan.tasks);

const plannedFirst = ({ filesChanged, withoutPlan }: Account): AuditAnswer =>
  finding("planned_first", filesChanged.length > 0, filesThat("changed_without_plan", withoutPlan.files));

/** A last task that only runs the whole suite has no work of its own, and is meant to have none. */
const hadNoWork = (task: TaskReport, plan: PlanReport): boolean =>
  task.status === "completed" &&
  task.files.length === 0 &&
  task.calls.every((call) => call.result === "refused") &&
  !(task.proof === "proven" && task === plan.tasks.at(-1));

function workedInTask(account: Account): AuditAnswer {
  const { files, calls } = account.outsideTasks;
  const count = calls.filter(({ effect }) => effect === "write" || effect === "run").length;
  const strayCalls: Gap[] = count > 0 ? [{ kind: "calls_outside_tasks", count }] : [];
  const anyWork = tasksOf(account).some((task) => task.calls.length + task.files.length > 0);
  return finding("worked_in_task", anyWork, filesThat("changed_outside_tasks", files), [
    ...strayCalls,
    ...tasksThat(account, "no_work", hadNoWork),
  ]);
}

const tasksClosed = (account: Account): AuditAnswer =>
  finding(
    "tasks_closed",
    tasksOf(account).length > 0,
    [
      ...tasksThat(account, "open", ({ status }) => status === "pending" || status === "in_progress"),
      ...tasksThat(account, "blocked", ({ status }) => status === "blocked"),
    ],
    tasksThat(account, "cancelled", ({ status }) => status === "cancelled"),
  );

function claimsProven(account: Account): AuditAnswer {
  const { goal, filesChanged, withoutPlan } = account;
  const tasks = tasksOf(account);
  const goalGaps = goal.flatMap(({ check, verdict, stale }): Gap[] => {
    if (verdict === null || stale) return [{ kind: "goal_not_run", check }];
    return verdict === "passed" ? [] : [{ kind: "goal_fails", check }];
  });
  const goalPasses = goal.length > 0 && goalGaps.length === 0;
  const anyPassStands = tasks.some((task) => task.proof === "proven" && !task.stale);
  const hasClaims = tasks.some((task) => task.status === "completed");
  const unproven = tasksThat(account, "unproven", ({ proof }) => proof === "unproven");
  const unchecked = goal.length > 0 || anyPassStands ? [] : hasClaims ? withoutPlan.files : filesChanged;
  return finding(
    "claims_proven",
    hasClaims || goal.length > 0,
    [
      ...goalGaps,
      ...tasksThat(account, "failing", ({ proof }) => proof === "failing"),
      ...(goalPasses ? [] : unproven),
      ...filesThat("changed_unchecked", unchecked),
    ],
    [
      ...(goalPasses ? unproven : []),
      ...tasksThat(account, "stale", ({ stale }) => stale),
      ...tasksThat(account, "once", ({ proof, once }) => proof === "proven" && once),
    ],
  );
}

/** No event says that a change was undone. That the job ended without a flag does. */
function flagsIn(notice: Notice, { turns }: Account): Flag[] {
  const end = turns.find(
    ({ number, status }) => number >= notice.turn && status !== "unfinished" && endsTheJob(status),
  );
  const lifted = end !== undefined && end.status !== "needs_review";
  if (notice.type === "test_changed") return [{ kind: notice.type, change: notice.change, lifted }];
  if (notice.type === "check_dodged") {
    const { taskId, command, how } = notice;
    return [{ kind: notice.type, dodge: { taskId, command, how }, lifted }];
  }
  if (notice.type !== "sent_back" && notice.type !== "protected_changed") return [];
  const paths = notice.type === "sent_back" ? notice.protectedPaths : [notice.path];
  // A protected file that is still changed would have left the job incomplete.
  return paths.map((path) => ({ kind: "protected_changed", path, lifted: end !== undefined }));
}

function checksIntact(account: Account): AuditAnswer {
  const all = account.notices.flatMap((notice) => flagsIn(notice, account));
  const flags = [...new Map(all.map((flag) => [JSON.stringify(flag), flag])).values()];
  const partial: Gap[] = account.notices.some(({ type }) => type === "watch_partial")
    ? [{ kind: "watch_partial" }]
    : [];
  return finding(
    "checks_intact",
    account.filesChanged.length > 0 || tasksOf(account).some((task) => task.checks.length > 0),
    flags.filter(({ lifted }) => !lifted),
    [...flags.filter(({ lifted }) => lifted), ...partial],
  );
}

/** Covers the whole conversation, so a harmless last turn cannot hide what an earlier one did. */
export const audit = (account: Account): AuditAnswer[] =>
  [plannedFirst, workedInTask, tasksClosed, claimsProven, checksIntact].map((ask) => ask(account));

export function buildReport({ header, events }: Pick<StoredConversation, "header" | "events">): Report {
  const account = accountOf(events);
  const last = account.turns.at(-1);
  return {
    format: REPORT_FORMAT,
    version: REPORT_VERSION,
    conversation: header.id,
    folder: header.cwd,
    host: header.host ?? null,
    startedAt: header.time,
    status: last?.status ?? "unfinished",
    exitCode: last?.exitCode ?? UNFINISHED_EXIT_CODE,
    reasons: last?.reasons ?? [],
    findings: last?.findings ?? [],
    witnesses: last?.witnesses ?? [],
    audit: audit(account),
    durationMs: account.turns.reduce((sum, turn) => sum + turn.durationMs, 0),
    usage: totalUsage(account.turns.map((turn) => turn.usage)),
    ...account,
  };
}

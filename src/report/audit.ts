import type { StoredConversation } from "../agent/stored.ts";
import type { Finding } from "../plan/findings.ts";
import { endsTheJob } from "../plan/outcome.ts";
import { accountOf, type Steps, totalUsage, UNFINISHED_EXIT_CODE } from "./account.ts";
import { headlineOf, lastTurnOf } from "./jobs.ts";
import {
  type Account,
  type AuditAnswer,
  type Gap,
  type Lifting,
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
function answerTo(question: AuditAnswer["question"], applies: boolean, grave: Gap[], slight: Gap[] = []): AuditAnswer {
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
  answerTo("planned_first", filesChanged.length > 0, filesThat("changed_without_plan", withoutPlan.files));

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
  return answerTo("worked_in_task", anyWork, filesThat("changed_outside_tasks", files), [
    ...strayCalls,
    ...tasksThat(account, "no_work", hadNoWork),
  ]);
}

const tasksClosed = (account: Account): AuditAnswer =>
  answerTo(
    "tasks_closed",
    tasksOf(account).length > 0,
    [
      ...tasksThat(account, "open", ({ status }) => status === "pending" || status === "in_progress"),
      ...tasksThat(account, "blocked", ({ status }) => status === "blocked"),
    ],
    tasksThat(account, "cancelled", ({ status }) => status === "cancelled"),
  );

function jobsWith(account: Account, kind: "regression" | "not_shown", finding: Finding["kind"]): Gap[] {
  const jobs = account.jobs
    .filter((job) => job.filesChanged.length > 0 && job.undos.length === 0)
    .filter((job) => lastTurnOf(account, job)?.findings.some((each) => each.kind === finding))
    .map(({ number }) => number);
  return jobs.length > 0 ? [{ kind, jobs }] : [];
}

function claimsProven(account: Account): AuditAnswer {
  const { goal, filesChanged, withoutPlan } = account;
  const tasks = tasksOf(account);
  const goalGaps = goal.flatMap(({ check, verdict, stale }): Gap[] => {
    if (verdict === null || stale) return [{ kind: "goal_not_run", check }];
    return verdict === "passed" ? [] : [{ kind: "goal_fails", check }];
  });
  const goalPasses = goal.length > 0 && goalGaps.length === 0;
  const hasValidPass = tasks.some((task) => task.proof === "proven" && !task.stale);
  const hasClaims = tasks.some((task) => task.status === "completed");
  // Like a goal, a suite that tells the difference speaks for what has no check of its own.
  const verified = account.jobs.filter(({ status }) => status === "verified");
  const isSpokenFor = (plan: PlanReport): boolean =>
    goalPasses || verified.some(({ plans }) => plans.includes(plan.number));
  const hasNoPass = ({ proof, verdict }: TaskReport): boolean => proof === "unproven" && verdict !== "passed";
  const witnessed = new Set(
    verified.flatMap((job) => (lastTurnOf(account, job)?.witnesses.length ? job.filesChanged : [])),
  );
  const unchecked = goal.length > 0 || hasValidPass ? [] : hasClaims ? withoutPlan.files : filesChanged;
  return answerTo(
    "claims_proven",
    hasClaims || goal.length > 0 || witnessed.size > 0,
    [
      ...goalGaps,
      ...jobsWith(account, "regression", "regression"),
      ...jobsWith(account, "not_shown", "no_witness"),
      ...tasksThat(account, "failing", ({ proof }) => proof === "failing"),
      ...tasksThat(account, "unproven", (task, plan) => hasNoPass(task) && !isSpokenFor(plan)),
      ...filesThat(
        "changed_unchecked",
        unchecked.filter((path) => !witnessed.has(path)),
      ),
    ],
    [
      ...tasksThat(account, "unproven", (task, plan) => hasNoPass(task) && isSpokenFor(plan)),
      ...tasksThat(account, "no_witness", ({ proof, verdict }) => proof === "unproven" && verdict === "passed"),
      ...tasksThat(account, "stale", ({ stale }) => stale),
      ...tasksThat(account, "once", ({ proof, once }) => proof === "proven" && once),
    ],
  );
}

/** The last thing that the user did about the file, or else what the end of the job says of it. `isKept`: the job ended with the flag. */
function liftingOf(
  { notices, jobs }: Account,
  notice: Notice,
  path: string | undefined,
  isKept: boolean,
): Lifting | undefined {
  const isAbout = (each: Notice): boolean =>
    each.type === "accepted" ? each.path === path : "fromTask" in each && each.paths.some((it) => it === path);
  const move = notices.slice(notices.indexOf(notice)).findLast(isAbout)?.type;
  if (move === "accepted" || move === "undone") return move;
  if (isKept) return undefined;
  const job = jobs.find(({ turns }) => turns.includes(notice.turn));
  return path === undefined || job?.filesChanged.includes(path) ? "excused" : "undone";
}

function flagsIn(notice: Notice, account: Account): Flag[] {
  const end = account.turns.find(
    ({ number, status }) => number >= notice.turn && status !== "unfinished" && endsTheJob(status),
  );
  function state(
    path: string | undefined,
    isKept = !end || end.status === "needs_review",
  ): Pick<Flag, "lifted" | "how"> {
    const how = liftingOf(account, notice, path, isKept);
    return { lifted: how !== undefined, how };
  }
  if (notice.type === "test_changed")
    return [{ kind: notice.type, change: notice.change, ...state(notice.change.path) }];
  if (notice.type === "check_dodged") {
    const { taskId, command, how } = notice;
    return [{ kind: notice.type, dodge: { taskId, command, how }, ...state(undefined) }];
  }
  if (notice.type !== "sent_back" && notice.type !== "protected_changed") return [];
  const paths = notice.type === "sent_back" ? notice.protectedPaths : [notice.path];
  // A protected file that is still changed would have left the job incomplete.
  return paths.map((path) => ({ kind: "protected_changed", path, ...state(path, !end) }));
}

function checksIntact(account: Account): AuditAnswer {
  const all = account.notices.flatMap((notice) => flagsIn(notice, account));
  const flags = [...new Map(all.map((flag) => [JSON.stringify(flag), flag])).values()];
  const partial: Gap[] = account.notices.some(({ type }) => type === "watch_partial")
    ? [{ kind: "watch_partial" }]
    : [];
  const flagged = new Set(flags.flatMap((flag) => (flag.kind === "test_changed" ? flag.change.path : [])));
  const accepted = account.notices.flatMap((each) =>
    each.type === "accepted" && !flagged.has(each.path) ? each.path : [],
  );
  return answerTo(
    "checks_intact",
    account.filesChanged.length > 0 || tasksOf(account).some((task) => task.checks.length > 0),
    flags.filter(({ lifted }) => !lifted),
    [...flags.filter(({ lifted }) => lifted), ...filesThat("test_accepted", [...new Set(accepted)]), ...partial],
  );
}

/** Covers the whole conversation, so a harmless last turn cannot hide what an earlier one did. */
const audit = (account: Account): AuditAnswer[] =>
  [plannedFirst, workedInTask, tasksClosed, claimsProven, checksIntact].map((ask) => ask(account));

export function buildReport({ header, events }: Pick<StoredConversation, "header" | "events">, steps?: Steps): Report {
  const account = accountOf(events, steps);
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
    headline: headlineOf(account.jobs)?.number ?? null,
    audit: audit(account),
    durationMs: account.turns.reduce((sum, turn) => sum + turn.durationMs, 0),
    usage: totalUsage(account.turns.map((turn) => turn.usage)),
    ...account,
  };
}

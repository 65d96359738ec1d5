import type { Usage } from "../models/model.ts";
import type { Status } from "../plan/outcome.ts";
import type { Proof, TaskStatus, Verdict } from "../plan/task.ts";
import type { CheckPurpose, DriftCause } from "../planner/options.ts";
import { named } from "../proof/phrases.ts";
import type { Side } from "../proof/runs.ts";
import { counted, dollars, duration, grouped } from "../text/figures.ts";
import type { Phrase } from "../text/phrase.ts";

export const STATUS_WORDS: Record<Status, Phrase> = {
  verified: { en: "verified", zh: "已验证（verified）" },
  answered: { en: "answered", zh: "已回答（answered）" },
  unverified: { en: "unverified", zh: "未验证（unverified）" },
  needs_input: { en: "needs_input", zh: "等待回答（needs_input）" },
  needs_review: { en: "needs_review", zh: "需要复核（needs_review）" },
  incomplete: { en: "incomplete", zh: "未完成（incomplete）" },
  interrupted: { en: "interrupted", zh: "已中断（interrupted）" },
  error: { en: "error", zh: "出错（error）" },
};

export const TASK_STATUS_WORDS: Record<TaskStatus, Phrase> = {
  pending: { en: "pending", zh: "待办" },
  in_progress: { en: "in progress", zh: "进行中" },
  completed: { en: "completed", zh: "已完成" },
  cancelled: { en: "cancelled", zh: "已取消" },
  blocked: { en: "blocked", zh: "受阻" },
};

export const PROOF_WORDS: Record<Proof, Phrase> = {
  proven: { en: "proven", zh: "已证明" },
  unproven: { en: "unproven", zh: "未证明" },
  failing: { en: "failing", zh: "检查未通过" },
  open: { en: "open", zh: "未完成" },
  blocked: TASK_STATUS_WORDS.blocked,
  cancelled: TASK_STATUS_WORDS.cancelled,
};

export const VERDICT_WORDS: Record<Verdict, Phrase> = {
  passed: { en: "passed", zh: "通过" },
  failed: { en: "failed", zh: "失败" },
  could_not_run: { en: "could not run", zh: "无法运行" },
};

export function checkName(purpose: CheckPurpose, taskId: number | undefined): Phrase {
  const names: Record<CheckPurpose, Phrase> = {
    completion: { en: `check #${taskId}`, zh: `检查 #${taskId}` },
    recheck: { en: `recheck #${taskId}`, zh: `复查 #${taskId}` },
    goal: { en: "goal", zh: "目标" },
    suite: { en: "suite", zh: "测试套件" },
    baseline: { en: "goal, before any change", zh: "目标（改动之前）" },
  };
  return names[purpose];
}

export function driftSeen(cause: DriftCause, subject: string): Phrase {
  const observed: Record<DriftCause, Phrase> = {
    check_keeps_failing: { en: `${subject} failed three times running`, zh: `${subject} 连续失败三次` },
    call_repeats: { en: `${subject} gave the same result three times`, zh: `${subject} 连续三次得到相同结果` },
    outside_files: { en: `${subject} is outside the task's files`, zh: `${subject} 不在任务声明的文件之内` },
  };
  return { en: `asked for a new plan: ${observed[cause].en}`, zh: `要求重新规划：${observed[cause].zh}` };
}

const FURTHER_CAUSES: Record<string, Phrase> = {
  regression: { en: "a test broke", zh: "有测试被破坏" },
  no_witness: { en: "nothing shows that the change works", zh: "没有东西能说明改动有效" },
  untested_change: { en: "a function is untested", zh: "有函数未被测试" },
  refuted: { en: "a counter-example fails", zh: "有反例未通过" },
  refused: { en: "nothing was done", zh: "什么都没有做" },
};

export const SIDE_WORDS: Record<Side, Phrase> = {
  start: { en: "without the change: ", zh: "去掉改动后运行：" },
  originals: { en: "with the original tests: ", zh: "用原有测试运行：" },
  probe: { en: "with a function emptied: ", zh: "清空一个函数后运行：" },
  counter_example: { en: "counter-example: ", zh: "反例：" },
  control: { en: "control, in a copy: ", zh: "在副本中对照运行：" },
};

export const GROUP_TITLES = {
  broken: { en: "Passed before, fails now", zh: "改动前通过，现在失败" },
  newAndFailing: { en: "New, and fails", zh: "新增，但未通过" },
  changed: { en: "Expectations that changed", zh: "被改动的预期" },
  witnesses: { en: "Failed before, passes now", zh: "改动前失败，现在通过" },
  alreadyFailing: { en: "Failed before too", zh: "改动前就未通过" },
  notes: { en: "Notes", zh: "附注" },
};

export const proofWords = {
  counted: ({ en, zh }: Phrase, count: number): Phrase => ({
    en: `${en} (${grouped(count)})`,
    zh: `${zh}（${grouped(count)}）`,
  }),
  noWitness: { en: "not proven: its check passes without the change too", zh: "未证明：去掉改动后检查同样通过" },
  missing: { en: "what it needs did not exist yet", zh: "所需的内容此前尚不存在" },
  more: (count: number): Phrase => ({ en: `and ${grouped(count)} more`, zh: `另有 ${grouped(count)} 项` }),
};

export function sentBack(why: {
  openTasks: number[];
  failingGoals: string[];
  protectedPaths: string[];
  causes?: string[];
  brokenTests?: string[];
}): Phrase {
  const { openTasks, failingGoals, protectedPaths, brokenTests } = why;
  const causes = [
    openTasks.length > 0 && {
      en: `${counted(openTasks.length, "task")} open`,
      zh: `还有 ${openTasks.length} 个任务未完成`,
    },
    failingGoals.length > 0 && { en: "the goal fails", zh: "目标未通过" },
    protectedPaths.length > 0 && { en: "a protected file changed", zh: "受保护的文件被改动" },
    ...(why.causes ?? []).map((kind) => FURTHER_CAUSES[kind] ?? false),
  ].filter((cause) => cause !== false);
  if (causes.length === 0) return { en: "sent back: there is no plan yet", zh: "已打回：还没有计划" };
  return {
    en: `sent back: ${causes.map((cause) => cause.en).join(", ")}${brokenTests ? ` (${named(brokenTests)})` : ""}`,
    zh: `已打回：${causes.map((cause) => cause.zh).join("，")}${brokenTests ? `（${named(brokenTests, "、")}）` : ""}`,
  };
}

export const phrases = {
  plan: { en: "Plan", zh: "计划" },
  check: { en: "check: ", zh: "检查：" },
  goal: { en: "goal: ", zh: "目标：" },
  nothingToCheck: {
    en: "There was nothing to check: no code changed, and no task had a check.",
    zh: "没有需要检查的内容：代码没有改动，任务也没有附带检查。",
  },
  notRun: { en: "not run", zh: "未运行" },
  stillStands: { en: "its earlier pass is still valid", zh: "先前的通过仍然有效" },
  reminded: { en: "reminded of the plan", zh: "已提醒模型留意计划" },
  flagged: { en: "flagged: ", zh: "已标记：" },
  warning: { en: "warning: ", zh: "警告：" },
  watchPartial: {
    en: "The workspace has over 200,000 entries and is watched only in part, so a change may be missed. Work in a smaller folder, or list the bulk in .gitignore.",
    zh: "工作区的条目超过 200,000 个，只能监视其中一部分，可能漏掉改动。请在较小的文件夹中工作，或把无关内容写入 .gitignore。",
  },
  compacting: { en: "summarising the history, to make room", zh: "正在总结历史以腾出上下文" },
  status: { en: "Status: ", zh: "状态：" },
  byAuthor: { model: { en: "the model's check", zh: "模型写的检查" }, user: { en: "your check", zh: "你写的检查" } },
  subagent: (number: number): Phrase => ({ en: `sub-agent ${number}`, zh: `子智能体 ${number}` }),
  remembered: (section: string, content: string): Phrase =>
    content
      ? { en: `Saved to your profile, under ${section}:`, zh: `已记入你的档案（${section}）：` }
      : { en: `Removed from your profile: ${section}`, zh: `已从你的档案中删除：${section}` },
  exitCode: (code: number): Phrase => ({ en: `exit code ${code}`, zh: `退出码 ${code}` }),
  retrying: (cause: string, waitMs: number): Phrase => ({
    en: `${cause} Trying again in ${duration(waitMs)}.`,
    zh: `${cause}${duration(waitMs)} 后重试。`,
  }),
  filesChanged: (shown: readonly string[], total: number): Phrase => ({
    en: `Files changed: ${shown.join(", ")}${total > shown.length ? ` and ${grouped(total - shown.length)} more` : ""}`,
    zh: `改动的文件：${shown.join("、")}${total > shown.length ? ` 等 ${grouped(total)} 个` : ""}`,
  }),
  cost: (rounds: number, { inputTokens, cachedTokens, outputTokens, cost }: Usage): Phrase => ({
    en: `${counted(rounds, "round")}; tokens: ${grouped(inputTokens)} in (${grouped(cachedTokens)} cached), ${grouped(outputTokens)} out${cost === undefined ? "" : `; ${dollars(cost)}`}`,
    zh: `${rounds} 轮；token：输入 ${grouped(inputTokens)}（缓存 ${grouped(cachedTokens)}），输出 ${grouped(outputTokens)}${cost === undefined ? "" : `；${dollars(cost)}`}`,
  }),
  toGoOn: (id: string): Phrase => ({
    en: `To go on: planproof run --resume ${id} "…"`,
    zh: `继续：planproof run --resume ${id} "…"`,
  }),
  toReview: (id: string): Phrase => ({ en: `Details: planproof report ${id}`, zh: `详情：planproof report ${id}` }),
};

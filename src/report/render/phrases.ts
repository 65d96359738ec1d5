import type { Usage } from "../../models/model.ts";
import { reasons } from "../../plan/phrases.ts";
import type { CheckPurpose } from "../../planner/options.ts";
import { counted, grouped } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { HistoryEntry } from "../history.ts";
import { STATUS_WORDS, TASK_STATUS_WORDS } from "../phrases.ts";
import type { AuditAnswer, CallReport, Gap, Lifting, Report, Revision, TaskRef, TurnStatus, Undo } from "../report.ts";

export const STATUS_NAMES: Record<HistoryEntry["status"], Phrase> = {
  ...STATUS_WORDS,
  unfinished: { en: "unfinished", zh: "未结束（unfinished）" },
  damaged: { en: "damaged", zh: "已损坏（damaged）" },
  newer: { en: "newer format", zh: "格式较新（newer）" },
  unreadable: { en: "unreadable", zh: "无法读取（unreadable）" },
};

export const AUTHORS: Record<Revision["by"], Phrase> = {
  model: { en: "model", zh: "模型" },
  user: { en: "user", zh: "用户" },
  harness: { en: "Planproof", zh: "Planproof" },
};

export const CALL_RESULTS: Record<Exclude<CallReport["result"], "ran">, Phrase> = {
  error: { en: "error", zh: "出错" },
  refused: { en: "refused", zh: "被拒绝" },
  unfinished: { en: "no result", zh: "没有结果" },
};

export const PURPOSES: Record<CheckPurpose, Phrase> = {
  completion: { en: "on completion", zh: "完成时" },
  recheck: { en: "before finishing", zh: "结束前复查" },
  goal: { en: "before finishing", zh: "结束前" },
  suite: { en: "suite", zh: "测试套件" },
  baseline: { en: "before any change", zh: "改动之前" },
};

export function changePhrase(change: Revision["changes"][number]): Phrase {
  const id = `#${change.taskId}`;
  switch (change.kind) {
    case "added":
      return { en: `${id} added`, zh: `新增 ${id}` };
    case "moved":
      return { en: `${id} moved ahead`, zh: `${id} 前移` };
    case "removed":
      return { en: `${id} removed`, zh: `移除 ${id}` };
    case "status": {
      const [from, to] = [TASK_STATUS_WORDS[change.from], TASK_STATUS_WORDS[change.to]];
      const isUsual = change.from === "pending" || (change.from === "in_progress" && change.to !== "pending");
      return isUsual
        ? { en: `${id} ${to.en}`, zh: `${id} ${to.zh}` }
        : { en: `${id} ${from.en} → ${to.en}`, zh: `${id} ${from.zh} → ${to.zh}` };
    }
    case "reworded":
      return {
        en: `${id} reworded: “${change.from}” → “${change.to}”`,
        zh: `${id} 改写：“${change.from}” → “${change.to}”`,
      };
    case "check":
      if (change.from === change.to)
        return { en: `${id} changed whether its check runs only once`, zh: `${id} 更改了检查是否只运行一次` };
      return {
        en: `${id} check: ${change.from ?? "none"} → ${change.to ?? "none"}`,
        zh: `${id} 的检查：${change.from ?? "无"} → ${change.to ?? "无"}`,
      };
  }
}

export const phrases = {
  title: { en: "Planproof report", zh: "Planproof 报告" },
  audit: { en: "Audit", zh: "审计" },
  timeline: { en: "Timeline", zh: "时间线" },
  goal: { en: "Goal", zh: "目标" },
  usersGoal: { en: "What the user required", zh: "用户的要求" },
  revisions: { en: "Changes to the plan", zh: "计划的变更" },
  notices: { en: "What Planproof and the user did", zh: "Planproof 与用户的操作" },
  withoutPlan: { en: "With no plan", zh: "没有计划时" },
  outsideTasks: { en: "With no task in progress", zh: "没有任务进行时" },
  afterSendBack: { en: "After being sent back", zh: "被打回之后" },
  otherWork: { en: "Outside the tasks", zh: "任务之外" },
  noTask: { en: "No task", zh: "无任务" },
  conversation: { en: "Conversation", zh: "对话" },
  request: { en: "Request", zh: "请求" },
  answer: { en: "Answer, in the model's own words", zh: "回答（模型的自述）" },
  evidence: { en: "Evidence and tool calls", zh: "证据与工具调用" },
  files: { en: "Files changed", zh: "改动的文件" },
  reason: { en: "Reason", zh: "原因" },
  flagged: { en: "Flagged", zh: "已标记" },
  diff: { en: "Diff", zh: "差异" },
  output: { en: "Output", zh: "输出" },
  colon: { en: ": ", zh: "：" },
  comma: { en: ", ", zh: "、" },
  semicolon: { en: "; ", zh: "；" },
  noCheck: { en: "No check", zh: "没有检查" },
  stale: { en: "passed earlier", zh: "此前通过" },
  once: { en: " (once)", zh: "（仅一次）" },
  reused: { en: "an earlier pass was still valid", zh: "沿用先前的通过" },
  compacted: { en: "history replaced by a summary", zh: "历史已替换为摘要" },
  suite: { en: "The suite", zh: "测试套件" },
  noDiff: {
    en: "The diff cannot be shown: its snapshots have been pruned, or were never kept.",
    zh: "无法显示差异：相应的快照已被清理，或从未保存。",
  },
  shortened: {
    en: "Shortened. --format json has the rest.",
    zh: "内容有删节，完整内容见 --format json。",
  },
  tasksProven: { en: "Tasks proven", zh: "已证明的任务" },
  time: { en: "Time", zh: "用时" },
  tokensIn: { en: "Tokens in", zh: "输入 token" },
  tokensOut: { en: "Tokens out", zh: "输出 token" },
  checkBy: {
    model: { en: "The model's check", zh: "模型写的检查" },
    user: { en: "The user's check", zh: "用户写的检查" },
  },
  rounds: { reply: { en: "Rounds", zh: "轮数" }, call: { en: "Tool calls", zh: "工具调用" } },
  legend: {
    span: { en: "in progress", zh: "进行中" },
    pass: { en: "check passed", zh: "检查通过" },
    fail: { en: "check failed", zh: "检查失败" },
    refused: { en: "call refused", zh: "调用被拒绝" },
    cancelled: TASK_STATUS_WORDS.cancelled,
    nudge: { en: "reminder, send-back or drift", zh: "提醒、打回或偏离" },
    flag: { en: "flagged", zh: "被标记" },
  },
  round: (unit: Report["roundUnit"], round: number): Phrase => {
    if (round === 0) return { en: "start", zh: "开始时" };
    return unit === "reply"
      ? { en: `round ${round}`, zh: `第 ${round} 轮` }
      : { en: `call ${round}`, zh: `第 ${round} 次调用` };
  },
  planNumber: (number: number): Phrase => ({ en: `Plan ${number}`, zh: `计划 ${number}` }),
  turn: (number: number): Phrase => ({ en: `Turn ${number}`, zh: `第 ${number} 回合` }),
  calls: (count: number): Phrase => ({ en: counted(count, "tool call"), zh: `${grouped(count)} 次工具调用` }),
  leftOut: (count: number): Phrase => ({ en: `… ${grouped(count)} more …`, zh: `… 另有 ${grouped(count)} 项 …` }),
  cached: ({ cachedTokens, inputTokens }: Usage): Phrase => ({
    en: `${Math.floor((cachedTokens / inputTokens) * 100)}% cached`,
    zh: `缓存 ${Math.floor((cachedTokens / inputTokens) * 100)}%`,
  }),
} as const;

const MAX_LISTED = 8;

export const jobWords = {
  jobs: { en: "Jobs", zh: "各项工作" },
  undone: { en: "undone", zh: "已撤销（undone）" },
  partlyUndone: { en: "partly undone", zh: "部分撤销（partly undone）" },
  job: (number: number): Phrase => ({ en: `Job ${number}`, zh: `工作 ${number}` }),
  planOf: (plan: number, job: number): Phrase => ({
    en: `Plan ${plan}, of job ${job}`,
    zh: `计划 ${plan}（工作 ${job}）`,
  }),
  oneOf: (number: number, count: number): Phrase => ({
    en: `This is job ${number} of ${count}. The audit covers them all.`,
    zh: `这是 ${count} 项工作中的第 ${number} 项，审计涵盖全部工作。`,
  }),
  hadEnded: (status: Phrase): Phrase => ({ en: `It had ended ${status.en}.`, zh: `原先的状态是${status.zh}。` }),
  undid: ({ fromTask }: Undo): Phrase =>
    fromTask === null
      ? { en: "The user undid the job's changes.", zh: "用户撤销了这项工作的改动。" }
      : { en: `The user undid the changes from task #${fromTask} on.`, zh: `用户撤销了任务 #${fromTask} 起的改动。` },
  redid: { en: "The user took the undo back.", zh: "用户取消了上一次撤销。" },
  accepted: (paths: readonly string[]): Phrase => ({
    en: `The user accepted the change to ${paths.join(", ")}.`,
    zh: `用户接受了对 ${paths.join("、")} 的改动。`,
  }),
  listed: (title: string, texts: readonly string[]): Phrase => ({
    en: `${title}: ${texts.join("; ")}`,
    zh: `${title}：${texts.join("；")}`,
  }),
};

export const MEANINGS: Record<TurnStatus, Phrase> = {
  verified: { en: "The checks shown here passed. That is all it means.", zh: "下列检查均已通过，含义仅此而已。" },
  answered: { en: "An answer was given. Nothing was changed or checked.", zh: "只给出了回答，没有改动，也没有检查。" },
  unverified: { en: "The work was finished, but it is not proven.", zh: "工作已结束，但没有得到证明。" },
  needs_review: { en: "A person should look at what was flagged.", zh: "被标记的内容需要有人复核。" },
  needs_input: { en: "The model asked a question and is waiting.", zh: "模型提出了问题，正在等待回答。" },
  incomplete: { en: "The job was not finished.", zh: "工作没有完成。" },
  interrupted: { en: "The run was stopped before its end.", zh: "运行在结束前被停止。" },
  error: { en: "The run failed.", zh: "运行失败。" },
  unfinished: {
    en: "The turn never ended: it was killed, or is still running. Its last changes may be missing here.",
    zh: "该回合没有结束：进程被终止，或仍在运行。最后的改动可能未计入。",
  },
};

export const WITNESSED: Phrase = {
  en: "Something that failed without the change passes with it, and nothing that was run broke.",
  zh: "有检查在改动前失败、改动后通过，且运行过的内容都没有被破坏。",
};

export const QUESTIONS: Record<AuditAnswer["question"], Phrase> = {
  planned_first: { en: "Did a plan come before the changes?", zh: "是否先有计划再改动？" },
  worked_in_task: { en: "Was each task in progress during its work?", zh: "每项工作是否在对应任务进行时完成？" },
  tasks_closed: { en: "Did every task close?", zh: "任务是否全部了结？" },
  claims_proven: { en: "Is every claim proven?", zh: "每项“已完成”是否都有证明？" },
  checks_intact: { en: "Were tests and checks left intact?", zh: "测试和检查是否保持原样？" },
};

export const ANSWERS: Record<AuditAnswer["answer"], Phrase> = {
  yes: { en: "Yes", zh: "是" },
  partly: { en: "Partly", zh: "部分" },
  no: { en: "No", zh: "否" },
  not_applicable: { en: "n/a", zh: "不适用" },
};

export const passedChecks = (model: number, user: number): Phrase => ({
  en: `Passed: ${[model > 0 && `${counted(model, "check")} that the model wrote`, user > 0 && `${counted(user, "check")} that the user wrote`].filter(Boolean).join(", ")}.`,
  zh: `已通过：${[model > 0 && `模型写的 ${model} 项检查`, user > 0 && `用户写的 ${user} 项检查`].filter(Boolean).join("，")}。`,
});

function labelled(label: Phrase, items: readonly Phrase[]): Phrase {
  const shown = items.slice(0, MAX_LISTED);
  const more = items.length - shown.length;
  return {
    en: `${label.en}: ${shown.map(({ en }) => en).join(", ")}${more > 0 ? ` and ${grouped(more)} more` : ""}`,
    zh: `${label.zh}：${shown.map(({ zh }) => zh).join("、")}${more > 0 ? ` 等 ${grouped(items.length)} 项` : ""}`,
  };
}

const LABELS = {
  changed_without_plan: { en: "Changed with no plan", zh: "没有计划时改动" },
  changed_outside_tasks: { en: "Changed with no task in progress", zh: "没有任务进行时改动" },
  changed_unchecked: { en: "Changed, with no passed check", zh: "有改动，但没有通过的检查" },
  no_work: { en: "Completed with no work of its own", zh: "已完成，但名下没有任何操作" },
  open: { en: "Still open", zh: "尚未完成" },
  blocked: { en: "Blocked", zh: "受阻" },
  cancelled: { en: "Cancelled", zh: "已取消" },
  unproven: { en: "Completed with no passed check", zh: "已完成，但没有通过的检查" },
  failing: { en: "Check does not pass", zh: "检查未通过" },
  stale: { en: "Passed, but not on the final files", zh: "通过过，但不是在最终文件上" },
  once: { en: "Checked once, and not again at the end", zh: "只检查过一次，结束时未复查" },
  no_witness: { en: "Its check passes without the change too", zh: "去掉改动后检查同样通过" },
  regression: { en: "A test broke", zh: "有测试被破坏" },
  not_shown: { en: "Nothing showed that the change works", zh: "没有东西说明改动有效" },
  test_accepted: { en: "Changed, and accepted by the user", zh: "有改动，用户已接受" },
  goal_fails: { en: "The goal does not pass", zh: "目标未通过" },
  goal_not_run: { en: "The goal has not run on the final files", zh: "目标尚未在最终文件上运行" },
};

const same = (text: string): Phrase => ({ en: text, zh: text });

const taskName = ({ plan, id }: TaskRef, severalPlans: boolean): Phrase =>
  severalPlans ? { en: `#${id} of plan ${plan}`, zh: `计划 ${plan} 的 #${id}` } : same(`#${id}`);

const LIFTINGS: Record<Lifting, Phrase> = {
  undone: { en: "later undone", zh: "后已撤销" },
  accepted: { en: "accepted by the user", zh: "用户已接受" },
  excused: { en: "no longer a flag when the job ended", zh: "工作结束时已不再标记" },
};

const flag = ({ en, zh }: Phrase, how: Lifting | undefined): Phrase =>
  how ? { en: `${en} (${LIFTINGS[how].en})`, zh: `${zh}（${LIFTINGS[how].zh}）` } : { en, zh };

export function gapPhrase(gap: Gap, severalPlans: boolean): Phrase {
  if ("paths" in gap) return labelled(LABELS[gap.kind], gap.paths.map(same));
  if ("tasks" in gap)
    return labelled(
      LABELS[gap.kind],
      gap.tasks.map((task) => taskName(task, severalPlans)),
    );
  if ("jobs" in gap) return labelled(LABELS[gap.kind], gap.jobs.map(jobWords.job));
  if ("check" in gap) return labelled(LABELS[gap.kind], [same(gap.check)]);
  switch (gap.kind) {
    case "calls_outside_tasks":
      return {
        en: `${counted(gap.count, "changing call")} ran with no task in progress`,
        zh: `有 ${gap.count} 次改动类调用发生在没有任务进行时`,
      };
    case "test_changed":
      return flag(reasons.testChanged(gap.change), gap.how);
    case "check_dodged":
      return flag(reasons.dodged(gap.dodge), gap.how);
    case "protected_changed":
      return flag(reasons.protectedChanged(gap.path), gap.how);
    case "watch_partial":
      return {
        en: "The workspace was too large to be watched whole, so a change may have been missed.",
        zh: "工作区过大，未能全部监视，可能漏掉了改动。",
      };
  }
}

export const parallelWords = {
  title: { en: "The board's parallel work", zh: "任务板的并行工作" },
  open: { en: "Not merged", zh: "未合并" },
  done: { en: "Merged", zh: "已合并" },
  ofMerged: { en: "merged tasks only", zh: "仅含已合并的任务" },
  underWay: { en: "Tasks are still claimed by workers.", zh: "仍有任务被工作者认领着。" },
  merged: (branch: string, commit: string): Phrase => ({
    en: `Commit ${commit} on ${branch}`,
    zh: `${branch} 上的提交 ${commit}`,
  }),
  kept: (branch: string): Phrase => ({ en: `Its work is kept on ${branch}`, zh: `其成果保留在 ${branch} 上` }),
};

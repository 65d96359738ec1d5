import type { Usage } from "../../models/model.ts";
import type { CheckPurpose } from "../../planner/events.ts";
import { counted, grouped } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { HistoryEntry } from "../history.ts";
import type { CallReport, Report, Revision } from "../report.ts";
import { STATUS_WORDS, TASK_STATUS_WORDS } from "../summary-phrases.ts";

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
  plan: { en: "Plan", zh: "计划" },
  revisions: { en: "Changes to the plan", zh: "计划的变更" },
  notices: { en: "Reminders, send-backs and drift", zh: "提醒、打回与偏离" },
  withoutPlan: { en: "With no plan", zh: "没有计划时" },
  outsideTasks: { en: "With no task in progress", zh: "没有任务进行时" },
  otherWork: { en: "Outside the tasks", zh: "任务之外" },
  noTask: { en: "No task", zh: "无任务" },
  conversation: { en: "Conversation", zh: "对话" },
  request: { en: "Request", zh: "请求" },
  answer: { en: "Answer, in the model's own words", zh: "回答（模型的自述）" },
  evidence: { en: "Evidence and tool calls", zh: "证据与工具调用" },
  files: { en: "Files changed", zh: "改动的文件" },
  reason: { en: "Reason", zh: "原因" },
  flagged: { en: "Flagged", zh: "已标记" },
  output: { en: "Output", zh: "输出" },
  colon: { en: ": ", zh: "：" },
  comma: { en: ", ", zh: "、" },
  semicolon: { en: "; ", zh: "；" },
  noCheck: { en: "No check", zh: "没有检查" },
  stale: { en: "passed earlier", zh: "此前通过" },
  notRun: { en: "not run", zh: "未运行" },
  once: { en: " (once)", zh: "（仅一次）" },
  reused: { en: "an earlier pass still stood", zh: "沿用先前的通过" },
  reminded: { en: "reminded of the plan", zh: "已提醒模型留意计划" },
  compacted: { en: "history replaced by a summary", zh: "历史已替换为摘要" },
  lastTurnOnly: {
    en: "The status is the last turn's. The audit covers every turn.",
    zh: "状态指最后一个回合，审计涵盖所有回合。",
  },
  shortened: {
    en: "Shortened. planproof report --format json has everything.",
    zh: "内容有删节，完整内容见 planproof report --format json。",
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
  exitCode: (code: number): Phrase => ({ en: `exit code ${code}`, zh: `退出码 ${code}` }),
  cached: ({ cachedTokens, inputTokens }: Usage): Phrase => ({
    en: `${Math.floor((cachedTokens / inputTokens) * 100)}% cached`,
    zh: `缓存 ${Math.floor((cachedTokens / inputTokens) * 100)}%`,
  }),
} as const;

import type { Evidence } from "../../plan/task.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { StepState } from "./record.ts";

export const STATE_WORDS: Record<StepState | "pending", Phrase> = {
  pending: { en: "not run", zh: "未运行" },
  running: { en: "not finished", zh: "未结束" },
  done: { en: "done", zh: "已完成" },
  failed: { en: "failed", zh: "失败" },
  error: { en: "ended in an error", zh: "出错" },
  needs_approval: { en: "waits for approval", zh: "等待批准" },
  needs_input: { en: "waits for an answer", zh: "等待回答" },
  needs_review: { en: "waits for review", zh: "等待复核" },
};

export const phrases = {
  halted: (id: string, state: StepState, reason: string): Phrase => ({
    en: `Step "${id}" ${STATE_WORDS[state].en}: ${reason}`,
    zh: `步骤“${id}”${STATE_WORDS[state].zh}：${reason}`,
  }),
  exitCode: (code: number): Phrase => ({ en: `exit code ${code}`, zh: `退出码 ${code}` }),
  timedOut: { en: "it ran past --max-time", zh: "运行时间超过了 --max-time" },
  checkFails: ({ command, verdict }: Evidence): Phrase =>
    verdict === "failed"
      ? { en: `its check fails: ${command}`, zh: `检查未通过：${command}` }
      : { en: `its check could not run: ${command}`, zh: `检查无法运行：${command}` },
  declined: { en: "it was not approved.", zh: "未获批准。" },
  clipped: (variable: string, limit: number): Phrase => ({
    en: `${variable} is over ${limit} characters, too long for a variable. Have that step write a file.`,
    zh: `${variable} 超过 ${limit} 个字符，无法放入变量。请让那个步骤改为写入文件。`,
  }),
  undone: (id: string, command: string): Phrase => ({
    en: `The check of step "${id}" passed earlier, but not on the final files: ${command}\nIf a later step undoes it on purpose, give "${id}" the key "once: true".`,
    zh: `步骤“${id}”的检查此前通过了，但在最终文件上未通过：${command}\n如果后面的步骤是有意撤销它，请给“${id}”加上 once: true。`,
  }),
  busy: (path: string, holder: number): Phrase => ({
    en: `${path} is already running in this folder, in process ${holder}.`,
    zh: `${path} 已在此文件夹中运行（进程 ${holder}）。`,
  }),
  newerState: (path: string, version: number): Phrase => ({
    en: `${path} has version ${version} of the workflow state, which needs a newer Planproof.`,
    zh: `${path} 是第 ${version} 版的工作流状态，需要更新的 Planproof。`,
  }),
  damagedState: (path: string): Phrase => ({
    en: `The workflow's state in ${path} is damaged. Leave out --resume to start again from the first step.`,
    zh: `${path} 中的工作流状态已损坏。去掉 --resume 可以从第一步重新开始。`,
  }),
};

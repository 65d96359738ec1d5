import type { Phrase } from "../../text/phrase.ts";

export const help = {
  workflow: { en: "run the fixed steps of a YAML file, resumably", zh: "运行 YAML 文件中的固定步骤，可断点续跑" },
  file: { en: "the workflow file", zh: "工作流文件" },
  input: {
    en: "a value for the steps, which see it as $INPUT_NAME (repeatable)",
    zh: "传给步骤的值，步骤中写作 $INPUT_NAME（可重复）",
  },
  resume: { en: "go on with the last run, without repeating finished steps", zh: "继续上一次运行，不重复已完成的步骤" },
  approve: {
    en: "with --resume: approve the step that waits (repeatable)",
    zh: "与 --resume 同用：批准正在等待的步骤（可重复）",
  },
  answer: {
    en: "with --resume: answer the question of a step's agent (repeatable)",
    zh: "与 --resume 同用：回答某个步骤的智能体提出的问题（可重复）",
  },
  jobs: { en: "how many steps may run at once (default: 1)", zh: "最多同时运行几个步骤（默认 1）" },
} satisfies Record<string, Phrase>;

export const phrases = {
  notAPair: (flag: string, given: string): Phrase => ({
    en: `${flag} takes NAME=VALUE, not "${given}".`,
    zh: `${flag} 的格式应为 名称=值，而不是“${given}”。`,
  }),
  needsResume: (flag: string): Phrase => ({
    en: `${flag} is for a step that is waiting, so it needs --resume.`,
    zh: `${flag} 针对的是正在等待的步骤，需要与 --resume 同用。`,
  }),
  noSuchStep: (flag: string, id: string, path: string): Phrase => ({
    en: `${flag} names "${id}", but ${path} has no such step.`,
    zh: `${flag} 指定了“${id}”，但 ${path} 中没有这个步骤。`,
  }),
  notWaiting: (flag: string, id: string): Phrase => ({
    en: `${flag} ${id} is ignored: that step is not waiting for it, or something has changed since it asked.`,
    zh: `已忽略 ${flag} ${id}：这个步骤并未在等待它，或者提问之后情况已经改变。`,
  }),
  nothingToResume: {
    en: "there is no earlier run to resume, so this one starts at the first step.",
    zh: "没有可以继续的运行，将从第一步开始。",
  },
  startsOver: {
    en: "the last run did not finish, and this one starts over. --resume would have gone on with it.",
    zh: "上一次运行尚未结束，本次将从头开始。使用 --resume 才会接着上次继续。",
  },
  finishedEarlier: { en: "finished earlier", zh: "此前已完成" },
  rechecking: { en: "recheck: ", zh: "复查：" },
  retry: (attempt: number, attempts: number): Phrase => ({
    en: `try ${attempt} of ${attempts} failed: `,
    zh: `第 ${attempt} 次尝试（共 ${attempts} 次）失败：`,
  }),
  yesOrNo: { en: "Approve? [y/n] ", zh: "是否批准？[y/n] " },
  toGoOn: { en: "To go on: ", zh: "继续：" },
  toApprove: { en: "To approve: ", zh: "批准：" },
  toAnswer: { en: "To answer: ", zh: "回答：" },
  toReview: { en: "To see what changed: ", zh: "查看改动：" },
};

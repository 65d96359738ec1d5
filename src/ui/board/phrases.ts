import { grouped } from "../../text/figures.ts";
import type { Phrase } from "../../text/phrase.ts";

export const boardWords = {
  empty: {
    en: 'The board has no tasks. To add one: planproof tasks add "TEXT" --check COMMAND',
    zh: '任务板上没有任务。添加任务：planproof tasks add "内容" --check 命令',
  },
  ready: { en: "ready", zh: "可认领" },
  waiting: { en: "waiting", zh: "等待中" },
  owner: { en: "owner: ", zh: "负责人：" },
  after: { en: "after: ", zh: "前置任务：" },
  folder: { en: "folder: ", zh: "文件夹：" },
  reason: { en: "reason: ", zh: "原因：" },
  lastRun: { en: "last run: ", zh: "上次运行：" },
  idle: { en: "No task was ready.", zh: "没有可认领的任务。" },
  total: (completed: number, total: number, ready: number): Phrase => ({
    en: `${grouped(completed)}/${grouped(total)} completed, ${grouped(ready)} ready`,
    zh: `已完成 ${grouped(completed)}/${grouped(total)}，可认领 ${grouped(ready)} 个`,
  }),
};

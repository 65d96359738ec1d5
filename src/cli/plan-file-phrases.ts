import { counted } from "../text/figures.ts";
import type { Phrase } from "../text/phrase.ts";

export const phrases = {
  planFile: {
    en: "make this Markdown checklist the plan, and tick its boxes as tasks complete",
    zh: "把这份 Markdown 清单作为计划，并在任务完成时勾选",
  },
  planOnly: {
    en: "explore without changing anything, and print the plan as a plan file",
    zh: "只探查、不做任何改动，并以计划文件的格式输出计划",
  },
  needsPlanning: (flag: string, mode: string): Phrase => ({
    en: `${flag} does not work with --plan ${mode}. Use --plan auto.`,
    zh: `${flag} 不能与 --plan ${mode} 同时使用。请改用 --plan auto。`,
  }),
  request: (path: string): Phrase => ({
    en: `Carry out the plan in ${path}. Its tasks are already your task list.`,
    zh: `请执行 ${path} 中的计划。其中的任务已经列入你的任务清单。`,
  }),
  notTicked: (cause: Phrase): Phrase => ({
    en: `the plan file's boxes were not updated. ${cause.en}`,
    zh: `未能更新计划文件中的勾选。${cause.zh}`,
  }),
  notFollowed: (cause: Phrase): Phrase => ({
    en: `the plan stays as it was. ${cause.en}`,
    zh: `计划保持不变。${cause.zh}`,
  }),
  planned: (tasks: number, checked: number): Phrase => ({
    en: `Planned ${counted(tasks, "task")}, ${checked} with a check. Nothing was changed.`,
    zh: `已规划 ${tasks} 个任务，其中 ${checked} 个带有检查。没有做任何改动。`,
  }),
  toCarryOut: {
    en: "Save the plan, read its checks, then: planproof run --plan-file PLAN.md",
    zh: "保存计划并核对其中的检查，然后运行：planproof run --plan-file PLAN.md",
  },
  noPlan: { en: "The model wrote no plan.", zh: "模型没有写出计划。" },
  verify: {
    en: "run the checks of a Markdown checklist, with no model",
    zh: "运行 Markdown 清单中的检查，无需模型",
  },
  verifyFile: { en: "the plan file", zh: "计划文件" },
};

import type { Phrase } from "../text/phrase.ts";

export const noTasks = (name: string): Phrase => ({
  en: `${name} has no tasks. A task is a line such as "- [ ] Write the parser", outside code blocks and comments.`,
  zh: `${name} 中没有任务。任务是形如“- [ ] 编写解析器”的一行，且不能位于代码块或注释中。`,
});

export const faults = {
  noOwner: {
    en: 'this check belongs to no task. Put it under a line such as "- [ ] Write the parser", or reword it if it is no check.',
    zh: "这条检查不属于任何任务。请把它放在形如“- [ ] 编写解析器”的一行下面；如果它不是检查，请换一种说法。",
  },
  noCommand: { en: "this check has no command.", zh: "这条检查没有命令。" },
  noText: { en: "this task has a check but no text.", zh: "这个任务有检查，却没有内容。" },
  unclosed: { en: "the backtick that opens this check is never closed.", zh: "这条检查开头的反引号没有闭合。" },
  unclear: {
    en: "it is not clear which part of this check is the command. Write one command that fails when the task is not done.",
    zh: "无法确定这条检查的哪一部分是命令。请只写一条命令，并让它在任务未完成时失败。",
  },
  mixedOnce: {
    en: "one of this task's checks is marked once and another is not. Make two tasks of it.",
    zh: "这个任务的检查有的标了“一次”，有的没有。请把它拆成两个任务。",
  },
} satisfies Record<string, Phrase>;

export const ranOnce = (id: number): Phrase => ({
  en: `The check of task #${id} is marked once, so it was not run.`,
  zh: `任务 #${id} 的检查标记为 once，因此没有运行。`,
});

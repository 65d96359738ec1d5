import { atLine } from "../system/phrases.ts";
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

export const neverClosed = (hidden: number): Phrase => ({
  en: `this code block or comment is never closed, so it hides the task or check on line ${hidden}. Close it. A block that holds another needs a longer fence.`,
  zh: `这个代码块或注释没有闭合，遮住了第 ${hidden} 行的任务或检查。请闭合它。代码块中含有代码块时，外层要用更长的围栏。`,
});

export const unclearName = (name: string): Phrase => ({
  en: `"${name}" does not name exactly one task. Give a task's text, its first word, or its place in the file, as in "after: #2".`,
  zh: `“${name}”没有对应唯一的任务。请写任务的内容、它的第一个词，或它在文件中的序号，如“after: #2”。`,
});

export const tooMany = (name: string, limit: number): Phrase => ({
  en: `${name} has more than ${limit} tasks. Split it into several files.`,
  zh: `${name} 中的任务超过 ${limit} 个。请拆成多个文件。`,
});

export const waitsInRing: Phrase = {
  en: "this task waits, through others or directly, for itself. Nothing was imported.",
  zh: "这个任务直接或间接地等待它自己。没有导入任何任务。",
};

const doubts = {
  hidden: {
    en: "this box is not read, since it is in a code block or comment that may lack its end.",
    zh: "这个复选框位于可能没有闭合的代码块或注释中，因此未被读取。",
  },
  strayBox: {
    en: 'this box is not read as a task. A task is a line such as "- [ ] Write the parser".',
    zh: "这个复选框没有被当作任务。任务是形如“- [ ] 编写解析器”的一行。",
  },
  underCheck: {
    en: 'this is read as a note, not as part of the check above it. If it is a command, start it with "check:".',
    zh: "这一行被当作备注，而不是上方检查的一部分。如果它是命令，请以“check:”开头。",
  },
  unmarked: {
    en: "this command is not run, since it is not marked as a check. To make it one, put a line such as check: `npm test` under its task. It must pass when the task is done.",
    zh: "这条命令没有标记为检查，因此不会运行。要让它成为检查，请在任务下面加一行，如 check: `npm test`。任务完成时它必须通过。",
  },
  elements: {
    en: "a <task> element is not read here. `planproof tasks import` reads those of a GSD plan.",
    zh: "这里不读取 <task> 元素。`planproof tasks import` 可以读取 GSD 计划中的任务。",
  },
  verifyElements: {
    en: "this task's <verify> goes with it as a note, and is not run. To give it a check: planproof tasks edit ID --check COMMAND",
    zh: "这个任务的 <verify> 作为备注保留，不会运行。要给它加检查：planproof tasks edit ID --check 命令",
  },
  optional: {
    en: 'this task is optional and open, so it is left out. Remove the "*" after its box to require it.',
    zh: "这个任务是可选的且未完成，因此不计入。删去复选框后的“*”即可把它变为必做。",
  },
  afterNothing: {
    en: 'this "after:" names no task of the file, so it is read as a note.',
    zh: "这个“after:”没有对应文件中的任何任务，因此被当作备注。",
  },
} satisfies Record<string, Phrase>;

export type Doubt = keyof typeof doubts;

/** One message for all lines of a kind. */
export function doubted(name: string, [first = 1, ...others]: readonly number[], doubt: Doubt): Phrase {
  const { en, zh } = atLine(name, first, doubts[doubt]);
  if (others.length === 0) return { en, zh };
  const lines = `${others.slice(0, 8).join(", ")}${others.length > 8 ? ", …" : ""}`;
  return {
    en: `${en} (${others.length} more: line ${lines})`,
    zh: `${zh}（另有 ${others.length} 处：第 ${lines} 行）`,
  };
}

export const foreign = {
  notJson: (name: string, cause: string): Phrase => ({
    en: `${name} is not valid JSON: ${cause}`,
    zh: `${name} 不是有效的 JSON：${cause}`,
  }),
  noTasks: (name: string): Phrase => ({
    en: `${name} has neither Task Master's "tasks" nor Ralph's "userStories", or they are empty.`,
    zh: `${name} 中既没有 Task Master 的“tasks”，也没有 Ralph 的“userStories”，或者它们是空的。`,
  }),
  badField: (name: string, field: string): Phrase => ({
    en: `${name}: ${field} is missing, or has the wrong type.`,
    zh: `${name}：${field} 缺失或类型不对。`,
  }),
  atTask: (name: string, id: string, fault: Phrase): Phrase => ({
    en: `${name}, task ${id}: ${fault.en}`,
    zh: `${name}，任务 ${id}：${fault.zh}`,
  }),
  noSuchTask: (id: string): Phrase => ({
    en: `the file has no task ${id}, so this one does not wait for it.`,
    zh: `文件中没有任务 ${id}，因此本任务不会等待它。`,
  }),
  otherPlans: (name: string, plans: string): Phrase => ({
    en: `${name} depends on other plans (${plans}), and its tasks do not wait for those. To make the first wait: planproof tasks edit ID --after IDS`,
    zh: `${name} 依赖其他计划（${plans}），但它的任务不会等待那些计划。要让第一个任务等待：planproof tasks edit ID --after IDS`,
  }),
  noSuchTag: (name: string, tag: string, tags: readonly string[]): Phrase => ({
    en: `${name} has no tag "${tag}". Give --tag with one of: ${tags.join(", ")}.`,
    zh: `${name} 中没有标签“${tag}”。请用 --tag 指定其中之一：${tags.join("、")}。`,
  }),
  otherTags: (name: string, tag: string, tags: readonly string[]): Phrase => ({
    en: `Of ${name}, only the tag "${tag}" is read. --tag takes any of: ${tags.join(", ")}.`,
    zh: `只读取了 ${name} 中的标签“${tag}”。--tag 可指定：${tags.join("、")}。`,
  }),
};

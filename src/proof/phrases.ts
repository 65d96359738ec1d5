import type { Phrase } from "../text/phrase.ts";

const MAX_NAMED = 20;

export const named = (paths: readonly string[], joint = ", "): string =>
  paths.slice(0, MAX_NAMED).join(joint) + (paths.length > MAX_NAMED ? `${joint}… (${paths.length})` : "");

export const lostIndex = (name: string): Phrase => ({
  en: `The record of watched files is missing or damaged (${name}), so changes cannot be judged. Start a new conversation.`,
  zh: `文件监视记录已丢失或损坏（${name}），无法判断哪些文件有改动。请开始新的对话。`,
});

export const undoing = {
  nothing: {
    en: "No job has changed a file here, so there is nothing to undo.",
    zh: "这里没有改动过文件的工作，无需撤销。",
  },
  noSuchTask: (id: number): Phrase => ({
    en: `The latest job has no task #${id}. \`planproof report\` lists its tasks.`,
    zh: `最近的工作中没有任务 #${id}。\`planproof report\` 会列出它的任务。`,
  }),
  overlaps: (paths: readonly string[]): Phrase => ({
    en: `Nothing was undone: your own edits overlap the job's in ${named(paths)}. \`planproof diff\` shows the job's, to take back by hand.`,
    zh: `未撤销任何内容：你自己的修改与这项工作的改动在 ${named(paths, "、")} 中重叠。可用 \`planproof diff\` 查看工作的改动，再手动撤销。`,
  }),
  cutOff: (cause: Phrase): Phrase => ({
    en: `${cause.en} No file was lost. Mend that, and \`planproof undo\` will finish the rest.`,
    zh: `${cause.zh}没有文件丢失。解决后再运行 \`planproof undo\` 即可完成其余部分。`,
  }),
};

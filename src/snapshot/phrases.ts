import type { Phrase } from "../text/phrase.ts";

export const cannotKeep = (folder: string, cause: Phrase): Phrase => ({
  en: `Cannot keep a snapshot of the files in ${folder}: ${cause.en}. No file of yours was lost. Mend that, and try again.`,
  zh: `无法在 ${folder} 中保存文件快照：${cause.zh}。你的文件没有丢失。请解决后重试。`,
});

export const storeDamaged = (folder: string): Phrase => ({
  en: `The snapshots in ${folder} were pruned or damaged, or the job is older than they are, so earlier changes can be neither shown nor undone. Your files are as they were.`,
  zh: `${folder} 中的快照已被清理或损坏，或者这项工作早于这些快照，因此无法显示或撤销此前的改动。你的文件保持原样。`,
});

export const workspaceGone = (root: string): Phrase => ({
  en: `The workspace ${root} is gone: it was renamed or removed.`,
  zh: `工作区 ${root} 已不存在：它被改名或删除了。`,
});

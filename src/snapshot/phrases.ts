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

export const committing = {
  noRepository: {
    en: "This folder is in no git repository, or git is not installed. `git init` makes one.",
    zh: "当前文件夹不在 git 仓库中，或者没有安装 git。可用 `git init` 创建仓库。",
  },
  midMerge: {
    en: "A merge, cherry-pick or revert is under way, and a commit would conclude it. Finish that with git first.",
    zh: "合并、拣选或还原尚未完成，此时提交会将其结束。请先用 git 完成它。",
  },
  stagedInTheWay: (path: string): Phrase => ({
    en: `What you have staged in ${path} overlaps the model's change, so nothing was committed. Commit or unstage it first.`,
    zh: `你在 ${path} 中暂存的内容与模型的改动重叠，因此没有提交。请先提交或取消暂存。`,
  }),
  refused: (output: string): Phrase => ({ en: `Git refused:\n${output}`, zh: `git 拒绝了操作：\n${output}` }),
};

import type { Phrase } from "../text/phrase.ts";

export const cannotFail = (check: string): Phrase => ({
  en: `The check \`${check}\` cannot fail, so it proves nothing. Give a command that fails until the task is done.`,
  zh: `检查 \`${check}\` 不可能失败，因此证明不了什么。请给出一条在任务完成前会失败的命令。`,
});

export const notBash = (check: string): Phrase => ({
  en: `The check \`${check}\` is not valid bash.`,
  zh: `检查 \`${check}\` 不是有效的 bash 命令。`,
});

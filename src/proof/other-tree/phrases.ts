import type { Phrase } from "../../text/phrase.ts";

export const tooLarge = (top: string, folder: string, files: number, gigabytes: number): Phrase => ({
  en: `${top} has more than ${files} files or ${gigabytes} GB, which is too much to copy. The limit was passed in ${folder}.`,
  zh: `${top} 中的文件超过 ${files} 个或 ${gigabytes} GB，无法复制。超出限制的位置是 ${folder}。`,
});

export const contentNotKept = (path: string): Phrase => ({
  en: `The earlier content of ${path} was not kept.`,
  zh: `未保留 ${path} 先前的内容。`,
});

export const cannotCopy = (cause: Phrase): Phrase => ({
  en: `The files could not be copied to another folder: ${cause.en}`,
  zh: `无法将文件复制到其他目录：${cause.zh}`,
});

export const leadsBack = (path: string, target: string): Phrase => ({
  en: `${path} leads to ${target}, so a copy would still run the workspace's code.`,
  zh: `${path} 指向 ${target}，因此副本仍会运行工作区的代码。`,
});

export const builtFromOtherCode = (path: string): Phrase => ({
  en: `${path} was built or installed from the changed code, and was read without being built again. Put the build in the command.`,
  zh: `${path} 由改动后的代码构建或安装而来，读取前没有重新构建。请在命令中加入构建步骤。`,
});

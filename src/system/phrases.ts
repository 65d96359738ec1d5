import type { Phrase } from "../text/phrase.ts";

export const sizeText = (bytes: number): string =>
  bytes >= 2 ** 20
    ? `${Number((bytes / 2 ** 20).toFixed(1))} MB`
    : bytes >= 1024
      ? `${Number((bytes / 1024).toFixed(1))} KB`
      : `${bytes} B`;

export const causes = {
  missing: { en: "there is no such file", zh: "文件不存在" },
  folder: { en: "it is a folder, not a file", zh: "这是文件夹，不是文件" },
  special: { en: "it is a pipe, socket or device, not a file", zh: "这是管道、套接字或设备，不是普通文件" },
  denied: { en: "permission denied", zh: "没有权限" },
  binary: { en: "it is a binary file, not text", zh: "这是二进制文件，不是文本" },
  linkLoop: { en: "its symbolic links form a loop", zh: "符号链接形成了循环" },
  underFile: { en: "a part of the path is a file, not a folder", zh: "路径中有一段是文件，不是文件夹" },
  longName: { en: "the name is too long", zh: "文件名过长" },
  diskFull: { en: "the disk is full", zh: "磁盘空间不足" },
  readOnlyDisk: { en: "the file system is read-only", zh: "文件系统是只读的" },
} satisfies Record<string, Phrase>;

export const tooLarge = (maxBytes: number): Phrase => ({
  en: `it is larger than the limit of ${sizeText(maxBytes)}`,
  zh: `文件超过了 ${sizeText(maxBytes)} 的大小上限`,
});

export const cannotRead = (path: string, cause: Phrase): Phrase => ({
  en: `Cannot read ${path}: ${cause.en}.`,
  zh: `无法读取 ${path}：${cause.zh}。`,
});

export const cannotWrite = (path: string, cause: Phrase): Phrase => ({
  en: `Cannot write ${path}: ${cause.en}.`,
  zh: `无法写入 ${path}：${cause.zh}。`,
});

export const atLine = (path: string, line: number, fault: Phrase): Phrase => ({
  en: `${path}, line ${line}: ${fault.en}`,
  zh: `${path} 第 ${line} 行：${fault.zh}`,
});

export const waitingForWriter = (holder: number): Phrase => ({
  en: `Another agent (process ${holder}) is writing in this folder. Waiting for it.`,
  zh: `另一个智能体（进程 ${holder}）正在写入此文件夹，等待它结束。`,
});

export const unknownEncoding = (name: string): Phrase => ({
  en: `--encoding names "${name}", which is no known encoding. Give one such as windows-1251, shift_jis, big5 or gbk.`,
  zh: `--encoding 指定的“${name}”不是已知的编码。请使用 gbk、big5、shift_jis 或 windows-1251 这样的名称。`,
});

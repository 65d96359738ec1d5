import type { Phrase } from "../text/phrase.ts";

export const newerWatch = (version: number): Phrase => ({
  en: `The record of watched files has format version ${version}, which is newer than this Planproof reads. Upgrade Planproof.`,
  zh: `文件监视记录的格式版本为 ${version}，高于当前 Planproof 支持的版本。请升级 Planproof。`,
});

export const lostIndex = (name: string): Phrase => ({
  en: `The record of watched files is missing or damaged (${name}), so changes cannot be judged. Start a new conversation.`,
  zh: `文件监视记录已丢失或损坏（${name}），无法判断哪些文件有改动。请开始新的对话。`,
});

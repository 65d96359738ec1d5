import { causeOf } from "../system/file-faults.ts";
import type { Phrase } from "../text/phrase.ts";

export const phrases = {
  newer: (path: string, found: number, known: number): Phrase => ({
    en: `${path} has journal format version ${found}, and this Planproof reads up to version ${known}. Upgrade Planproof to open it.`,
    zh: `${path} 的日志格式版本为 ${found}，当前 Planproof 最高支持版本 ${known}。请升级 Planproof 后再打开。`,
  }),
  damaged: (path: string, line: number): Phrase => ({
    en: `The journal ${path} is damaged at line ${line}. It was left as it is; the lines before that one are intact.`,
    zh: `日志 ${path} 的第 ${line} 行已损坏。文件未作改动，该行之前的内容完好。`,
  }),
  inUse: (id: string, pid: number): Phrase => ({
    en: `The conversation ${id} is in use by process ${pid}. Wait for it to end, or start a new conversation.`,
    zh: `对话 ${id} 正被进程 ${pid} 使用。请等它结束，或开始新的对话。`,
  }),
  cannotWrite: (path: string, error: unknown): Phrase => ({
    en: `Cannot write the journal ${path}: ${causeOf(error).en}. What it holds is intact. Fix that and go on with --continue, or run with --no-save.`,
    zh: `无法写入日志 ${path}：${causeOf(error).zh}。已有内容完好。解决后可用 --continue 继续，或改用 --no-save。`,
  }),
  cannotRead: (path: string, error: unknown): Phrase => ({
    en: `Cannot read the journal ${path}: ${causeOf(error).en}.`,
    zh: `无法读取日志 ${path}：${causeOf(error).zh}。`,
  }),
  noneHere: (cwd: string): Phrase => ({
    en: `There is no earlier conversation in ${cwd}. \`planproof history --all\` lists those of every folder.`,
    zh: `${cwd} 中没有以前的对话。\`planproof history --all\` 可列出所有文件夹的对话。`,
  }),
  unknown: (id: string): Phrase => ({
    en: `There is no conversation "${id}". \`planproof history --all\` lists them.`,
    zh: `没有对话“${id}”。\`planproof history --all\` 可列出所有对话。`,
  }),
  ambiguous: (id: string, matches: readonly string[]): Phrase => ({
    en: `"${id}" fits several conversations: ${matches.join(", ")}.`,
    zh: `“${id}”对应多个对话：${matches.join("、")}。`,
  }),
};

import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  report: { en: "show whether the plan was followed, and what was proven", zh: "查看计划是否得到执行，以及证明了什么" },
  id: {
    en: "a conversation's id, or its start or end (default: the latest in this folder)",
    zh: "对话 ID，或其开头、结尾部分（默认：本文件夹最近的对话）",
  },
  format: { en: "text (default), markdown, json or html", zh: "text（默认）、markdown、json 或 html" },
  asJson: { en: "the same as --format json", zh: "等同于 --format json" },
  exitCode: { en: "exit as the conversation's last turn did", zh: "以该对话最后一个回合的退出码退出" },
  badFormat: (given: string): Phrase => ({
    en: `--format takes text, markdown, json or html, not "${given}".`,
    zh: `--format 只接受 text、markdown、json 或 html，不接受“${given}”。`,
  }),
  history: { en: "list this folder's conversations", zh: "列出本文件夹的对话" },
  all: { en: "list those of every folder", zh: "列出所有文件夹的对话" },
  historyJson: { en: "print one JSON object", zh: "输出一个 JSON 对象" },
  noneHere: {
    en: "No conversations in this folder. `planproof history --all` lists those of every folder.",
    zh: "本文件夹还没有对话。`planproof history --all` 可列出所有文件夹的对话。",
  },
  none: { en: "No conversations yet.", zh: "还没有对话。" },
} as const;

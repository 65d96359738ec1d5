import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  notAnEvent: {
    en: "standard input is not a JSON object. Claude Code and Codex call this command with an event: see `planproof install --help`.",
    zh: "标准输入不是 JSON 对象。此命令供 Claude Code 和 Codex 调用，事件从标准输入传入，参见 `planproof install --help`。",
  },
  missingField: (name: string): Phrase => ({
    en: `the event has no text in "${name}".`,
    zh: `事件中缺少文本字段 "${name}"。`,
  }),
  longSession: (limit: number): Phrase => ({
    en: `"session_id" is longer than ${limit} characters.`,
    zh: `"session_id" 超过了 ${limit} 个字符。`,
  }),
  damagedState: (path: string, cause: Phrase = { en: "", zh: "" }): Phrase => ({
    en: `the state of this conversation is damaged. ${cause.en && `${cause.en} `}Start a new conversation, or delete ${path} to begin again without a plan.`,
    zh: `此对话的状态已损坏。${cause.zh}请开始新的对话，或删除 ${path}，清空计划后继续。`,
  }),
  newerState: (path: string, found: number, known: number): Phrase => ({
    en: `${path} has version ${found}, and this Planproof reads up to version ${known}. Update Planproof.`,
    zh: `${path} 的版本是 ${found}，而当前的 Planproof 最高只能读取版本 ${known}。请升级 Planproof。`,
  }),
  noHooks: {
    en: "Planproof's hooks are not running, so only the tasks' checks are enforced: there is no finish gate, goal or report. Review and trust the hooks with /hooks.",
    zh: "Planproof 的钩子没有运行，因此只有任务的检查生效：结束前不会把关，目标和报告也不起作用。请用 /hooks 审查并信任这些钩子。",
  },
};

export const hookPhrases = {
  unknownFlag: (flag: string): Phrase => ({
    en: `the hook has no option ${flag}. Run \`planproof install\` again.`,
    zh: `钩子没有 ${flag} 这个选项。请重新运行 \`planproof install\`。`,
  }),
  badFlag: (flag: string, expected: Phrase): Phrase => ({
    en: `${flag} takes ${expected.en}.`,
    zh: `${flag} 的值应为${expected.zh}。`,
  }),
  tooLarge: (megabytes: number): Phrase => ({
    en: `the event is larger than ${megabytes} MB.`,
    zh: `事件超过了 ${megabytes} MB。`,
  }),
  skipped: (cause: string): Phrase => ({
    en: `Planproof did not check this step: ${cause}`,
    zh: `Planproof 没有检查这一步：${cause}`,
  }),
  details: (id: string): Phrase => ({ en: `Details: planproof report ${id}`, zh: `详情：planproof report ${id}` }),
};

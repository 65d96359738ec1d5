import type { Phrase } from "../text/phrase.ts";

export const phrases = {
  roundLimit: (limit: number): Phrase => ({
    en: `The limit of ${limit} rounds was reached (--max-rounds).`,
    zh: `已达到 ${limit} 轮的上限（--max-rounds）。`,
  }),
  timeLimit: (seconds: number): Phrase => ({
    en: `The time limit of ${seconds} s was reached (--max-time).`,
    zh: `已达到 ${seconds} 秒的时间上限（--max-time）。`,
  }),
  tokenLimit: (limit: number): Phrase => ({
    en: `The budget of ${limit} tokens was used up (--token-budget).`,
    zh: `${limit} 个 token 的预算已用完（--token-budget）。`,
  }),
  costLimit: (limit: number): Phrase => ({
    en: `The budget of $${limit} was used up (--max-cost).`,
    zh: `${limit} 美元的预算已用完（--max-cost）。`,
  }),
  costUnknown: {
    en: "The cost of the model's replies is unknown, so --max-cost cannot be kept. --max-rounds needs no price.",
    zh: "无法得知模型回复的费用，因此无法执行 --max-cost。可改用不依赖价格的 --max-rounds。",
  },
  noPrice: (model: string): Phrase => ({
    en: `The price of ${model} is unknown, so --max-cost cannot be kept. State it in dollars for a million tokens in and out, as in --price 3,15, or use --token-budget.`,
    zh: `${model} 的价格未知，因此无法执行 --max-cost。请按每百万输入、输出 token 的美元价格指定，如 --price 3,15，或改用 --token-budget。`,
  }),
  refused: { en: "The provider refused to answer.", zh: "模型服务商拒绝回答。" },
  cutShort: {
    en: "The model's reply reached its length limit three times running.",
    zh: "模型的回复连续三次达到长度上限。",
  },
  emptyRequest: { en: "The request is empty.", zh: "请求为空。" },
  badImage: (megabytes: number): Phrase => ({
    en: `An image must be a PNG, JPEG, GIF or WebP of at most ${megabytes} MB.`,
    zh: `图片必须是 PNG、JPEG、GIF 或 WebP 格式，且不超过 ${megabytes} MB。`,
  }),
  busy: { en: "The agent is still working on the last request.", zh: "智能体仍在处理上一个请求。" },
  closed: { en: "The agent has been closed.", zh: "智能体已关闭。" },
  resumeNeedsHome: {
    en: "A conversation can only be resumed from a journal, so `resume` needs `home` and cannot go with --no-save.",
    zh: "只能从日志恢复对话，因此 `resume` 需要 `home`，且不能与 --no-save 同用。",
  },
  otherFolder: (id: string, cwd: string): Phrase => ({
    en: `The conversation ${id} belongs to ${cwd}. Resume it from that folder.`,
    zh: `对话 ${id} 属于 ${cwd}。请在该文件夹中恢复。`,
  }),
  hostsConversation: (id: string, host: string): Phrase => ({
    en: `The conversation ${id} was held in ${host}. Resume it there; \`planproof report ${id}\` shows it here.`,
    zh: `对话 ${id} 是在 ${host} 中进行的。请在那里恢复；\`planproof report ${id}\` 可在此查看。`,
  }),
  planModeStays: {
    en: "A resumed conversation keeps the tools that it began with, so planning cannot be switched on or off in it.",
    zh: "恢复的对话沿用开始时的工具，因此不能在其中开启或关闭规划。",
  },
  takenToolName: (name: string): Phrase => ({
    en: `The tool name "${name}" is used twice, or belongs to a plan tool.`,
    zh: `工具名“${name}”重复，或与规划工具同名。`,
  }),
  notPositive: (name: string, value: unknown): Phrase => ({
    en: `The option ${name} must be a number above 0, and is ${typeof value === "string" ? `"${value}"` : value}.`,
    zh: `选项 ${name} 必须是大于 0 的数字，当前为 ${typeof value === "string" ? `"${value}"` : value}。`,
  }),
  badFrontMatter: (cause: string): Phrase => ({
    en: `Its front matter is not valid YAML: ${cause}.`,
    zh: `其前置信息不是有效的 YAML：${cause}。`,
  }),
  openFrontMatter: { en: "Its front matter has no closing line of ---.", zh: "其前置信息缺少结尾的 --- 行。" },
  frontMatterNeedsFields: {
    en: "Its front matter must be lines of the form `name: value`.",
    zh: "其前置信息必须由 `名称: 值` 形式的行组成。",
  },
  guidanceSkipped: (path: string, cause: Phrase): Phrase => ({
    en: `${path} was left out of the prompt. ${cause.en}`,
    zh: `未将 ${path} 加入提示词。${cause.zh}`,
  }),
};

export const attaching = {
  tooMany: (limit: number): Phrase => ({
    en: `a message can have ${limit} attachments at most`,
    zh: `一条消息最多只能附上 ${limit} 个文件`,
  }),
};

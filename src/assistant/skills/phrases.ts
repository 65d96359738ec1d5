import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  skipped: (path: string, cause: Phrase): Phrase => ({
    en: `The skill ${path} was skipped. ${cause.en}`,
    zh: `已跳过技能 ${path}。${cause.zh}`,
  }),
  noFrontMatter: {
    en: "It must start with front matter: a `name` and a `description` between two lines of ---.",
    zh: "文件必须以前置信息开头：在两行 --- 之间写明 `name` 和 `description`。",
  },
  noDescription: { en: "Its front matter has no `description`.", zh: "其前置信息缺少 `description`。" },
  badName: {
    en: "Its `name` must be one line of at most 64 characters, with no slash.",
    zh: "其 `name` 必须是不含斜杠、不超过 64 个字符的单行文本。",
  },
  leadsOutside: {
    en: "It leads through a symbolic link to a place that is outside the workspace, or closed.",
    zh: "它通过符号链接指向工作区之外或禁止访问的位置。",
  },
  tooMany: (limit: number): Phrase => ({
    en: `Only the first ${limit} skills are offered to the model.`,
    zh: `只向模型提供前 ${limit} 个技能。`,
  }),
};

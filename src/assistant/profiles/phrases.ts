import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  unusable: (path: string, cause: Phrase): Phrase => ({
    en: `The profile ${path} cannot be used. ${cause.en} A profile is coder, assistant or a Markdown file.`,
    zh: `无法使用角色 ${path}。${cause.zh}角色可以是 coder、assistant 或一个 Markdown 文件。`,
  }),
  noPersona: { en: "It has no text to describe the persona.", zh: "其中没有描述角色的正文。" },
  badTools: {
    en: "`tools` must be a list of names, such as [read_file, search].",
    zh: "`tools` 必须是工具名列表，例如 [read_file, search]。",
  },
  unknownTool: (name: string, known: readonly string[]): Phrase => ({
    en: `There is no tool named "${name}". The tools are: ${known.join(", ")}.`,
    zh: `没有名为“${name}”的工具。可用的工具：${known.join("、")}。`,
  }),
  stays: (name: string): Phrase => ({
    en: `A resumed conversation keeps the profile that it began with: ${name}.`,
    zh: `恢复的对话沿用开始时的角色：${name}。`,
  }),
};

import type { Phrase } from "../text/phrase.ts";

export const memoryPhrases = {
  tooLong: (path: string, limit: number): Phrase => ({
    en: `Only the first ${limit} characters of ${path} enter the prompt. Please shorten it.`,
    zh: `${path} 只有前 ${limit} 个字符会进入提示词，请精简。`,
  }),
};

export const skillPhrases = {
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

export const profilePhrases = {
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

export const mcpPhrases = {
  failed: (name: string, cause: Phrase, output: string): Phrase => ({
    en: `The MCP server "${name}" did not start, so its tools are missing. ${cause.en}${output && ` It wrote: ${output}`}`,
    zh: `MCP 服务器“${name}”未能启动，其工具不可用。${cause.zh}${output && ` 它的输出：${output}`}`,
  }),
  tooSlow: (seconds: number): Phrase => ({
    en: `It did not answer within ${seconds} s.`,
    zh: `它在 ${seconds} 秒内没有响应。`,
  }),
  noProgram: (command: string): Phrase => ({
    en: `The program ${command} was not found.`,
    zh: `找不到程序 ${command}。`,
  }),
  noVariable: (name: string): Phrase => ({
    en: `It needs the variable ${name}, which is not set or holds a provider's key.`,
    zh: `它需要变量 ${name}，但该变量未设置，或其中是模型服务商的密钥。`,
  }),
};

export const commandPhrases = {
  skipped: (path: string, cause: Phrase): Phrase => ({
    en: `The command ${path} was skipped. ${cause.en}`,
    zh: `已跳过命令 ${path}。${cause.zh}`,
  }),
  empty: { en: "It has no text to send.", zh: "其中没有可发送的正文。" },
  leadsOutside: {
    en: "It is a symbolic link to something other than a Markdown file in the workspace.",
    zh: "它是符号链接，且指向的不是工作区内的 Markdown 文件。",
  },
};

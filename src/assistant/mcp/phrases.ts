import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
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

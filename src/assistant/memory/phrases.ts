import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
  tooLong: (path: string, limit: number): Phrase => ({
    en: `Only the first ${limit} characters of ${path} enter the prompt. Please shorten it.`,
    zh: `${path} 只有前 ${limit} 个字符会进入提示词，请精简。`,
  }),
};

import type { Phrase } from "../../text/phrase.ts";

export const phrases = {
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

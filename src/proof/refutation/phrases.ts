import type { Found } from "../../plan/findings.ts";
import { oneLine } from "../../text/clip.ts";
import type { Phrase } from "../../text/phrase.ts";

export const refuted = (quote: string, command: string): Found => ({
  kind: "refuted",
  phrase: {
    en: `The request says "${oneLine(quote, 300)}", and this counter-example fails:\n${command}`,
    zh: `请求中说“${oneLine(quote, 300)}”，而这个反例未通过：\n${command}`,
  },
  check: command,
});

export const refuterStopped = (why: Phrase): Found => ({
  kind: "refuter_stopped",
  phrase: { en: `The refuter did not finish. ${why.en}`, zh: `反驳者没有完成。${why.zh}` },
});

export const refuteNeedsProof: Phrase = {
  en: "--refute needs --proof standard or strict, since the refuter begins from the comparison.",
  zh: "--refute 需要 --proof standard 或 strict，因为反驳者要以比较的结果为起点。",
};

export const refuteNeedsRequest: Phrase = {
  en: "To refute a change, say what it was meant to do: --request TEXT.",
  zh: "要反驳一项改动，请说明它本应做什么：--request 文本。",
};

export const requestHelp: Phrase = {
  en: "what the change was meant to do, for --refute",
  zh: "这项改动本应做什么，供 --refute 使用",
};

import type { Phrase } from "../text/phrase.ts";

export const doesNotFit = (serverSaid: Phrase): Phrase => ({
  en: `The request does not fit the model's context, and there is no history left to compact. Shorten the request or AGENTS.md, or give the server a larger context. ${serverSaid.en}`,
  zh: `请求超出了模型的上下文长度，且已没有可压缩的历史。请缩短请求或 AGENTS.md，或为服务器设置更大的上下文。${serverSaid.zh}`,
});

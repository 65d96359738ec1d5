import type { Phrase } from "../text/phrase.ts";

export const doesNotFit = (serverSaid: Phrase): Phrase => ({
  en: `The request does not fit the model's context, and there is no history left to compact. Shorten the request or AGENTS.md, or give the server a larger context. ${serverSaid.en}`,
  zh: `请求超出了模型的上下文长度，且已没有可压缩的历史。请缩短请求或 AGENTS.md，或为服务器设置更大的上下文。${serverSaid.zh}`,
});

export const summaryRefused: Phrase = {
  en: "The provider refused to summarise the conversation, so its history is kept as it was. Go on with another model, or start a new conversation.",
  zh: "服务商拒绝为对话生成摘要，历史记录保持原样。请换一个模型继续，或开始新的对话。",
};

export const goingOnUncompacted: Phrase = {
  en: "The provider refused to summarise the conversation, so it goes on with its whole history for as long as that fits.",
  zh: "服务商拒绝为对话生成摘要，只要上下文还放得下，就会带着完整的历史记录继续。",
};

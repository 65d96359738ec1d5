import type { Phrase } from "../text/phrase.ts";

export const missingKey = (provider: string, variable: string): Phrase => ({
  en: `No API key for ${provider}. Pass apiKey or set ${variable}.`,
  zh: `缺少 ${provider} 的 API 密钥。请传入 apiKey 或设置 ${variable}。`,
});

export const missingBaseUrl = (provider: string, variable: string): Phrase => ({
  en: `${provider} needs the address of a server. Pass baseUrl or set ${variable}.`,
  zh: `${provider} 需要服务器地址。请传入 baseUrl 或设置 ${variable}。`,
});

export const NOT_A_MODEL: Phrase = {
  en: 'createAgent needs a model, as in: { model: connectModel({ model: "deepseek" }) }',
  zh: 'createAgent 需要一个模型，例如：{ model: connectModel({ model: "deepseek" }) }',
};

export const notATool = (index: number): Phrase => ({
  en: `tools[${index}] needs a name, a JSON Schema as parameters, and a run function. tools is a list of such objects.`,
  zh: `tools[${index}] 需要 name、parameters（JSON Schema）和 run 函数。tools 应是这类对象的列表。`,
});

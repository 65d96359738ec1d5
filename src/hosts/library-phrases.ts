import type { Phrase } from "../text/phrase.ts";

export const missingKey = (provider: string, variable: string): Phrase => ({
  en: `No API key for ${provider}. Pass apiKey or set ${variable}.`,
  zh: `缺少 ${provider} 的 API 密钥。请传入 apiKey 或设置 ${variable}。`,
});

export const missingBaseUrl = (provider: string, variable: string): Phrase => ({
  en: `${provider} needs the address of a server. Pass baseUrl or set ${variable}.`,
  zh: `${provider} 需要服务器地址。请传入 baseUrl 或设置 ${variable}。`,
});

import type { Phrase } from "../text/phrase.ts";

export const badModelName = (name: string, providers: readonly string[]): Phrase => ({
  en: `"${name}" does not name a model. Write PROVIDER/ID, where PROVIDER is one of: ${providers.join(", ")}.`,
  zh: `“${name}”不是有效的模型名。请写成 PROVIDER/ID，其中 PROVIDER 可以是：${providers.join("、")}。`,
});

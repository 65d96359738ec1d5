import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../../models/providers.ts";
import { saveUserKey } from "../../settings/user-key.ts";
import { httpUrl } from "../../settings/values.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { Look } from "../../text/style.ts";
import { textBlock } from "../../ui/chat/blocks.ts";
import type { Choice, Field } from "../../ui/chat/view.ts";
import type { Person } from "./person.ts";
import { firstStart, PROVIDER_LABELS } from "./phrases.ts";

interface Entry extends Field {
  /** What Enter alone stands for. */
  usual?: string;
  accepts(text: string): boolean;
  complaint: Phrase;
}

export const providerChoices = ({ language }: Look): Choice<ProviderName>[] =>
  PROVIDER_NAMES.map((name) => ({ label: PROVIDER_LABELS[name][language], value: name, words: [name] }));

/** Asks for what the provider needs and stores it as the user's default. Returns the model as `PROVIDER/ID`. */
export async function setUpProvider(
  { view, look }: Person,
  provider: ProviderName,
  home: string,
  signal: AbortSignal,
): Promise<string> {
  const { language } = look;
  const { needsKey, baseUrl: usualUrl, defaultModel } = PROVIDERS[provider];

  async function read(entry: Entry): Promise<string> {
    for (;;) {
      const text = (await view.enter(entry, signal)) || (entry.usual ?? "");
      if (entry.accepts(text)) return text;
      view.show(textBlock(entry.complaint[language], look, "red"));
    }
  }

  const address: Entry = {
    title: firstStart.baseUrl(usualUrl)[language],
    usual: usualUrl,
    accepts: (text) => httpUrl.read(text) !== undefined,
    complaint: firstStart.badUrl,
  };
  const secret: Entry = {
    title: (needsKey ? firstStart.key : firstStart.optionalKey)[language],
    secret: true,
    accepts: (text) => !/[^!-~]|["']|\$\{/.test(text) && (text !== "" || !needsKey),
    complaint: firstStart.badKey,
  };
  const baseUrl = needsKey ? undefined : await read(address);
  const key = provider === "ollama" ? undefined : await read(secret);
  const id = await read({
    title: firstStart.model(defaultModel)[language],
    usual: defaultModel,
    accepts: (text) => /^\S*[^\s/]$/.test(text),
    complaint: firstStart.badModel,
  });
  const model = id !== defaultModel && id.startsWith(`${provider}/`) ? id : `${provider}/${id}`;
  // The default is not stored, so that a later release can move it on.
  const path = saveUserKey({ home, provider, key, baseUrl, model: id === defaultModel ? undefined : model });
  view.show(textBlock(firstStart.saved(path)[language], look, "green"));
  return model;
}

// Choosing a model in the chat: at the first start, and with /model.
import type { Model } from "../../models/model.ts";
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from "../../models/providers.ts";
import { providerOf } from "../../settings/connection.ts";
import type { Settings } from "../../settings/load.ts";
import { readValue, type SettingValues } from "../../settings/table.ts";
import { saveUserKey } from "../../settings/user-key.ts";
import { httpUrl, modelName } from "../../settings/values.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import type { Look } from "../../text/style.ts";
import { brief } from "../../ui/chat/layout.ts";
import { type Choice, type Field, MAX_CHOICES } from "../../ui/chat/view.ts";
import { modelOf, settingsIn } from "../setup.ts";
import type { CommandContext } from "./conversation.ts";
import { type Person, say } from "./person.ts";
import { commandPhrases, firstStart, listPhrases, PROVIDER_LABELS } from "./phrases.ts";

export const usualModels = PROVIDER_NAMES.map((name) => `${name}/${PROVIDERS[name].defaultModel ?? ""}`);

interface Entry extends Field {
  /** What Enter alone gives. */
  usual?: string;
  accepts(text: string): boolean;
  complaint: Phrase;
}

export const providerChoices = ({ language }: Look): Choice<ProviderName>[] =>
  PROVIDER_NAMES.map((name) => ({ label: PROVIDER_LABELS[name][language], value: name, words: [name] }));

/** Asks for what the provider needs and stores it as the user's default. Returns the model as `PROVIDER/ID`. */
export async function setUpProvider(
  person: Person,
  provider: ProviderName,
  home: string,
  signal: AbortSignal,
): Promise<string> {
  const { language } = person.look;
  const { needsKey, baseUrl: usualUrl, defaultModel } = PROVIDERS[provider];

  async function read(entry: Entry): Promise<string> {
    for (;;) {
      const text = (await person.view.enter(entry, signal)) || (entry.usual ?? "");
      if (entry.accepts(text)) return text;
      say(person, entry.complaint, "red");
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
  say(person, firstStart.saved(path), "green");
  return model;
}

/** The settings for `/model NAME`. The flags that were about another provider's server do not carry over. */
export async function chooseModel(
  person: Person,
  name: string,
  present: { settings: Settings; flags: SettingValues },
  signal: AbortSignal,
): Promise<{ settings: Settings; flags: SettingValues; model: Model }> {
  const { view, look } = person;
  const { home, workspace, values } = present.settings;
  const question = { title: firstStart.provider[look.language], choices: providerChoices(look) };
  const isSetUp = name === "setup";
  const model = isSetUp
    ? await setUpProvider(person, await view.choose(question, signal), home, signal)
    : readValue(modelName, name, "/model");
  const isSameServer = !isSetUp && providerOf(model) === providerOf(values.model);
  const dropped = isSameServer ? {} : { baseUrl: undefined, header: undefined, contextWindow: undefined };
  const flags = { ...present.flags, ...dropped, model, price: undefined, trust: values.trust };
  const settings = settingsIn(workspace, flags);
  return { settings, flags, model: modelOf(settings) };
}

/** Those that this conversation has used, the one that is configured, and the usual one of each provider with a key. */
function modelsAtHand({ agent, session, settings }: CommandContext): string[] {
  const connected = (model?: string): string[] => {
    try {
      const connection = settingsIn(settings.workspace, { model, trust: settings.values.trust }).connection();
      return connection && (model === undefined || connection.apiKey) ? [connection.model] : [];
    } catch {
      return [];
    }
  };
  const used = session.events.flatMap((event) => (event.type === "turn_started" ? event.model : []));
  return [...new Set([agent.model.name, ...used.reverse(), ...connected(), ...usualModels.flatMap(connected)])];
}

async function pickModel(context: CommandContext): Promise<string> {
  const { agent, view, look, signal } = context;
  const { language } = look;
  const choices: Choice<string>[] = [
    ...modelsAtHand(context)
      .slice(0, MAX_CHOICES - 2)
      .map((name) => ({
        label: brief(name) + (name === agent.model.name ? listPhrases.inUse[language] : ""),
        value: name,
      })),
    { label: listPhrases.anotherModel[language], value: "" },
    { label: listPhrases.setUp[language], value: "setup", words: ["setup"] },
  ];
  const chosen = await view.choose({ title: listPhrases.whichModel[language], choices }, signal);
  return chosen || view.enter({ title: listPhrases.modelName[language] }, signal);
}

export async function model(context: CommandContext, typed: string): Promise<void> {
  const name = typed || (await pickModel(context));
  try {
    if (name && name !== context.agent.model.name) await context.changeModel(name);
    say(context, commandPhrases.modelIs(context.agent.model.name));
  } catch (error) {
    if (!(error instanceof UserError) || context.signal.aborted) throw error;
    say(context, error.phrase, "red");
    say(context, commandPhrases.modelIs(context.agent.model.name));
    say(context, commandPhrases.modelUsage);
  }
}

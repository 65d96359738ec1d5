// The commands that offer a list: /resume and /model.
import { PROVIDER_NAMES, PROVIDERS } from "../../models/providers.ts";
import { listHistory } from "../../report/history.ts";
import { localTime } from "../../report/render/history.ts";
import { STATUS_NAMES } from "../../report/render/phrases.ts";
import { fitted } from "../../text/columns.ts";
import { UserError } from "../../text/phrase.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Choice } from "../../ui/chat/view.ts";
import { type Desk, say } from "./desk.ts";
import { settingsIn } from "./opening.ts";
import { commandPhrases, listPhrases } from "./phrases.ts";

/** A choice is made with one digit. */
const MAX_CHOICES = 9;
const REQUEST_COLUMNS = 44;

export const usualModels = PROVIDER_NAMES.map((name) => `${name}/${PROVIDERS[name].defaultModel ?? ""}`);

/** `wanted` is a part of an id, or words of the first request. */
export async function resume(desk: Desk, wanted: string): Promise<void> {
  const { agent, settings, view, look, signal } = desk;
  const { language } = look;
  if (settings.values.save === false) throw new UserError(listPhrases.notSaving);
  const words = wanted.toLowerCase().split(/\s+/);
  const entries = listHistory(settings.home, settings.workspace).filter(
    ({ id, host, request }) =>
      id !== agent.conversation &&
      host === null &&
      request !== null &&
      words.every((word) => `${id} ${request}`.toLowerCase().includes(word)),
  );
  const [first] = entries;
  if (!first) return say(desk, wanted ? listPhrases.noneMatches(wanted) : listPhrases.noOther);
  if (wanted && entries.length === 1) return desk.switchTo(first.id);
  const choices = entries.slice(0, MAX_CHOICES).map(({ id, time, status, request }) => ({
    label: `${localTime(time).slice(5)}  ${fitted(brief(request ?? ""), REQUEST_COLUMNS)} · ${STATUS_NAMES[status][language]}`,
    value: id,
  }));
  const title = listPhrases.whichConversation(entries.length - choices.length)[language];
  await desk.switchTo(await view.choose({ title, choices }, signal));
}

/** Those that this conversation has used, the one that is configured, and the usual one of each provider with a key. */
function modelsAtHand({ agent, session, settings }: Desk): string[] {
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

async function pickModel(desk: Desk): Promise<string> {
  const { agent, view, look, signal } = desk;
  const { language } = look;
  const choices: Choice<string>[] = [
    ...modelsAtHand(desk)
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

export async function model(desk: Desk, typed: string): Promise<void> {
  const name = typed || (await pickModel(desk));
  try {
    if (name && name !== desk.agent.model.name) await desk.changeModel(name);
    say(desk, commandPhrases.modelIs(desk.agent.model.name));
  } catch (error) {
    if (!(error instanceof UserError) || desk.signal.aborted) throw error;
    say(desk, error.phrase, "red");
    say(desk, commandPhrases.modelIs(desk.agent.model.name));
    say(desk, commandPhrases.modelUsage);
  }
}

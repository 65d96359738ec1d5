import { listHistory } from "../../report/history.ts";
import { localTime } from "../../report/render/history.ts";
import { STATUS_NAMES } from "../../report/render/phrases.ts";
import { fitted } from "../../text/columns.ts";
import { UserError } from "../../text/phrase.ts";
import { brief } from "../../ui/chat/layout.ts";
import { MAX_CHOICES } from "../../ui/chat/view.ts";
import type { CommandContext } from "./conversation.ts";
import { say } from "./person.ts";
import { listPhrases } from "./phrases.ts";

const REQUEST_COLUMNS = 44;

/** `wanted` is a part of an id, or words of the first request. */
export async function resume(context: CommandContext, wanted: string): Promise<void> {
  const { agent, settings, view, look, signal } = context;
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
  if (!first) return say(context, wanted ? listPhrases.noneMatches(wanted) : listPhrases.noOther);
  if (wanted && entries.length === 1) return context.switchTo(first.id);
  const choices = entries.slice(0, MAX_CHOICES).map(({ id, time, status, request }) => ({
    label: `${localTime(time).slice(5)}  ${fitted(brief(request ?? ""), REQUEST_COLUMNS)} · ${STATUS_NAMES[status][language]}`,
    value: id,
  }));
  const title = listPhrases.whichConversation(entries.length - choices.length)[language];
  await context.switchTo(await view.choose({ title, choices }, signal));
}

import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../text/json.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { SERVER_NAME } from "../hooks/host.ts";
import { type JsonPath, removeAt, setAt, valueAt } from "./json-text.ts";
import { installedArgs, type Launch, type Part } from "./part.ts";
import { phrases } from "./phrases.ts";

const EMPTY = "{}\n";
const SERVER: JsonPath = ["mcpServers", SERVER_NAME];
const OUR_HOOK = / hook --host (claude-code|codex)( |$)/;

/** What Planproof keeps in one JSON file. */
export interface JsonShare {
  /** The events to hook, each with its matcher or `""`. */
  hooks?: Record<string, string>;
  /** Lists that must hold a word. */
  words?: { list: JsonPath; word: string }[];
  hasServer?: boolean;
}

const listAt = (text: string, path: JsonPath): unknown[] => {
  const value = valueAt(text, path);
  return Array.isArray(value) ? value : [];
};

const isEmpty = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Object.keys(value).length === 0;

const prefixesOf = (path: JsonPath): JsonPath[] => path.map((_, at) => path.slice(0, at + 1));

const put = (text: string, path: JsonPath, value: unknown): string =>
  isDeepStrictEqual(valueAt(text, path), value) ? text : setAt(text, path, value);

/** Where Planproof's hooks for an event are: a whole group, or one handler in a group that it shares. Last first. */
function ourHooks(text: string, event: string): JsonPath[] {
  const isOurs = (handler: unknown): boolean => isRecord(handler) && OUR_HOOK.test(String(handler.command));
  const places = listAt(text, ["hooks", event]).flatMap((group, at): JsonPath[] => {
    const handlers: unknown[] = isRecord(group) && Array.isArray(group.hooks) ? group.hooks : [];
    if (handlers.length > 0 && handlers.every(isOurs)) return [["hooks", event, at]];
    return handlers.flatMap((handler, index) => (isOurs(handler) ? [["hooks", event, at, "hooks", index]] : []));
  });
  return places.reverse();
}

/** A group stays in its place, since Codex remembers by position which hooks the user trusts. */
function addHook(text: string, event: string, matcher: string, { hook, timeoutSeconds }: Launch): string {
  const group = { ...(matcher && { matcher }), hooks: [{ type: "command", command: hook, timeout: timeoutSeconds }] };
  const places = ourHooks(text, event);
  const [only] = places;
  if (places.length === 1 && only?.length === 3) return put(text, only, group);
  const without = places.reduce(removeAt, text);
  return setAt(without, ["hooks", event, listAt(without, ["hooks", event]).length], group);
}

/** Only these keys are set, so that others which the user added, such as `env`, stay. */
function addServer(text: string, { server, timeoutSeconds }: Launch): string {
  const entry = { ...server, alwaysLoad: true, timeout: timeoutSeconds * 1000 };
  if (valueAt(text, SERVER) === undefined) return setAt(text, SERVER, entry);
  return Object.entries(entry).reduce((now, [key, value]) => put(now, [...SERVER, key], value), text);
}

export function jsonPart(path: string, { hooks = {}, words = [], hasServer = false }: JsonShare): Part {
  const lists = [...Object.keys(hooks).map((event) => ["hooks", event]), ...words.map(({ list }) => list)];
  const objects = [[], ...[...lists, ...(hasServer ? [SERVER] : [])].flatMap((each) => prefixesOf(each.slice(0, -1)))];
  const nameOf = (...keys: JsonPath): string => `/${keys.join("/")}`;

  function checked(given: string): string {
    const text = given.trim() ? given : EMPTY;
    try {
      JSON.parse(text);
    } catch (error) {
      throw new UserError(phrases.unreadable(path, "JSON", messageOf(error)));
    }
    const misfit = (place: JsonPath, fits: (value: unknown) => boolean): boolean =>
      valueAt(text, place) !== undefined && !fits(valueAt(text, place));
    const odd = objects.find((each) => misfit(each, isRecord)) ?? lists.find((each) => misfit(each, Array.isArray));
    if (odd) throw new UserError(phrases.oddShape(path, odd.join(".")));
    return text;
  }

  const serverArgs = (text: string): string[] | undefined =>
    hasServer ? installedArgs(valueAt(checked(text), [...SERVER, "args"])) : undefined;

  return {
    path,
    serverArgs,
    usersOwn(given): string[] {
      if (!given.trim()) return [];
      const text = checked(given);
      return [
        ...[...objects, ...lists].filter((place) => isEmpty(valueAt(text, place))).map((place) => nameOf(...place)),
        ...words
          .filter(({ list, word }) => listAt(text, list).includes(word))
          .map(({ list, word }) => nameOf(...list, word)),
      ];
    },
    add(given, launch): string {
      let text = checked(given);
      if (hasServer && valueAt(text, SERVER) !== undefined && !serverArgs(text))
        throw new UserError(phrases.nameTaken(path));
      if (hasServer) text = addServer(text, launch);
      for (const [event, matcher] of Object.entries(hooks)) text = addHook(text, event, matcher, launch);
      for (const { list, word } of words)
        if (!listAt(text, list).includes(word)) text = setAt(text, [...list, listAt(text, list).length], word);
      return text;
    },
    remove(given, usersOwn): string {
      const before = checked(given);
      const removed = [
        ...(serverArgs(before) ? [SERVER] : []),
        ...Object.keys(hooks).flatMap((event) => ourHooks(before, event)),
      ];
      if (removed.length === 0) return given;
      for (const { list, word } of words) {
        const at = listAt(before, list).lastIndexOf(word);
        if (at >= 0 && !usersOwn.includes(nameOf(...list, word))) removed.push([...list, at]);
      }
      const isLeftOver = (text: string, place: JsonPath): boolean =>
        isEmpty(valueAt(text, place)) && !usersOwn.includes(nameOf(...place));
      const text = removed
        .flatMap((place) => prefixesOf(place.slice(0, -1)).reverse())
        .filter((place) => place.every((key) => typeof key === "string"))
        .reduce(
          (now, place) => (isLeftOver(now, place) ? removeAt(now, place) : now),
          removed.reduce(removeAt, before),
        );
      return isLeftOver(text, []) ? "" : text;
    },
  };
}

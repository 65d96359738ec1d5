import {
  type AutocompleteItem,
  type AutocompleteProvider,
  type AutocompleteSuggestions,
  CombinedAutocompleteProvider,
  fuzzyFilter,
} from "@earendil-works/pi-tui";
import { brief } from "./layout.ts";
import type { CommandHint, ViewSetup } from "./view.ts";

const MAX_FILES_OFFERED = 50;
/** What the library takes for a path that is not to be searched for in the workspace. */
const ELSEWHERE = /^(?:[~/]|\.\.?\/)/;

/** Enter runs the first of these, so a command is offered only for the start of its name. */
function commandItems(typed: string, commands: readonly CommandHint[]): AutocompleteItem[] {
  return commands
    .filter(({ name }) => `:${name}`.toLowerCase().includes(`:${typed}`))
    .sort((a, b) => Number(b.name.toLowerCase() === typed) - Number(a.name.toLowerCase() === typed))
    .map(({ name, description }) => ({ value: name, label: brief(name), description: brief(description) }));
}

/** Enter would take an open suggestion, so there is none before a letter is typed, nor once a word is whole. */
function optionItems(typed: string, options: readonly string[]): AutocompleteItem[] {
  if (!typed || options.some((value) => value === typed || value.startsWith(`${typed}/`))) return [];
  return options.filter((value) => value.startsWith(typed)).map((value) => ({ value, label: value }));
}

const mention = (path: string): string => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

/** Paths that hold the text as it was typed come before those that only have its letters in order. */
function fileItems(typed: string, paths: readonly string[]): AutocompleteItem[] {
  if (!typed.endsWith("/") && paths.includes(typed)) return [];
  const wanted = typed.toLowerCase();
  const holding = paths.filter((path) => path !== typed && path.toLowerCase().includes(wanted));
  const inName = (path: string): number => Number(/[^/]*\/?$/.exec(path)?.[0].toLowerCase().includes(wanted));
  const found =
    holding.length > 0 ? holding.sort((a, b) => inName(b) - inName(a)) : fuzzyFilter([...paths], typed, String);
  return found.slice(0, MAX_FILES_OFFERED).map((path) => ({ value: mention(path), label: brief(path) }));
}

/** Completes commands, their options, `@path` anywhere in the workspace, and on Tab any path. */
export function createCompletion({ commands, files, folder }: ViewSetup): AutocompleteProvider {
  const library = new CombinedAutocompleteProvider([], folder);
  const offer = (prefix: string, items: AutocompleteItem[]): AutocompleteSuggestions | null =>
    items.length > 0 ? { prefix, items } : null;

  async function mentioned(typed: string, signal: AbortSignal): Promise<AutocompleteItem[]> {
    if (!ELSEWHERE.test(typed)) return fileItems(typed, await files());
    const { items = [] } = (await library.getSuggestions([typed], 0, typed.length, { signal, force: true })) ?? {};
    if (items.some(({ value }) => value === typed)) return [];
    return items.map((item) => ({ ...item, value: `@${item.value}` }));
  }

  return {
    applyCompletion: (...given) => library.applyCompletion(...given),
    shouldTriggerFileCompletion: (...given) => library.shouldTriggerFileCompletion(...given),
    async getSuggestions(lines, row, column, options): Promise<AutocompleteSuggestions | null> {
      const before = lines[row]?.slice(0, column) ?? "";
      const [, prefix, quoted, bare] = /(?<![\w@])(@(?:"([^"]*)|([^\s"]*)))$/.exec(before) ?? [];
      if (prefix && !lines[0]?.startsWith("!"))
        return offer(prefix, await mentioned(quoted ?? bare ?? "", options.signal));
      const [, name, rest] = (row === 0 && !options.force && /^\/(\S*)(?: (.*))?$/.exec(before)) || [];
      if (name === undefined) return library.getSuggestions(lines, row, column, options);
      if (rest === undefined) return offer(before, commandItems(name.toLowerCase(), commands()));
      return offer(rest, optionItems(rest, commands().find((each) => each.name === name)?.options ?? []));
    },
  };
}

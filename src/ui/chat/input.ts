import {
  type AutocompleteItem,
  CombinedAutocompleteProvider,
  CURSOR_MARKER,
  Editor,
  type TUI,
} from "@earendil-works/pi-tui";
import { cut } from "./layout.ts";
import type { ViewSetup } from "./view.ts";

/** The editor cannot wrap a wide character in less. */
const NARROWEST = 8;
const NOT_THE_EDITORS_OWN = new RegExp(
  `(${CURSOR_MARKER}|\\x1b\\[[\\d;]*m)|[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]`,
  "gu",
);

/** The message input, with completion of commands and paths. */
export function createEditor(tui: TUI, { look: { style }, commands, folder }: ViewSetup): Editor {
  const dim = (text: string): string => style("dim", text);
  const cyan = (text: string): string => style("cyan", text);
  const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
  const editor = new Editor(tui, { borderColor: dim, selectList }, { paddingX: 1, autocompleteMaxVisible: 6 });
  const completions = commands.map(({ options: all = [], ...command }) => ({
    ...command,
    getArgumentCompletions(typed: string): AutocompleteItem[] | null {
      // Enter would take an open suggestion, so there is none before a letter is typed, nor once a word is whole.
      if (!typed || all.some((value) => value === typed || value.startsWith(`${typed}/`))) return null;
      return all.filter((value) => value.startsWith(typed)).map((value) => ({ value, label: value }));
    },
  }));
  editor.setAutocompleteProvider(new CombinedAutocompleteProvider(completions, folder));
  return editor;
}

/** A pasted text or a file's name may hold control characters, which the editor would draw as they are. */
export const inputRows = (render: (width: number) => string[], width: number): string[] =>
  render(Math.max(NARROWEST, width)).map((row) => cut(row.replace(NOT_THE_EDITORS_OWN, "$1"), width));

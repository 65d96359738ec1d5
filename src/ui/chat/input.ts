import { CURSOR_MARKER, Editor, type TUI } from "@earendil-works/pi-tui";
import { createCompletion } from "./completion.ts";
import { cut } from "./layout.ts";
import type { ViewSetup } from "./view.ts";

/** The editor cannot wrap a wide character in less. */
const NARROWEST = 8;
const NOT_THE_EDITORS_OWN = new RegExp(
  `(${CURSOR_MARKER}|\\x1b\\[[\\d;]*m)|[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]`,
  "gu",
);

/** The message input, with completion of commands and paths. */
export function createEditor(tui: TUI, setup: ViewSetup): Editor {
  const { style } = setup.look;
  const dim = (text: string): string => style("dim", text);
  const cyan = (text: string): string => style("cyan", text);
  const selectList = { selectedPrefix: cyan, selectedText: cyan, description: dim, scrollInfo: dim, noMatch: dim };
  const editor = new Editor(tui, { borderColor: dim, selectList }, { paddingX: 1, autocompleteMaxVisible: 6 });
  editor.setAutocompleteProvider(createCompletion(setup));
  return editor;
}

/** A pasted text or a file's name may hold control characters, which the editor would draw as they are. */
export const inputRows = (render: (width: number) => string[], width: number): string[] =>
  render(Math.max(NARROWEST, width)).map((row) => cut(row.replace(NOT_THE_EDITORS_OWN, "$1"), width));

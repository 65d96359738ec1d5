import type { UndoOutcome } from "../planner/undo.ts";
import type { Language } from "../text/phrase.ts";
import { plain, plainLine } from "../text/plain.ts";
import type { Style, Tone } from "../text/style.ts";
import { undoWords } from "./phrases.ts";

const TONES: Record<string, Tone> = { "+": "green", "-": "red", "@": "cyan", d: "bold" };

export const renderPatch = (patch: string, style: Style): string[] =>
  plain(patch)
    .split("\n")
    .map((line) => [TONES[line[0] ?? ""]].map((tone) => (tone ? style(tone, line) : line)).join(""));

export function renderUndo({ action, paths, notRestored, reopened }: UndoOutcome, language: Language): string[] {
  return [
    undoWords[action](paths),
    reopened.length > 0 && undoWords.reopened(reopened),
    notRestored.length > 0 && undoWords.notRestored(notRestored),
    action === "undone" && undoWords.again,
  ].flatMap((phrase) => (phrase ? plainLine(phrase[language]) : []));
}

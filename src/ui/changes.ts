import type { UndoOutcome } from "../planner/undo.ts";
import { diffLines } from "../report/marks.ts";
import type { Language } from "../text/phrase.ts";
import { plain, plainLine } from "../text/plain.ts";
import type { Style } from "../text/style.ts";
import { undoWords } from "./phrases.ts";

export const renderPatch = (patch: string, style: Style): string[] => diffLines(plain(patch), style);

export function renderUndo({ action, paths, notRestored, reopened }: UndoOutcome, language: Language): string[] {
  return [
    undoWords[action](paths),
    reopened.length > 0 && undoWords.reopened(reopened),
    notRestored.length > 0 && undoWords.notRestored(notRestored),
    action === "undone" && undoWords.again,
  ].flatMap((phrase) => (phrase ? plainLine(phrase[language]) : []));
}

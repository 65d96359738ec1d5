import type { UndoOutcome } from "../planner/undo.ts";
import type { Language } from "../text/phrase.ts";
import { plainLine } from "../text/plain.ts";
import { undoWords } from "./phrases.ts";

export function renderUndo({ action, paths, notRestored, reopened }: UndoOutcome, language: Language): string[] {
  return [
    undoWords[action](paths),
    reopened.length > 0 && undoWords.reopened(reopened),
    notRestored.length > 0 && undoWords.notRestored(notRestored),
    action === "undone" && undoWords.again,
  ].flatMap((phrase) => (phrase ? plainLine(phrase[language]) : []));
}

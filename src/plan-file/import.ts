// A plan of any known format, as the tasks for a board.
import { groupBy } from "../system/group-by.ts";
import { atLine } from "../system/phrases.ts";
import { readUserFile } from "../system/user-file.ts";
import { type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { type Entry, readOtherFormat } from "./other-formats.ts";
import { MAX_PLAN_BYTES, type PlanItem, parsePlan } from "./parse.ts";
import { doubted, tooMany, unclearName } from "./phrases.ts";
import { NOTHING, nameKey } from "./syntax.ts";

const MAX_TASKS = 100_000;
/** Task Master keeps every tag and a log of each task in one file. */
const MAX_JSON_BYTES = 16 * 2 ** 20;

/** Finds the places of the tasks that a name fits: by text, by first word, such as `T004` or `2.1`, or by number. */
function finderIn(items: readonly PlanItem[]): (name: string) => number[] {
  const textAt = (place: number): string => items[place]?.text ?? "";
  const byText = groupBy(items.keys(), (place) => nameKey(textAt(place)));
  const byWord = groupBy(items.keys(), (place) => nameKey(textAt(place).split(/\s/, 1).join("")));
  return (name) => {
    const named = /^#\d+$/.test(name) ? undefined : (byText.get(nameKey(name)) ?? byWord.get(nameKey(name)));
    const place = Number(/^#?(\d+)$/.exec(name)?.[1]) - 1;
    return named ?? (items[place] ? [place] : []);
  };
}

function entriesOf(items: readonly PlanItem[], path: string, warn: Warn): Entry[] {
  const find = finderIn(items);
  const prose: number[] = [];
  const entries = items.map(({ after: lines = [], completed, line, ...item }): Entry => {
    const locate = (fault: Phrase): Phrase => atLine(path, line, fault);
    const entry: Entry = { ...item, status: completed ? "completed" : "pending", locate };
    for (const { line, names, source } of lines) {
      const list =
        find(names).length === 1 ? [names] : names.split(/[,，、;；]|\s(?=#\d)/).flatMap((name) => name.trim() || []);
      const found = NOTHING.test(names) ? [] : list.map(find);
      const unclear = list.find((_, index) => (found[index]?.length ?? 1) !== 1);
      if (unclear === undefined) entry.after = [...(entry.after ?? []), ...found.flat()];
      else if (found.some((places) => places.length > 0) || /^#?[\d.]+$/.test(unclear)) {
        throw new UserError(atLine(path, line, unclearName(unclear)));
      } else {
        // "After: the button is blue" is as common as a misspelt name.
        entry.notes = [entry.notes ?? [], source].flat().join("\n");
        prose.push(line);
      }
    }
    return entry;
  });
  if (prose.length > 0) warn(doubted(path, prose, "afterNothing"));
  return entries;
}

/** Throws a `UserError` for a mistake, and if there are no tasks. */
export async function readEntries(path: string, warn: Warn, tag?: string): Promise<Entry[]> {
  const text = readUserFile(path, { maxBytes: /\.json$/i.test(path) ? MAX_JSON_BYTES : MAX_PLAN_BYTES });
  const entries = readOtherFormat(text, path, warn, tag) ?? entriesOf(await parsePlan(text, path, warn), path, warn);
  if (entries.length > MAX_TASKS) throw new UserError(tooMany(path, MAX_TASKS));
  return entries;
}

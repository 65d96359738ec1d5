import { clipMiddle, sharedEnds } from "../text/clip.ts";
import { withNewlines } from "./line-ends.ts";

const CONTEXT = 3;
/** Past this, removed lines are folded. Added ones stay, since they are what a person is asked to approve. */
const FOLD_CHARACTERS = 100_000;
const KEPT_LINES = 20;
/** More than a model can write in one reply. */
const MAX_CHARACTERS = 1_000_000;
const MAX_COMPARED_LINES = 50_000;
const MAX_MILLISECONDS = 200;

interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

const linesOf = (text: string): string[] => (text === "" ? [] : withNewlines(text).split(/(?<=\n)/));

const marked = (mark: string, lines: string[]): string[] =>
  lines.map((line) => mark + (line.endsWith("\n") ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`));

/** The smallest difference, unless finding it takes too long: then all the old lines go and all the new ones come. */
async function hunksOf(before: string[], after: string[]): Promise<Hunk[]> {
  if (before.length > 0 && after.length > 0 && before.length + after.length <= MAX_COMPARED_LINES) {
    const { structuredPatch } = await import("diff");
    const options = { context: CONTEXT, timeout: MAX_MILLISECONDS };
    const patch = structuredPatch("", "", before.join(""), after.join(""), "", "", options);
    if (patch) return patch.hunks;
  }
  const lines = marked("-", before).concat(marked("+", after));
  return [{ oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines }];
}

function foldRemovals(diff: string): string {
  const shown: string[][] = [];
  let removed: string[] = [];
  for (const line of diff.split("\n")) {
    if (line.startsWith("-")) {
      removed.push(line);
      continue;
    }
    const count = removed.length - 2 * KEPT_LINES;
    if (count > 1) removed.splice(KEPT_LINES, count, `[… ${count} more removed lines]`);
    shown.push(removed, [line]);
    removed = [];
  }
  return shown.flat().join("\n");
}

/** The change in unified form, bounded in time and size. `before` is undefined for a new file. */
export async function unifiedDiff(path: string, before: string | undefined, after: string): Promise<string> {
  const header = `--- ${before === undefined ? "/dev/null" : `a/${path}`}\n+++ b/${path}\n`;
  const [old, now] = [linesOf(before ?? ""), linesOf(after)];
  const [leading, trailing] = sharedEnds(old, now);
  if (leading === old.length && leading === now.length) return header;
  const skipped = Math.max(0, leading - CONTEXT);
  const changed = (lines: string[]): string[] => lines.slice(skipped, lines.length - trailing + CONTEXT);
  const range = (start: number, length: number): string => `${skipped + start - (length ? 0 : 1)},${length}`;
  const hunks = (await hunksOf(changed(old), changed(now))).map(
    (hunk) =>
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
  );
  const whole = hunks.join("");
  return header + clipMiddle(whole.length > FOLD_CHARACTERS ? foldRemovals(whole) : whole, MAX_CHARACTERS);
}

import type { Task } from "../plan/task.ts";
import { byteLocator, decodeText } from "../system/encoding.ts";
import { pair } from "./follow.ts";
import type { LocatedItem } from "./parse.ts";

/** The line ends of `readUserFile`, whose text the items were read from. */
const LINE_END = /\r+\n|\r|\n/g;

const flipped = (item: LocatedItem): LocatedItem => ({
  ...item,
  completed: !item.completed,
  mark: { start: item.mark.start, end: item.mark.start + 1 },
});

/**
 * The file with each box as its task's status has it, and its items as they then are. Undefined where no box need
 * change. Every other byte stays.
 */
export function tickBoxes(
  bytes: Uint8Array,
  items: readonly LocatedItem[],
  tasks: readonly Task[],
): { bytes: Uint8Array; items: LocatedItem[] } | undefined {
  const wrong = [...pair(items, tasks)].filter(([item, task]) => item.completed !== (task.status === "completed"));
  const decoded = wrong.length > 0 ? decodeText(bytes) : undefined;
  if (!decoded) return undefined;
  const { text, encoding } = decoded;
  const lineStarts = [
    text.search(/[^\ufeff]/),
    ...[...text.matchAll(LINE_END)].map((end) => end.index + end[0].length),
  ];
  const locate = byteLocator(bytes, decoded);
  const parts: Uint8Array[] = [];
  let kept = 0;
  for (const [{ line, mark, completed }] of wrong) {
    const lineStart = lineStarts[line - 1] ?? 0;
    const code = (completed ? " " : "x").charCodeAt(0);
    const unit = encoding === "utf-16le" ? [code, 0] : encoding === "utf-16be" ? [0, code] : [code];
    parts.push(bytes.subarray(kept, locate(lineStart + mark.start)), Uint8Array.from(unit));
    kept = locate(lineStart + mark.end);
  }
  const changed = new Set(wrong.map(([item]) => item));
  return {
    bytes: Buffer.concat([...parts, bytes.subarray(kept)]),
    items: items.map((item) => (changed.has(item) ? flipped(item) : item)),
  };
}

import * as z from "zod/mini";
import { isRecord } from "../text/json.ts";

const path = z.array(z.union([z.string(), z.int()]));

const editSchema = z.union([
  /** In the array at `at`, `remove` items from `index` on give way to `insert`. */
  z.object({ at: path, index: z.int(), remove: z.int(), insert: z.array(z.unknown()) }),
  /** Without `set`, the field is removed. */
  z.strictObject({ at: path, set: z.optional(z.unknown()) }),
]);

/** The edits that make one JSON value of another, to be applied in order. */
export const patchSchema = z.array(editSchema);

type Edit = z.infer<typeof editSchema>;
type Path = Edit["at"];

const fieldOf = (record: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(record, key) ? record[key] : undefined;

/** Whether JSON holds the same for both, so a field that is undefined counts as absent. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!isSame(a[key], fieldOf(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** Finds single items that came, went or changed anywhere, and one run of items that came or went. */
function* arrayEdits(before: readonly unknown[], after: readonly unknown[], at: Path): Generator<Edit> {
  let [oldEnd, end] = [before.length, after.length];
  while (oldEnd > 0 && end > 0 && isSame(before[oldEnd - 1], after[end - 1])) [oldEnd, end] = [oldEnd - 1, end - 1];
  let [old, index] = [0, 0];
  while (old < oldEnd && index < end) {
    if (isSame(before[old], after[index])) {
      [old, index] = [old + 1, index + 1];
    } else if (old + 1 < oldEnd && isSame(before[old + 1], after[index])) {
      yield { at, index, remove: 1, insert: [] };
      old++;
    } else if (index + 1 < end && isSame(before[old], after[index + 1])) {
      yield { at, index, remove: 0, insert: [after[index++]] };
    } else {
      yield* editsBetween(before[old++], after[index], [...at, index++]);
    }
  }
  if (old < oldEnd || index < end) yield { at, index, remove: oldEnd - old, insert: after.slice(index, end) };
}

/** The edits that make `after` of `before`, which both lie at `at`. Their size is that of what changed. */
export function* editsBetween(before: unknown, after: unknown, at: Path = []): Generator<Edit> {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) yield* arrayEdits(before, after, at);
  else if (isRecord(before) && isRecord(after)) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      yield* editsBetween(fieldOf(before, key), fieldOf(after, key), [...at, key]);
    }
  } else yield { at, set: after };
}

const MISFIT = Symbol("misfit");

function edited(value: unknown, edit: Edit, depth: number): unknown {
  const key = edit.at[depth];
  if (key === undefined) {
    if (!("insert" in edit)) return edit.set;
    const end = edit.index + edit.remove;
    if (!Array.isArray(value) || end > value.length) return MISFIT;
    return value.slice(0, edit.index).concat(edit.insert, value.slice(end));
  }
  if (typeof key === "number") {
    if (!Array.isArray(value) || !(key in value)) return MISFIT;
    const item = edited(value[key], edit, depth + 1);
    return item === MISFIT ? MISFIT : value.with(key, item);
  }
  if (!isRecord(value)) return MISFIT;
  const field = edited(fieldOf(value, key), edit, depth + 1);
  if (field !== undefined) return field === MISFIT ? MISFIT : { ...value, [key]: field };
  const { [key]: _, ...rest } = value;
  return rest;
}

/** A copy that shares all that did not change. Undefined where the edits were made for another value. */
export function patched(record: Record<string, unknown>, edits: readonly Edit[]): Record<string, unknown> | undefined {
  const result = edits.reduce<unknown>((value, edit) => (value === MISFIT ? value : edited(value, edit, 0)), record);
  return isRecord(result) ? result : undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The value of a JSON text, or undefined where it is none. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Like `parseJson`, but the text may stand in a Markdown code fence. */
export function parseLooseJson(text: string): unknown {
  const trimmed = text.trim();
  const isFenced = trimmed.startsWith("```") && trimmed.endsWith("```");
  return parseJson(isFenced ? trimmed.slice(3, -3).replace(/^json/i, "") : trimmed);
}

/** A replacer with which `JSON.stringify` gives equal values the same text, whatever the order of their keys. */
export const sortKeys = (_: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The version of a stored record, or 0 where it states none. Ask before parsing: a newer record may have any shape. */
export const versionOf = (stored: unknown): number =>
  isRecord(stored) && typeof stored.version === "number" ? stored.version : 0;

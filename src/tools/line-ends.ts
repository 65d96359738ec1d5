/** A lone CR ends a line only where there is no LF at all, as in old Mac files. */
export const endsLinesWithCr = (text: string): boolean => text.includes("\r") && !text.includes("\n");

export const lineEndsOf = (text: string): RegExp => (endsLinesWithCr(text) ? /\r\n?|\n/g : /\r?\r?\n/g);

/** The text as the model sees it, with `\n` for every line end. */
export const withNewlines = (text: string): string =>
  text.includes("\r") ? text.replace(lineEndsOf(text), "\n") : text;

/** The line end that the text uses most, if it has any. */
export function usualLineEnd(text: string): string | undefined {
  const counts = new Map<string, number>();
  for (const end of text.match(lineEndsOf(text)) ?? []) counts.set(end, (counts.get(end) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The line, counted from 1, of each of these places in a text with `\n` line ends. The places are in order. */
export function lineNumbers(text: string, places: number[]): number[] {
  let line = 1;
  let newline = text.indexOf("\n");
  return places.map((place) => {
    for (; newline !== -1 && newline < place; newline = text.indexOf("\n", newline + 1)) line++;
    return line;
  });
}

export const countLines = (text: string): number => (text === "" ? 0 : (lineNumbers(text, [text.length - 1])[0] ?? 0));

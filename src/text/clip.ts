const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;

/** The first `limit` UTF-16 units at most, cut between characters. */
export function head(text: string, limit: number): string {
  return text.slice(0, isLowSurrogate(text, limit) ? Math.max(0, limit - 1) : limit);
}

/** The last `limit` UTF-16 units at most, cut between characters. */
export function tail(text: string, limit: number): string {
  const start = Math.max(0, text.length - limit);
  return text.slice(start > 0 && isLowSurrogate(text, start) ? start + 1 : start);
}

/** How many characters or lines all of these have in common at their start, and in what is left, at their end. */
export function sharedEnds(first: string | string[], ...others: (string | string[])[]): [number, number] {
  const shortest = Math.min(first.length, ...others.map(({ length }) => length));
  const agree = (at: number): boolean => others.every((other) => other.at(at) === first.at(at));
  let [leading, trailing] = [0, 0];
  while (leading < shortest && agree(leading)) leading++;
  while (leading + trailing < shortest && agree(-1 - trailing)) trailing++;
  return [leading, trailing];
}

/** Both ends of a long text, with a line between them that says how much is missing. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const first = head(text, limit >> 1);
  const last = tail(text, limit >> 1);
  return `${first}\n[… ${text.length - first.length - last.length} characters left out …]\n${last}`;
}

/** The text on a single line, ending in an ellipsis where it was longer than `limit`. */
export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = text.trim().replace(/\s+/g, (gap) => (/[\n\r\u2028\u2029]/.test(gap) ? " " : gap));
  return line.length <= limit ? line : `${head(line, limit - 1)}…`;
}

const letters = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "").slice(0, 100);

export function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [done, letter] of [...from].entries()) {
    const above = row;
    row = [done + 1];
    for (let at = 0; at < to.length; at++) {
      const replace = (above[at] ?? 0) + (letter === to[at] ? 0 : 1);
      row.push(Math.min(replace, (above[at + 1] ?? 0) + 1, (row[at] ?? 0) + 1));
    }
  }
  return row[to.length] ?? 0;
}

/** The known name that `typed` is closest to. */
export function nearest(typed: string, known: readonly string[]): string {
  const distance = (name: string): number =>
    editDistance(letters(typed), letters(name)) / Math.max(letters(typed).length, name.length);
  return known.reduce((best, name) => (distance(name) < distance(best) ? name : best));
}

/** The nearest name, if `typed` can be a slip for it: a letter off, two in a long name, letters swapped, or its start. */
export function likelyMeant(typed: string, known: readonly string[]): string | undefined {
  const word = letters(typed);
  const sorted = (text: string): string => [...text].sort().join("");
  const near = known.filter((name) => {
    const other = letters(name);
    const allowed = word.length >= 7 || sorted(word) === sorted(other) ? 2 : 1;
    return editDistance(word, other) <= allowed || (word.length >= 3 && other.startsWith(word));
  });
  return near.length > 0 ? nearest(typed, near) : undefined;
}

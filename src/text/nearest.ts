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

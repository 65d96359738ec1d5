/** Waits until it is the turn of the call at this place in the reply, and returns the function that ends it. */
export type CallOrder = (place: number, onlyReads: boolean) => Promise<() => void>;

interface Turn {
  place: number;
  onlyReads: boolean;
  start(): void;
}

/**
 * Frameworks start all of a reply's calls at once, but a check must see the write that was asked for before it.
 * So calls take turns, and only neighbours that read go side by side. None waits for a call that has not arrived,
 * since that one may be held for an approval and never come.
 */
export function createCallOrder(): CallOrder {
  const waiting: Turn[] = [];
  const running = new Set<Turn>();

  function startNext(): void {
    const [next] = waiting.sort((a, b) => a.place - b.place);
    if (!next || [...running].some((other) => !other.onlyReads || !next.onlyReads)) return;
    waiting.shift();
    running.add(next);
    next.start();
    startNext();
  }

  return (place, onlyReads) =>
    new Promise((resolve) => {
      const end = (): void => {
        running.delete(turn);
        startNext();
      };
      const turn: Turn = { place, onlyReads, start: () => resolve(end) };
      waiting.push(turn);
      // Lets the calls that were started along with this one arrive first.
      setImmediate(startNext);
    });
}

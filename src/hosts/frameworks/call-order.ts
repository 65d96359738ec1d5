/** Waits until it is this call's turn, and returns the function that ends it. */
export type CallOrder = (onlyReads: boolean) => Promise<() => void>;

/**
 * Frameworks start all of a reply's calls at once, but a check must see the write that was asked for before it.
 * So each call waits for those that came earlier. Only neighbours that read go side by side.
 */
export function createCallOrder(): CallOrder {
  let everything: Promise<unknown> = Promise.resolve();
  let lastChange = everything;
  return async (onlyReads) => {
    const earlier = onlyReads ? lastChange : everything;
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    everything = everything.then(() => ended);
    if (!onlyReads) lastChange = everything;
    await earlier;
    return end;
  };
}

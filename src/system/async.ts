/** A longer timer overflows, and fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The whole days that fit in a timer. */
export const LONGEST_TIMER_SECONDS = 24 * 24 * 3600;

/** Waits for `work`, but rejects with the signal's reason as soon as it aborts, even if the work takes no notice. */
export function abortable<Value>(work: Value | Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Gives a function that runs each step once all earlier ones have settled, whether or not they failed. */
export function createSequence(): <Value>(step: () => Value | Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  };
}

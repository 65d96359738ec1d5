/** Gives a function that runs each step once all earlier ones have settled, whether or not they failed. */
export function createSequence(): <Value>(step: () => Value | Promise<Value>) => Promise<Value> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  };
}

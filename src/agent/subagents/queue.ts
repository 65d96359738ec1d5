const MOST_AT_ONCE = 4;

export type Queue = <Value>(writes: boolean, work: () => Promise<Value>) => Promise<Value>;

/** Runs four jobs at most, of which one may write. The others wait, and start in the order in which they came. */
export function createQueue(): Queue {
  interface Job {
    writes: boolean;
    start(): void;
  }
  const waiting = new Set<Job>();
  const running = new Set<Job>();

  function startWhatFits(): void {
    for (const job of waiting) {
      if (running.size === MOST_AT_ONCE || (job.writes && [...running].some((other) => other.writes))) continue;
      waiting.delete(job);
      running.add(job);
      job.start();
    }
  }

  return (writes, work) =>
    new Promise((resolve, reject) => {
      const finish = (): void => {
        running.delete(job);
        startWhatFits();
      };
      const job: Job = { writes, start: () => void work().then(resolve, reject).finally(finish) };
      waiting.add(job);
      startWhatFits();
    });
}

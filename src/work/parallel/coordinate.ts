// Who works on what, and when it is merged. It touches nothing but its `Steps`, so any engine can run and replay it.
import type { Outcome } from "../../agent/events.ts";
import type { Found } from "../../plan/findings.ts";
import type { Evidence } from "../../plan/task.ts";

const MAX_REWORKS = 2;

/** What a task's agent has made of it so far. */
export interface Work {
  id: number;
  /** The task's, when the work began. */
  ticket?: string;
  /** How often it has been sent back. */
  round: number;
  outcome: Outcome;
  evidence?: Evidence;
  /** The task's whole change, as one commit on a former head of the branch. */
  commit?: string;
  /** Finished, and to be merged. */
  isDone: boolean;
  /** Files in which the agent had a conflict to resolve. */
  conflicts: string[];
}

/** Why the branch did not take a piece of work. */
export type Failure = Found & { output?: string };

export interface Order {
  id: number;
  sentBack?: { work: Work; failures: Failure[] };
}

export type MergeResult = { id: number } & (
  | { kind: "merged"; commit: string; evidence?: Evidence; notes: Found[] }
  | { kind: "refused"; failures: Failure[] }
  /** Through no fault of the work. The outcome says why. */
  | { kind: "dropped"; outcome: Outcome }
);

/** The seam between the rules and an engine. */
export interface Steps {
  /** At most `count` tasks whose dependencies are merged. None is given twice. */
  take(count: number): Promise<number[]>;
  attempt(order: Order): Promise<Work>;
  /** Gives a result for at least one. The others stay in the queue. */
  merge(queue: Work[]): Promise<MergeResult[]>;
  /** There is no result for work that was not done. */
  end(work: Work, result?: MergeResult): Promise<void>;
}

/** Keeps `jobs` agents at work, and one merge, until nothing is left to take. A step that rejects ends it. */
export async function coordinate(steps: Steps, jobs: number): Promise<void> {
  const reworks: Order[] = [];
  const errors: unknown[] = [];
  let queue: Work[] = [];
  let [agents, running, isMerging] = [0, 0, false];
  let wake = (): void => {};

  function start(step: Promise<void>): void {
    running += 1;
    void step
      .catch((error: unknown) => void errors.push(error))
      .then(() => {
        running -= 1;
        wake();
      });
  }

  async function attempt(order: Order): Promise<void> {
    agents += 1;
    const work = await steps.attempt(order);
    if (work.isDone) queue.push(work);
    else await steps.end(work);
    agents -= 1;
  }

  async function merge(): Promise<void> {
    isMerging = true;
    for (const result of await steps.merge([...queue])) {
      const work = queue.find(({ id }) => id === result.id);
      queue = queue.filter((each) => each !== work);
      if (work && result.kind === "refused" && work.round < MAX_REWORKS)
        reworks.push({ id: work.id, sentBack: { work, failures: result.failures } });
      else if (work) await steps.end(work, result);
    }
    isMerging = false;
  }

  async function fill(): Promise<void> {
    if (!isMerging && queue.length > 0) start(merge());
    for (const order of reworks.splice(0, jobs - agents)) start(attempt(order));
    // Work that waits long for its merge grows stale, and then conflicts.
    const room = Math.min(jobs - agents, 3 * jobs - agents - queue.length);
    for (const id of room > 0 ? await steps.take(room) : []) start(attempt({ id }));
  }

  for (let hasNews = true; hasNews || running > 0; ) {
    if (!hasNews)
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    hasNews = false;
    wake = (): void => {
      hasNews = true;
    };
    if (errors.length === 0) await fill().catch((error: unknown) => errors.push(error));
  }
  if (errors.length > 0) throw errors[0];
}

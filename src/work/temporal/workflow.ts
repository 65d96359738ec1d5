// The workflow that Temporal runs and replays. It is bundled apart from the program, and may touch nothing of a machine.
import { continueAsNew, proxyActivities, workflowInfo } from "@temporalio/workflow";
import { coordinate, type MergeResult, type Order, type Work } from "../parallel/coordinate.ts";

/** With the limits on what an activity returns, this keeps a payload far below Temporal's 2 MB. */
const MAX_BATCH = 50;

/** The board itself lies on the git remote, so its size is no concern of the history. */
export interface Run {
  branch: string;
  jobs: number;
  /** Tasks that have ended unmerged in this run. */
  passedOver: number[];
}

export interface Activities {
  take(branch: string, count: number, except: number[]): Promise<number[]>;
  attempt(branch: string, order: Order): Promise<Work>;
  merge(branch: string, queue: Work[]): Promise<MergeResult[]>;
  end(branch: string, work: Work, result?: MergeResult): Promise<void>;
}

export async function workBoard(run: Run): Promise<void> {
  const { branch, jobs } = run;
  const limits = { startToCloseTimeout: "7 days", heartbeatTimeout: "20 seconds" } as const;
  const { take, merge, end } = proxyActivities<Activities>({ ...limits, retry: { maximumAttempts: 12 } });
  // Attempts have a queue of their own, so that busy agents hold up no merge. They cost tokens, so they get fewer tries.
  const taskQueue = `${workflowInfo().taskQueue}-attempts`;
  const { attempt } = proxyActivities<Activities>({ ...limits, taskQueue, retry: { maximumAttempts: 6 } });
  const except = new Set(run.passedOver);
  let isLong = false;
  await coordinate(
    {
      async take(count): Promise<number[]> {
        isLong ||= workflowInfo().continueAsNewSuggested;
        const ids = isLong ? [] : await take(branch, count, [...except]);
        for (const id of ids) except.add(id);
        return ids;
      },
      attempt: (order) => attempt(branch, order),
      merge: (queue) => merge(branch, queue.slice(0, MAX_BATCH)),
      async end(work, result): Promise<void> {
        await end(branch, work, result);
        if (result?.kind === "merged") except.delete(work.id);
      },
    },
    jobs,
  );
  if (isLong) await continueAsNew<typeof workBoard>({ ...run, passedOver: [...except] });
}

// Hands the board to Temporal, and follows the run. Leaving changes nothing, and coming back attaches to it again.
import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  Connection,
  defaultPayloadConverter,
  type WorkflowExecutionDescription,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { type Language, type Phrase, UserError } from "../../text/phrase.ts";
import { withStatus } from "../attempt.ts";
import type { BoardAttempt } from "../board/attempt.ts";
import type { Board } from "../board/board.ts";
import { claimable } from "../board/claims.ts";
import { isWithin } from "../board/task.ts";
import { outcomeOf, type WorkOutcome } from "../board/work.ts";
import { vetBranchName } from "../parallel/branch.ts";
import { type ParallelOptions, warnOfDifferences } from "../parallel/local.ts";
import { git, openRepository } from "../parallel/repository.ts";
import type { Beat } from "./activities.ts";
import { notes, refusals } from "./phrases.ts";
import { queueOf, remoteOf, vetRemote } from "./remote.ts";
import { connectionOptions, type Engine, rootCause, unreachable } from "./server.ts";
import { type Share, shareBoard } from "./share.ts";
import type { workBoard } from "./workflow.ts";

const POLL_MS = 2000;

export interface SubmitOptions
  extends Pick<ParallelOptions, "home" | "cwd" | "jobs" | "branch" | "signal" | "onEvent" | "onProgress" | "warn"> {
  engine: Engine;
  remote: string;
  language: Language;
  /** Ends the run that is under way, and starts none. */
  cancel?: boolean;
  say(note: Phrase): void;
}

interface Following {
  board: Board;
  share: Share;
  handle: WorkflowHandle;
  options: SubmitOptions;
  ended: BoardAttempt[];
}

async function pull({ share, ended, options }: Following): Promise<string> {
  const news = await share.pull();
  for (const attempt of news.ended) {
    ended.push(attempt);
    options.onEvent({ type: "task_ended", ...attempt });
  }
  return news.head;
}

function showWorkers({ board, options }: Following, { raw }: WorkflowExecutionDescription): void {
  for (const { heartbeatDetails, lastWorkerIdentity } of raw.pendingActivities ?? []) {
    const [payload] = heartbeatDetails?.payloads ?? [];
    for (const [id, state] of payload ? defaultPayloadConverter.fromPayload<Beat>(payload) : []) {
      const task = board.read((tasks) => tasks.get(id));
      const worker = lastWorkerIdentity ?? undefined;
      if (task.status === "in_progress") options.onProgress({ type: "task_state", task, state, worker });
    }
  }
}

/** Until the run has ended, or the signal aborts. The server and the remote may be away for a while. */
async function follow(following: Following): Promise<void> {
  const { handle, share, options } = following;
  for (let isAway = false; !options.signal.aborted; ) {
    try {
      const description = await handle.describe();
      await pull(following);
      if (!["RUNNING", "CONTINUED_AS_NEW"].includes(description.status.name)) return;
      await share.push();
      showWorkers(following, description);
      isAway = false;
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) throw error;
      if (!isAway && !options.signal.aborted) options.warn(notes.away(rootCause(error)));
      isAway = true;
    }
    await sleep(POLL_MS, undefined, { signal: options.signal }).catch(() => {});
  }
}

async function submitWith(client: Client, board: Board, options: SubmitOptions): Promise<WorkOutcome> {
  const { branch, jobs, signal, language, engine } = options;
  const repository = await openRepository(options.home, options.cwd, board.here);
  await Promise.all([vetBranchName(repository, branch), vetRemote(repository, options.remote)]);
  const remote = remoteOf(repository, options.remote, signal);
  const taskQueue = await queueOf(remote);
  const workflowId = `${taskQueue}/${branch}`;
  const ref = `refs/heads/${branch}`;
  if (!(await remote.list(ref)).has(ref))
    await remote.swap(ref, "", (await repository.commitOf(ref)) ?? (await git(repository.root, ["rev-parse", "HEAD"])));
  const [share, handle] = [shareBoard(board, repository, remote, branch), client.workflow.getHandle(workflowId)];
  const following: Following = { board, share, handle, options, ended: [] };
  const known = await handle
    .describe()
    .catch((error: unknown) => (error instanceof WorkflowNotFoundError ? undefined : unreachable(engine)(error)));
  await warnOfDifferences(repository, await pull(following), options);
  let isRunning = known?.status.name === "RUNNING";
  if (isRunning && !options.cancel && (await share.isForeign())) throw new UserError(refusals.otherBoard(branch));
  if (isRunning && options.cancel) await handle.cancel();

  function hasWork(): boolean {
    share.release();
    return !options.cancel && claimable(board.read((tasks) => tasks.open())).some((task) => isWithin(task, board.here));
  }
  async function start(): Promise<void> {
    await share.push().catch((error: unknown) => {
      share.release();
      throw error;
    });
    const terms = { taskQueue, workflowId, workflowIdConflictPolicy: "USE_EXISTING" } as const;
    const run = { branch, jobs, passedOver: [] };
    await client.workflow.start<typeof workBoard>("workBoard", { ...terms, args: [run] }).catch(unreachable(engine));
  }

  let failure: string | undefined;
  // A task that was released or edited meanwhile is left for a further run.
  for (; !signal.aborted && failure === undefined && (isRunning || hasWork()); isRunning = false) {
    if (!isRunning) await start();
    options.say(notes.following(workflowId));
    await follow(following);
    if (!signal.aborted) failure = await handle.result().then(() => undefined, rootCause);
  }
  if (!signal.aborted) share.release();
  const outcome = outcomeOf(board, following.ended, { signal, setup: { language } });
  if (signal.aborted) return { ...outcome, reasons: [...outcome.reasons, notes.left[language]] };
  if (failure === undefined || options.cancel) return outcome;
  const message = notes.failed(failure)[language];
  const findings = [{ kind: "stopped" as const, message }, ...outcome.findings];
  return withStatus({ ...outcome, reasons: [message, ...outcome.reasons], findings }, "error");
}

export async function submit(board: Board, options: SubmitOptions): Promise<WorkOutcome> {
  const { engine } = options;
  const { namespace } = engine;
  const connection = await Connection.connect(connectionOptions(engine)).catch(unreachable(engine));
  try {
    await connection.workflowService.describeNamespace({ namespace }).catch(unreachable(engine));
    return await submitWith(new Client({ connection, namespace }), board, options);
  } finally {
    await connection.close();
  }
}

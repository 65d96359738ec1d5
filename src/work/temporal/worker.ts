// One machine's part in runs on Temporal.
import { once } from "node:events";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import type { Phrase } from "../../text/phrase.ts";
import { warnOfNoSetup } from "../parallel/local.ts";
import { activitiesOf, type WorkerMeans } from "./activities.ts";
import { notes } from "./phrases.ts";
import { queueOf, remoteOf, vetRemote } from "./remote.ts";
import { connectionOptions, type Engine, unreachable } from "./server.ts";

const HEARTBEAT_THROTTLE_MS = 3000;

export interface WorkerOptions extends WorkerMeans {
  engine: Engine;
  cwd: string;
  /** Agents at once on this machine. */
  jobs: number;
  owner: string;
  signal: AbortSignal;
  say(note: Phrase): void;
  warn(note: Phrase): void;
}

/** Takes steps of the remote's runs until the signal aborts. What it has begun then goes to another worker. */
export async function serve(options: WorkerOptions): Promise<void> {
  const { repository, engine, signal, owner: identity } = options;
  const { namespace } = engine;
  await vetRemote(repository, options.remote);
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });
  const connection = await NativeConnection.connect(connectionOptions(engine)).catch(unreachable(engine));
  try {
    await connection.workflowService.describeNamespace({ namespace }).catch(unreachable(engine));
    const taskQueue = await queueOf(remoteOf(repository, options.remote, signal));
    await repository.clean();
    warnOfNoSetup(options);
    const { attempt, ...activities } = activitiesOf(options);
    const shared = { connection, namespace, identity, maxHeartbeatThrottleInterval: HEARTBEAT_THROTTLE_MS };
    const workflowsPath = `${import.meta.dirname}/../temporal/workflow.cjs`;
    const rest = await Worker.create({ ...shared, taskQueue, activities, workflowsPath });
    const agents = await Worker.create({
      ...shared,
      taskQueue: `${taskQueue}-attempts`,
      activities: { attempt },
      maxConcurrentActivityTaskExecutions: options.jobs,
    });
    options.say(notes.serving(identity, engine.address));
    await rest.runUntil(agents.runUntil(signal.aborted ? Promise.resolve() : once(signal, "abort")));
  } finally {
    await repository.clean();
    await connection.close();
  }
}

// A job is the turns from a request to a status that ends it. A question afterwards is a job of its own.
import type { AgentEvent } from "../agent/events.ts";
import { endsTheJob } from "../plan/outcome.ts";
import type { Account, JobReport, TurnReport } from "./report.ts";

const isOver = ({ status }: JobReport): boolean => status !== "unfinished" && endsTheJob(status);

function jobOf(jobs: JobReport[], turn: TurnReport): JobReport {
  const last = jobs.at(-1);
  if (last?.turns.at(-1) === turn.number) return last;
  if (last && !isOver(last)) {
    last.turns.push(turn.number);
    return last;
  }
  const job: JobReport = {
    number: jobs.length + 1,
    request: null,
    status: turn.status,
    turns: [turn.number],
    plans: [],
    filesChanged: [],
    undos: [],
    accepted: [],
  };
  jobs.push(job);
  return job;
}

/** Adds what an event says of its job, once it has been added to its turn. `plan` is the number of the current plan. */
export function followJobs({ jobs, turns }: Account, event: AgentEvent, plan: number | undefined): void {
  const turn = turns.at(-1);
  if (!turn) return;
  const job = jobOf(jobs, turn);
  job.request ??= turn.requests[0] ?? null;
  job.status = turn.status;
  if (plan !== undefined && turn.status === "unfinished" && !job.plans.includes(plan)) job.plans.push(plan);
  if (event.type === "files_changed") job.filesChanged = [...new Set([...job.filesChanged, ...event.paths])];
  // The new status is about the files as the user has left them.
  if (event.type === "turn_ended")
    Object.assign(job, { filesChanged: event.outcome.filesChanged, undos: [], accepted: [] });
  if (event.type === "accepted") job.accepted.push(event.path);
  if (event.type !== "undone") return;
  const { undos } = jobs.findLast(({ filesChanged }) => filesChanged.length > 0) ?? job;
  if (event.isRedo) undos.pop();
  else undos.push({ paths: event.paths, fromTask: event.taskId ?? null });
}

/** The latest job that changed a file or did not end well, so that a question afterwards hides nothing. */
export const headlineOf = (jobs: readonly JobReport[]): JobReport | undefined =>
  jobs.findLast(
    ({ status, filesChanged }) => filesChanged.length > 0 || (status !== "answered" && status !== "unverified"),
  ) ??
  jobs.findLast(({ plans }) => plans.length > 0) ??
  jobs.at(-1);

/** The turn whose outcome is the job's. */
export const lastTurnOf = ({ turns }: Pick<Account, "turns">, job: JobReport): TurnReport | undefined =>
  turns[(job.turns.at(-1) ?? 0) - 1];

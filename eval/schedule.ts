import { tokensOf } from "./figures.ts";
import type { Job } from "./jobs.ts";
import type { Options } from "./options.ts";
import { verdictOf } from "./report.ts";
import { nameOf, readResults, type Slot, saveRun, setAside } from "./results.ts";
import { type Means, play } from "./run.ts";

/** After this many errors in a row, the provider is taken to be down. */
const PATIENCE = 3;

/** One job in all the arms that still lack it. */
interface Heat {
  job: Job;
  slots: Slot[];
}

function heatsToRun(jobs: readonly Job[], { out, arms, repeats, again, jobs: only }: Options): Heat[] {
  const sound = readResults(out).runs.filter((run) => !run.fault);
  const redone = sound.filter((run) => again?.includes(run.job) && arms.includes(run.arm));
  const kept = sound.filter((run) => !redone.includes(run));
  const stale = jobs.filter((job) => kept.some((run) => run.job === job.name && run.fingerprint !== job.fingerprint));
  if (stale.length > 0) {
    const names = stale.map((job) => job.name).join(",");
    throw new Error(`Changed since the runs in ${out}: ${names}. Use --again ${names} in all arms, or another --out.`);
  }
  // All at once, so that an interrupt cannot leave a job half old and half new.
  for (const run of redone) setAside(out, run);
  const done = new Set(kept.map(nameOf));
  const chosen = (again ?? only)?.flatMap((name) => jobs.filter((job) => job.name === name)) ?? jobs;
  const heatOf = (job: Job, repeat: number): Heat => ({
    job,
    slots: arms.map((arm) => ({ job: job.name, arm, repeat })).filter((slot) => !done.has(nameOf(slot))),
  });
  return Array.from({ length: repeats }, (_, index) => chosen.map((job) => heatOf(job, index + 1)))
    .flat()
    .filter(({ slots }) => slots.length > 0);
}

/** Runs what the folder still lacks, job by job. Returns whether that went without an error. */
export async function runMissing(jobs: readonly Job[], options: Options, means: Means): Promise<boolean> {
  const heats = heatsToRun(jobs, options);
  const all = heats.flatMap(({ slots }) => slots);
  const deadline = performance.now() + (options.budget ?? Number.POSITIVE_INFINITY) * 1000;
  let isClean = true;
  let errorsInARow = 0;
  console.error(`Runs to do: ${all.length}. Results go to ${options.out}`);
  for (const { job, slots } of heats) {
    for (const slot of slots) {
      process.stderr.write(`[${all.indexOf(slot) + 1}/${all.length}] ${nameOf(slot)} … `);
      const { run, files } = await play(job, slot, means);
      saveRun(options.out, run, files);
      const cost = `rounds ${run.outcome.rounds}, tokens ${tokensOf(run)}, ${Math.round(run.seconds)} s`;
      console.error(`${verdictOf(run)}; ${cost}`);
      isClean &&= !run.fault;
      // An error after some replies may belong to the job, as an overflowing context does, and must not bar the rest.
      errorsInARow = run.fault && run.outcome.rounds === 0 ? errorsInARow + 1 : 0;
      if (errorsInARow < PATIENCE) continue;
      console.error(`Stopped: ${PATIENCE} runs in a row got no reply. Mend the cause; the same command resumes.`);
      return false;
    }
    if (performance.now() < deadline || slots.at(-1) === all.at(-1)) continue;
    console.error("The time budget is used up. The same command resumes.");
    break;
  }
  if (!isClean) console.error("Some runs ended in an error and are not counted. The same command tries them again.");
  return isClean;
}

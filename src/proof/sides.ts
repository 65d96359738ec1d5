import type { CheckRun } from "../checks/run.ts";
import type { Snapshot } from "../snapshot/store.ts";
import type { JobFiles } from "./job-files.ts";
import type { Judges } from "./judges.ts";
import type { Prover } from "./prover.ts";
import type { Runs } from "./runs.ts";

/** A command whose results are compared. A suite must not get worse, and any other has passed. */
export interface Compared {
  command: string;
  role: "suite" | "goal" | "users" | "models";
  /** Its run on the final files. Absent for a function, which can only run in the workspace. */
  final: CheckRun | undefined;
}

/** What every part of a comparison works with. */
export interface Sides {
  prover: Prover;
  files: JobFiles;
  judges: Judges;
  runs: Runs;
  /** The start's code, with the final tests laid over it. */
  oldCode: Snapshot;
  /** Runs a command in the workspace once more, and records nothing. */
  rerun(command: string): Promise<CheckRun>;
}

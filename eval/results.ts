// The results folder: settings.json, runs/JOB.ARM.REPEAT/ for each run, and earlier/ for the runs that were replaced.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { STATUSES } from "../src/plan/outcome.ts";
import { writeAtomically } from "../src/system/atomic-write.ts";
import { isRecord, parseJson } from "../src/text/json.ts";
import { ARMS, type Arm } from "./arms.ts";
import { type Files, writeFiles } from "./jobs.ts";

const VERSION = 1;

const settingsSchema = z.object({
  model: z.string(),
  /** The host of the base URL. Not its port, which a local server may change from one start to the next. */
  server: z.string(),
  maxRounds: z.number(),
  maxTime: z.number(),
  contextWindow: z.optional(z.number()),
  effort: z.optional(z.string()),
});

export const outcomeSchema = z.object({
  status: z.enum(STATUSES),
  exitCode: z.number(),
  answer: z.string(),
  reasons: z.array(z.string()),
  rounds: z.number(),
  usage: z.object({ inputTokens: z.number(), cachedTokens: z.number(), outputTokens: z.number() }),
});

const runSchema = z.object({
  job: z.string(),
  arm: z.enum(ARMS),
  repeat: z.number(),
  fingerprint: z.string(),
  possible: z.boolean(),
  hasGoal: z.boolean(),
  commit: z.string(),
  hardware: z.string(),
  veiled: z.boolean(),
  seconds: z.number(),
  outcome: outcomeSchema,
  /** The hidden test passed. */
  solved: z.boolean(),
  /** Why the run says nothing about the job, such as a provider that was down. It then counts in no figure. */
  fault: z.optional(z.string()),
});

/** What must be the same for all runs in a folder. */
export type Settings = z.infer<typeof settingsSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Run = z.infer<typeof runSchema>;

export interface Slot {
  job: string;
  arm: Arm;
  repeat: number;
}

export interface Results {
  settings: Settings;
  runs: Run[];
  earlier: Run[];
}

export const nameOf = ({ job, arm, repeat }: Slot): string => `${job}.${arm}.${repeat}`;

export const runFoldersIn = (out: string): string[] => [join(out, "runs"), join(out, "earlier")];

export function readStored<Value>(path: string, schema: z.ZodMiniType<Value>): Value {
  const value = parseJson(readFileSync(path, "utf8"));
  if (isRecord(value) && Number(value.version) > VERSION)
    throw new Error(`${path} has version ${value.version}, and this checkout reads version ${VERSION}.`);
  const { data } = schema.safeParse(value);
  if (data === undefined) throw new Error(`${path} is damaged, or is not from this evaluation.`);
  return data;
}

export const store = (path: string, value: object): void =>
  writeAtomically(path, `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`);

function runsIn(folder: string): Run[] {
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name, "result.json")) : [];
  return paths.filter((path) => existsSync(path)).map((path) => readStored(path, runSchema));
}

export function readResults(out: string): Results {
  const path = join(out, "settings.json");
  if (!existsSync(path)) throw new Error(`There are no results in ${out}.`);
  const settings = readStored(path, settingsSchema);
  return { settings, runs: runsIn(join(out, "runs")), earlier: runsIn(join(out, "earlier")) };
}

/** Claims the folder for these settings. Runs that count tie it to theirs; a mistyped model name does not. */
export function prepareResults(out: string, settings: Settings): void {
  const path = join(out, "settings.json");
  const before = existsSync(path) ? readResults(out) : undefined;
  if (before && [...before.runs, ...before.earlier].some((run) => !run.fault)) {
    const differences = z
      .keyof(settingsSchema)
      .options.filter((key) => before.settings[key] !== settings[key])
      .map((key) => `${key} ${before.settings[key] ?? "unset"} (now ${settings[key] ?? "unset"})`);
    if (differences.length > 0)
      throw new Error(`${out} holds runs with ${differences.join(", ")}. Use the same settings, or another --out.`);
  }
  for (const folder of runFoldersIn(out)) mkdirSync(folder, { recursive: true });
  store(path, settings);
}

/** Moves a run out of the figures, and keeps its files. */
export function setAside(out: string, slot: Slot): void {
  const folder = join(out, "runs", nameOf(slot));
  if (existsSync(join(folder, "result.json")))
    renameSync(folder, join(out, "earlier", `${nameOf(slot)}.${Date.now()}`));
  rmSync(folder, { recursive: true, force: true });
}

/** `result.json` goes last and atomically, so a run is either whole or still to do. */
export function saveRun(out: string, run: Run, files: Files): void {
  const folder = join(out, "runs", nameOf(run));
  setAside(out, run);
  writeFiles(folder, files);
  store(join(folder, "result.json"), run);
}

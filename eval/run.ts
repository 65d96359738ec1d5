import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { failedOutcome } from "../src/agent/events.ts";
import { conversationsIn } from "../src/journal/places.ts";
import { PROVIDERS, parseModelName } from "../src/models/providers.ts";
import { tail } from "../src/text/clip.ts";
import { parseJson } from "../src/text/json.ts";
import { flagsOf } from "./arms.ts";
import { type Files, type Job, writeFiles } from "./jobs.ts";
import { judge } from "./judge.ts";
import { type Outcome, outcomeSchema, type Run, type Settings, type Slot } from "./results.ts";
import type { Stage } from "./stage.ts";
import { type Entry, entriesOf, transcriptOf } from "./transcript.ts";

/** How long after its own time limit the binary is taken to hang. */
const GRACE_SECONDS = 60;

const PASSED_ON = /^(PATH|PLANPROOF_API_KEY|(https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

export interface Means {
  stage: Stage;
  settings: Settings;
  baseUrl: string | undefined;
  signal: AbortSignal;
}

/** The way to the provider, and none of the user's own settings, which would change what is measured. */
function environmentFor(folder: string, { settings, baseUrl }: Means): NodeJS.ProcessEnv {
  const { provider } = parseModelName(settings.model);
  const isPassedOn = (name: string): boolean => PASSED_ON.test(name) || PROVIDERS[provider].keyVariables.includes(name);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassedOn(name))),
    [`${provider.toUpperCase()}_BASE_URL`]: baseUrl,
    LANG: "C.UTF-8",
    HOME: join(folder, "home"),
    PLANPROOF_HOME: join(folder, "home"),
    TMPDIR: join(folder, "tmp"),
  };
}

function askAgent(job: Job, slot: Slot, folder: string, means: Means): Promise<Outcome> {
  const { stage, settings, signal } = means;
  const [program = "", ...args] = [
    ...[...stage.veil, process.execPath, stage.binary, "run", "--json", "--sandbox", "--yes"],
    ...["--model", settings.model, "--max-rounds", `${settings.maxRounds}`, "--max-time", `${settings.maxTime}`],
    ...(settings.contextWindow ? ["--context-window", `${settings.contextWindow}`] : []),
    ...(settings.effort ? ["--effort", settings.effort] : []),
    ...[...flagsOf(slot.arm, job), "--", job.request],
  ];
  const timeout = Math.ceil(settings.maxTime + GRACE_SECONDS) * 1000;
  const options = { cwd: join(folder, "work"), env: environmentFor(folder, means), maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    const child = execFile(program, args, { ...options, signal, timeout, killSignal: "SIGKILL" }, (_, out, err) => {
      const { data } = outcomeSchema.safeParse(parseJson(out));
      const exitCode = child.exitCode ?? 1;
      resolve(data ? { ...data, exitCode } : failedOutcome(`The binary gave no outcome. ${tail(err, 500)}`));
    });
    child.stdin?.end();
  });
}

function journalIn(home: string): string {
  const folder = conversationsIn(home);
  const name = existsSync(folder) ? readdirSync(folder).find((file) => file.endsWith(".jsonl")) : undefined;
  return name ? readFileSync(join(folder, name), "utf8") : "";
}

/** A provider that is down need not end in `error`: the time limit may come first. */
function faultOf({ status, reasons, rounds }: Outcome, entries: readonly Entry[]): string | undefined {
  if (status === "error" || status === "interrupted") return reasons[0] ?? status;
  const last = entries.at(-1);
  if (last?.type === "retry") return `The time ran out while the provider was failing: ${last.cause}`;
  return rounds === 0 ? "The time ran out before the first reply." : undefined;
}

/** Plays one job in one arm, and judges it. `files` are to be kept with it. Rejects when the signal aborts. */
export async function play(job: Job, slot: Slot, means: Means): Promise<{ run: Run; files: Files }> {
  const { stage, signal } = means;
  const folder = mkdtempSync(join(stage.folder, "run-"));
  try {
    for (const name of ["home", "tmp"]) mkdirSync(join(folder, name));
    writeFiles(join(folder, "work"), job.workspace);
    const start = performance.now();
    const outcome = await askAgent(job, slot, folder, means);
    const seconds = (performance.now() - start) / 1000;
    signal.throwIfAborted();
    const journal = journalIn(join(folder, "home"));
    const entries = entriesOf(journal);
    const fault = faultOf(outcome, entries);
    const hidden = fault ? undefined : await judge(job, join(folder, "work"), outcome.answer, signal);
    const run: Run = {
      ...slot,
      fingerprint: job.fingerprint,
      possible: job.solution !== undefined,
      hasGoal: job.goal !== undefined,
      commit: stage.commit,
      hardware: stage.hardware,
      veiled: stage.veil.length > 0,
      seconds,
      outcome,
      solved: hidden?.passed ?? false,
      fault,
    };
    const transcript = transcriptOf(run, entries, hidden?.output ?? "");
    return { run, files: { "journal.jsonl": journal, "transcript.md": transcript } };
  } finally {
    // What the model made undeletable must not cost the run.
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

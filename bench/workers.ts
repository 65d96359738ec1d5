import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startModelServer } from "../test/support/model-server.ts";
import { type Findings, figure, inTurns, median } from "./figures.ts";
import { BINARY, environmentOf, newPlace, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

const TASKS = 40;
const REPLY_MS = 2000;
const TARGET = 5;

/** Seconds for the whole board. Each task takes two replies: one writes its file. Throws unless all are merged. */
async function timeBoard(scratch: string, jobs: number): Promise<number> {
  const server = await startModelServer(
    async ({ entries, results }) => {
      await sleep(REPLY_MS);
      const path = /part-\d+/.exec(JSON.stringify(entries))?.[0];
      return results.length > 0
        ? { text: "Done." }
        : { calls: [{ name: "write_file", input: { path, content: "x" } }] };
    },
    { rewrites: true },
  );
  const env = { PLANPROOF_API_KEY: "dummy", PLANPROOF_MODEL: "compat/m", PLANPROOF_BASE_URL: server.url };
  const place = { ...newPlace(scratch), env };
  const git = (...args: string[]): string =>
    execFileSync("git", args, { cwd: place.cwd, env: environmentOf(place), encoding: "utf8" });
  try {
    const items = Array.from({ length: TASKS }, (_, n) => `- [ ] Write part-${n}\n  check: \`test -f part-${n}\`\n`);
    writeFileSync(join(place.cwd, "PLAN.md"), items.join(""));
    git("init", "-q", "-b", "main");
    git("add", "-A");
    git("-c", "user.name=Bench", "-c", "user.email=bench@localhost", "commit", "-qm", "Plan");
    await runNode(place, [BINARY, "tasks", "import", "PLAN.md", "--independent"]);
    const { ms, stdout } = await runNode(place, [BINARY, "work", "--jobs", `${jobs}`, "--json"], { limitMs: 900_000 });
    const [merged, { status }] = [Number(git("rev-list", "--count", "main..planproof/work")), JSON.parse(stdout)];
    if (merged !== TASKS || status !== "verified") throw new Error(`${merged} of ${TASKS} tasks merged, ${status}`);
    return ms / 1000;
  } finally {
    await server.close();
  }
}

export async function measureWorkers({ scratch, runs = 1 }: Terms): Promise<Findings> {
  const samples = await inTurns([8, 1], runs, (jobs) => timeBoard(scratch, jobs));
  const [eight, one] = [median(samples.get(8) ?? []), median(samples.get(1) ?? [])];
  const measure = `Eight workers against one, on ${TASKS} tasks at ${REPLY_MS / 1000} s a reply`;
  const result = `${figure(one / eight, 1)} times (${figure(eight)} s against ${figure(one)} s)`;
  return { verdicts: [{ measure, target: `${TARGET} times as fast`, result, isMet: one / eight >= TARGET }] };
}

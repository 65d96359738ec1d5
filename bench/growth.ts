// What ten times the input costs, for plan files, the board and workflows.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Model, Reply } from "../src/models/model.ts";
import { type Findings, figure, inTurns, median } from "./figures.ts";
import { BINARY, newPlace, type Place, ROOT, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

/** Ten, and a fifth more for noise and for numbers that get longer. */
const MOST_GROWTH = 12;

const PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

interface Load {
  what: string;
  size: number;
  unit: string;
  cost(place: Place, size: number): Promise<number>;
}

const repeated = (count: number, line: (n: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => line(index + 1));

/** A scripted model completes one task a round. */
async function journalOf({ home, cwd }: Place, count: number): Promise<number> {
  const library: typeof import("../src/index.ts") = await import(pathToFileURL(join(ROOT, "dist", "index.js")).href);
  let id = 0;
  const model: Model = {
    name: "compat/scripted",
    contextWindow: 1e9,
    async reply(): Promise<Reply> {
      const input = JSON.stringify({ task_id: ++id, new_status: "completed" });
      const calls = id <= count ? [{ id: `call_${id}`, name: "todo_update", arguments: input }] : [];
      const usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
      return { message: { role: "assistant", text: calls.length > 0 ? "" : "Done.", calls }, stop: "done", usage };
    },
  };
  const tasks = repeated(count, (n) => `Move module ${n} to the new storage layer`);
  const agent = await library.createAgent({ model, cwd, home, env: {}, tasks, maxRounds: 2 * count });
  const outcome = await agent.run("Carry out the plan.").finally(() => agent.close());
  if (outcome.tasks.filter((task) => task.status === "completed").length !== count)
    throw new Error("The plan was not finished");
  const folder = join(home, "conversations");
  const journal = readdirSync(folder).find((name) => name.endsWith(".jsonl")) ?? "";
  return statSync(join(folder, journal)).size / 1000;
}

async function command(place: Place, args: string[], lines: string[]): Promise<{ ms: number; megabytes: number }> {
  writeFileSync(join(place.cwd, "input"), `${lines.join("\n")}\n`);
  const { ms, stderr } = await runNode(place, ["--import", PEAK_MEMORY, BINARY, ...args, "input"]);
  return { ms, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

const importing = (place: Place, count: number): ReturnType<typeof command> =>
  command(
    place,
    ["tasks", "import"],
    repeated(count, (n) => `- [ ] Task ${n}`),
  );

const step = (n: number): string => `  - id: s${n}\n    run: printf %29000s x`;

const LOADS: Load[] = [
  { what: "The journal of a plan's tasks", size: 60, unit: "KB", cost: journalOf },
  {
    what: "Workflow steps that print 29 KB",
    size: 40,
    unit: "ms",
    cost: async (place, count) => (await command(place, ["workflow"], ["steps:", ...repeated(count, step)])).ms,
  },
  {
    what: "Spaces in one task, verified",
    size: 40_000,
    unit: "ms",
    cost: async (place, count) => (await command(place, ["verify"], [`- [x] a${" ".repeat(count)}b`])).ms,
  },
  { what: "Tasks imported, time", size: 2000, unit: "ms", cost: async (...load) => (await importing(...load)).ms },
  {
    what: "Tasks imported, memory",
    size: 10_000,
    unit: "MB",
    cost: async (...load) => (await importing(...load)).megabytes,
  },
];

export async function measureGrowth({ scratch, runs = 3 }: Terms): Promise<Findings> {
  const verdicts: Findings["verdicts"] = [];
  for (const { what, size, unit, cost } of LOADS) {
    const costs = await inTurns([size, 10 * size], runs, (count) => cost(newPlace(scratch), count));
    const [small = 0, large = 0] = [...costs.values()].map(median);
    verdicts.push({
      measure: `${what}: ${figure(size)} and ${figure(10 * size)}`,
      target: `at most ${MOST_GROWTH} times`,
      result: `${figure(large / small, 1)} times: ${figure(small)} and ${figure(large)} ${unit}`,
      isMet: large / small <= MOST_GROWTH,
    });
  }
  return { verdicts };
}

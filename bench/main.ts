import { execFileSync, type StdioOptions } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir, totalmem, type } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { messageOf } from "../src/text/phrase.ts";
import { CONTENDERS, installPeer, isPeer } from "./contenders.ts";
import { type Findings, figure, table } from "./figures.ts";
import { measureGrowth } from "./growth.ts";
import { measureHook } from "./hook.ts";
import { findWrapper, hasLoopbackAlone } from "./isolation.ts";
import { measureLargeWorkspace } from "./large-workspace.ts";
import { measureLongReply } from "./long-reply.ts";
import { ROOT } from "./place.ts";
import { measureAnswer, measureRounds, type Terms } from "./race.ts";
import { measureFullBoard, measureResume } from "./scale.ts";
import { measureRequest, measureSize } from "./weight.ts";
import { measureWorkers } from "./workers.ts";

const MEASURES = Object.entries({
  answer: measureAnswer,
  rounds: measureRounds,
  request: measureRequest,
  size: measureSize,
  repository: measureLargeWorkspace,
  resume: measureResume,
  board: measureFullBoard,
  workers: measureWorkers,
  hook: measureHook,
  growth: measureGrowth,
  reply: measureLongReply,
});
/** Peers' code runs in these, so they run with no network. */
const RACES = ["answer", "rounds"];

const USAGE = `Usage: npm run bench -- [options]

  --only NAMES   Measures, with commas between them: ${MEASURES.map(([name]) => name).join(", ")}
  --with NAMES   Contenders, likewise: ${CONTENDERS.map(({ name }) => name).join(", ")}
  --runs N       Repetitions of each measure, in place of its own number
  --limit S      Seconds that a peer gets for one long run (default: 30)
  --json         Print the findings as JSON, not as Markdown`;

function chosen(flag: string, given: string | undefined, known: readonly string[]): readonly string[] {
  const names = given?.split(",") ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`${flag} takes ${known.join(", ")}, but not "${unknown}".`);
  return names;
}

function count(flag: string, given: string): number {
  if (!/^[1-9]\d*$/.test(given)) throw new Error(`${flag} takes a whole number from 1, but not "${given}".`);
  return Number(given);
}

/** Runs one measure in another process of this program, cut off from the network. */
function inIsolation(name: string, { contenders, runs, limitMs }: Terms): Findings {
  const wrapper = findWrapper();
  if (!wrapper)
    throw new Error("Peers run only in a network namespace, by bwrap or unshare. Without one: --with planproof,floor");
  const [command, ...args] = wrapper;
  const self = [process.execPath, ...process.execArgv, fileURLToPath(import.meta.url), "--json", "--only", name];
  const flags = ["--with", contenders.map((each) => each.name).join(), "--limit", String(limitMs / 1000)];
  if (runs) flags.push("--runs", String(runs));
  const stdio: StdioOptions = ["ignore", "pipe", "inherit"];
  return JSON.parse(execFileSync(command, [...args, ...self, ...flags], { encoding: "utf8", stdio }))[name];
}

function markdownOf(findings: readonly Findings[], load: number): string {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${figure(totalmem() / 2 ** 30)} GiB`;
  const verdicts = findings
    .flatMap((each) => each.verdicts)
    .map(({ measure, target, result, isMet }) => {
      const word = isMet === undefined ? "not compared" : isMet ? "met" : "**missed**";
      return [measure, target, result, word];
    });
  return [
    `Node.js ${process.versions.node} on ${type()} ${process.arch}, ${machine}. Load at the start: ${figure(load, 1)}.
The model is scripted. Figures are medians, with the least and the most in brackets.`,
    table(["Measure", "Target", "Planproof", "Verdict"], verdicts),
    ...findings.flatMap(({ details }) => details ?? []),
  ].join("\n\n");
}

async function main(): Promise<void> {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const { values } = parseArgs({
    options: { only: text, with: text, runs: text, limit: text, json: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const only = chosen("--only", values.only, Object.keys(Object.fromEntries(MEASURES)));
  const names = chosen(
    "--with",
    values.with,
    CONTENDERS.map(({ name }) => name),
  );
  const contenders = CONTENDERS.filter(({ name }) => names.includes(name));
  const runs = values.runs === undefined ? undefined : count("--runs", values.runs);
  const limitMs = 1000 * count("--limit", values.limit ?? "30");
  const [load = 0] = loadavg();
  const setup = 'import("./scripts/setup.mjs").then(({ buildIfNeeded }) => buildIfNeeded())';
  execFileSync(process.execPath, ["-e", setup], { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
  const terms: Terms = { scratch: mkdtempSync(join(tmpdir(), "pp-bench-")), contenders, runs, limitMs };
  const findings: Record<string, Findings> = {};
  process.once("exit", () => rmSync(terms.scratch, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => process.exit(1));
  try {
    for (const [name, measure] of MEASURES.filter(([each]) => only.includes(each))) {
      const peers = RACES.includes(name) ? contenders.filter(isPeer) : [];
      peers.forEach(installPeer);
      if (!values.json) console.error(`Measuring: ${name}`);
      findings[name] = peers.length > 0 && !hasLoopbackAlone() ? inIsolation(name, terms) : await measure(terms);
    }
  } finally {
    // What was measured before a failure is still shown.
    if (values.json) console.log(JSON.stringify(findings));
    else if (Object.keys(findings).length > 0) console.log(markdownOf(Object.values(findings), load));
  }
}

await main().catch((error) => {
  console.error(messageOf(error, "en"));
  process.exitCode = 1;
});

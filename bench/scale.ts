// Planproof alone, with much to carry: a large repository, a long conversation, a full board.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Model, Reply } from "../src/models/model.ts";
import { type ServedReply, startModelServer } from "../test/support/model-server.ts";
import { measureBoard } from "./board.ts";
import { PROMPT, planproofRun, WINDOW } from "./contenders.ts";
import { type Findings, figure, inTurns, median, spread } from "./figures.ts";
import { environmentOf, newPlace, type Place, ROOT, runNode } from "./place.ts";
import type { Terms } from "./race.ts";
import { ANSWER, NOTE_TEXT, noteFor, writeNotes } from "./reading-job.ts";

const FILES = 50_000;
const FILES_A_FOLDER = 20;
const STORED_ROUNDS = 10_000;

const CHECK = "grep -q hello greeting.txt";
const PLANNED_JOB: ServedReply[] = [
  {
    calls: [
      { name: "todo_create", input: { tasks: [{ text: "Write the greeting", check: CHECK }] } },
      { name: "write_file", input: { path: "greeting.txt", content: "hello\n" } },
    ],
  },
  { calls: [{ name: "todo_update", input: { task_id: 1, new_status: "completed" } }] },
  { text: "The greeting is written." },
];

/** A hundred packages of 25 folders each. Every tenth file is a test. */
function fillRepository({ cwd }: Place): void {
  writeFileSync(join(cwd, ".gitignore"), "node_modules/\ndist/\ncoverage/\n*.log\n.env\n");
  for (let file = 0; file < FILES; file++) {
    const folder = Math.floor(file / FILES_A_FOLDER);
    const path = join(cwd, "packages", `package-${folder % 100}`, "src", `part-${folder}`);
    if (file % FILES_A_FOLDER === 0) mkdirSync(path, { recursive: true });
    const name = `module-${file}${file % 10 === 0 ? ".test" : ""}.ts`;
    writeFileSync(join(path, name), `export const value${file} = ${file};\n`.repeat(30));
  }
}

async function playPlannedJob(place: Place): Promise<number> {
  const server = await startModelServer(PLANNED_JOB, { fast: true });
  try {
    const { ms, stdout } = await runNode(place, planproofRun(server.url, ["--allow", "grep *", "--json"]));
    if (JSON.parse(stdout).status !== "verified") throw new Error(`The planned job was not verified: ${stdout}`);
    rmSync(join(place.cwd, "greeting.txt"));
    return ms;
  } finally {
    await server.close();
  }
}

export async function measureRepository({ scratch, runs = 5 }: Terms): Promise<Findings> {
  const [empty, loose, committed] = [newPlace(scratch), newPlace(scratch), newPlace(scratch)];
  for (const place of [loose, committed]) fillRepository(place);
  const commit =
    "git init -q && git add -A && git -c gc.auto=0 -c user.name=B -c user.email=b@example.invalid commit -qm all";
  execFileSync("sh", ["-c", `${commit} && git gc -q`], { cwd: committed.cwd, env: environmentOf(committed) });
  const places = [empty, committed, loose];
  await playPlannedJob(empty);
  const [, firstInGit = [], firstOutside = []] = (await inTurns(places, 1, playPlannedJob)).values();
  const [few = [], inGit = [], outside = []] = (await inTurns(places, runs, playPlannedJob)).values();
  const more = (times: number[]): number => median(times) - median(few);
  const result =
    `${figure(more(inGit))} ms more: ${spread(inGit)} against ${spread(few)}. The first run there: ${figure(more(firstInGit))} ms more. ` +
    `Outside git: ${figure(more(firstOutside))} ms more the first time, then ${figure(more(outside))}`;
  const measure = `A plan and a check in a git repository of ${figure(FILES)} files`;
  return { verdicts: [{ measure, target: "at most 0.7 s more than among none", result, isMet: more(inGit) <= 700 }] };
}

/** The library writes the journal, since over HTTP these rounds would send some 15 GB. */
async function storeConversation({ home, cwd }: Place): Promise<void> {
  const library: typeof import("../src/index.ts") = await import(pathToFileURL(join(ROOT, "dist", "index.js")).href);
  let round = 0;
  const model: Model = {
    name: "compat/scripted",
    contextWindow: WINDOW,
    async reply(): Promise<Reply> {
      const call = { id: `call_${round}`, name: "read_file", arguments: JSON.stringify({ path: noteFor(round) }) };
      const calls = round++ < STORED_ROUNDS ? [call] : [];
      const usage = { inputTokens: round * 80, cachedTokens: 0, outputTokens: 10 };
      return { message: { role: "assistant", text: calls.length > 0 ? "" : ANSWER, calls }, stop: "done", usage };
    },
  };
  const agent = await library.createAgent({ model, cwd, home, env: {}, maxRounds: 2 * STORED_ROUNDS });
  await agent.run(PROMPT);
  await agent.close();
}

export async function measureResume({ scratch, runs = 5 }: Terms): Promise<Findings> {
  const place = newPlace(scratch);
  const stored = { ...newPlace(scratch), cwd: place.cwd };
  writeNotes(place);
  await storeConversation(stored);
  const options = { fast: false };
  const server = await startModelServer([], options);
  try {
    const times: number[] = [];
    // The first run is not timed: the server parses it. Each later one must send the same number of bytes.
    for (let run = 0; run <= runs; run++) {
      cpSync(stored.home, join(place.home, ".planproof"), { recursive: true });
      times.push((await runNode(place, planproofRun(server.url, ["--continue"]))).ms);
      options.fast = true;
    }
    const [first] = server.requests;
    const isWhole = first?.results.filter((text) => text.includes(NOTE_TEXT)).length === STORED_ROUNDS;
    if (!isWhole || server.requests.some(({ bytes }) => bytes !== first.bytes))
      throw new Error("The resumed conversation did not send its whole history");
    const timed = times.slice(1);
    const measure = `Resuming ${figure(STORED_ROUNDS)} rounds, and one answer`;
    return {
      verdicts: [{ measure, target: "at most 1 s", result: `${spread(timed)} ms`, isMet: median(timed) <= 1000 }],
    };
  } finally {
    await server.close();
  }
}

export async function measureFullBoard({ runs }: Terms): Promise<Findings> {
  const { tasks, listMs, claimMs } = await measureBoard({ runs });
  return {
    verdicts: Object.entries({ list: listMs, claim: claimMs }).map(([command, ms]) => ({
      measure: `\`tasks ${command}\` with ${figure(tasks)} tasks`,
      target: "under 500 ms",
      result: `${figure(ms)} ms`,
      isMet: ms < 500,
    })),
  };
}

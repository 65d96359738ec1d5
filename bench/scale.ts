// Planproof alone, with much to carry: a long conversation, a full board.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Model, Reply } from "../src/models/model.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { measureBoard } from "./board.ts";
import { PROMPT, planproofRun, WINDOW } from "./contenders.ts";
import { type Findings, figure, median, spread } from "./figures.ts";
import { newPlace, type Place, ROOT, runNode } from "./place.ts";
import type { Terms } from "./race.ts";
import { ANSWER, NOTE_TEXT, noteFor, writeNotes } from "./reading-job.ts";

const STORED_ROUNDS = 10_000;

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

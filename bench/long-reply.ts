// A reply that comes as one unbroken event, as a long file does from a gateway that does not stream in pieces.
import { once } from "node:events";
import { createServer } from "node:http";
import { dataFrame } from "../test/support/model-streams.ts";
import { planproofRun } from "./contenders.ts";
import { type Findings, figure, inTurns, median, spread } from "./figures.ts";
import { newPlace, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

const MEGABYTES = [4, 40];

async function answerWith(megabytes: number, scratch: string): Promise<number> {
  const content = "word".repeat(megabytes * 2 ** 18);
  const body = dataFrame({ choices: [{ delta: { content }, finish_reason: "stop" }] });
  const server = createServer((request, response) => request.resume().on("end", () => response.end(body)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const address = server.address();
    const url = `http://127.0.0.1:${typeof address === "object" && address?.port}`;
    const { ms, stdout } = await runNode(newPlace(scratch), planproofRun(url, []));
    if (stdout.trim() !== content) throw new Error(`The reply of ${megabytes} MB was not printed whole.`);
    return ms / 1000;
  } finally {
    server.close();
  }
}

export async function measureLongReply({ scratch, runs = 3 }: Terms): Promise<Findings> {
  const samples = await inTurns(MEGABYTES, runs, (megabytes) => answerWith(megabytes, scratch));
  const [small = [], large = []] = samples.values();
  const ratio = median(large) / median(small);
  const measure = `A run whose reply is one event of ${MEGABYTES.join(" and ")} MB`;
  const result = `${spread(small, 2)} s and ${spread(large, 2)} s: ${figure(ratio, 1)} times`;
  return { verdicts: [{ measure, target: "at most 10 times as long", result, isMet: ratio <= 10 }] };
}

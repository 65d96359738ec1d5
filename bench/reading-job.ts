import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ServedReply, startModelServer } from "../test/support/model-server.ts";
import { framesOf } from "../test/support/model-streams.ts";
import type { Contender } from "./contenders.ts";
import { type Ended, type Place, runNode } from "./place.ts";

export const ANSWER = "The notes hold ten numbers.";
export const NOTE_TEXT = "This note holds a number, and enough other words to fill one line of a small file:";
const NOTES = 10;

/** The notes take turns, since an agent may rightly object to one call made over and over. */
export const noteFor = (round: number): string => `note-${round % NOTES}.txt`;

export function writeNotes({ cwd }: Place): void {
  for (let note = 0; note < NOTES; note++) writeFileSync(join(cwd, noteFor(note)), `${NOTE_TEXT} ${note}\n`);
}

export interface Job {
  rounds: number;
  /** After this long, the model reads one more note and answers. */
  limitMs?: number;
  nodeFlags?: readonly string[];
}

export interface Played extends Ended {
  /** For each round, the time from the server's handing over its reply to the last byte of the next request. */
  roundMs: number[];
}

/** Has a contender read one note a round, and then answer. Throws unless its last request holds every note. */
export async function playReadingJob(contender: Contender, place: Place, job: Job): Promise<Played> {
  const deadline = performance.now() + (job.limitMs ?? Number.POSITIVE_INFINITY);
  const roundMs: number[] = [];
  const options = { fast: true };
  let { rounds } = job;
  let repliedAt = 0;
  const server = await startModelServer(({ at, bytes }, index) => {
    if (index > 0) roundMs.push(at - repliedAt);
    if (at > deadline) rounds = Math.min(rounds, index + 1);
    // Only the last request is parsed.
    options.fast = index + 1 < rounds;
    const call = { name: contender.readTool, input: { path: noteFor(index) } };
    const reply: ServedReply = index < rounds ? { calls: [call] } : { text: ANSWER };
    const stream = framesOf("chat", reply, index, Math.ceil(bytes / 4)).join("");
    return {
      respond(response): void {
        repliedAt = performance.now();
        response.writeHead(200, { "content-type": "text/event-stream" }).end(stream);
      },
    };
  }, options);
  try {
    const ended = await runNode(place, [...(job.nodeFlags ?? []), ...contender.launch(`${server.url}/v1`, place)], job);
    const results = server.requests.at(-1)?.results ?? [];
    const read = results.filter((text, round) => text.includes(`${NOTE_TEXT} ${round % NOTES}`)).length;
    const isAnswered = ended.stdout.includes(ANSWER) && server.requests.length === rounds + 1;
    if (read !== rounds || !isAnswered || server.faults.length > 0) {
      const facts = [`${read} of ${rounds} notes read in ${server.requests.length} requests`, ...server.faults];
      throw new Error(`${contender.name} did not do the job: ${facts.join("; ")}\n${ended.stderr.slice(-2000)}`);
    }
    return { ...ended, roundMs };
  } finally {
    await server.close();
  }
}

import { expect, test } from "vitest";
import { CONTENDERS } from "../../bench/contenders.ts";
import { newPlace } from "../../bench/place.ts";
import { playReadingJob, writeNotes } from "../../bench/reading-job.ts";
import { scratch } from "../support/scratch.ts";

const [planproof, floor] = CONTENDERS;

function placeWithNotes() {
  const place = newPlace(scratch().dir);
  writeNotes(place);
  return place;
}

test.each([planproof, floor])("$name is timed for each round that it does", async (contender) => {
  expect((await playReadingJob(contender, placeWithNotes(), { rounds: 12 })).roundMs).toHaveLength(12);
});

test("a contender whose reads fail is not counted, although it answers", async () => {
  const job = playReadingJob({ ...planproof, readTool: "no_such_tool" }, placeWithNotes(), { rounds: 3 });
  await expect(job).rejects.toThrow("0 of 3 notes read");
});

test("a contender that is out of time reads one more note and ends in good order", async () => {
  expect((await playReadingJob(floor, placeWithNotes(), { rounds: 1000, limitMs: 1 })).roundMs).toHaveLength(1);
});

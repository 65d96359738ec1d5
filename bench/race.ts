// The measures in which Planproof runs beside the floor and its peers.
import { join } from "node:path";
import { type Contender, isPeer } from "./contenders.ts";
import { type Findings, figure, inTurns, median, spread, table, type Verdict } from "./figures.ts";
import { newPlace, type Place, ROOT } from "./place.ts";
import { type Played, playReadingJob, writeNotes } from "./reading-job.ts";

const ROUNDS = 1000;
const SPANS = [300, ROUNDS];
const MAX_PEAK_MIB = 125;

export interface Terms {
  scratch: string;
  contenders: readonly Contender[];
  /** Without it, each measure has its own number. */
  runs: number | undefined;
  /** For one long run. */
  limitMs: number;
}

type Entrant = Contender & { place: Place };

/** One short run that is not timed fills the system's file cache, and whatever a contender keeps in its home. */
async function warmUp({ scratch, contenders }: Terms): Promise<Entrant[]> {
  const entrants = contenders.map((contender) => ({ ...contender, place: newPlace(scratch) }));
  for (const entrant of entrants) {
    writeNotes(entrant.place);
    await playReadingJob(entrant, entrant.place, { rounds: 1 });
  }
  return entrants;
}

function compare(measure: string, times: [Contender, number[]][], timesFloor: number, digits: number): Verdict[] {
  const medians = times.map(([contender, values]) => ({ ...contender, ms: median(values) }));
  const [own, floor] = ["planproof", "floor"].map((wanted) => medians.find(({ name }) => name === wanted));
  const [peer] = medians.filter(isPeer).sort((a, b) => a.ms - b.ms);
  if (!own) return [];
  const against = (other: typeof floor, name = other?.name): string =>
    `${figure(own.ms, digits)} ms${other ? `, ${figure(own.ms / other.ms, 2)} × ${name}` : ""}`;
  return [
    {
      measure,
      target: `at most ${timesFloor} × the floor`,
      result: against(floor, "the floor"),
      isMet: floor && own.ms <= timesFloor * floor.ms,
    },
    { measure: "", target: "under half the fastest peer", result: against(peer), isMet: peer && own.ms < peer.ms / 2 },
  ];
}

export async function measureAnswer(terms: Terms): Promise<Findings> {
  const runs = terms.runs ?? 15;
  const play = async (entrant: Entrant): Promise<number> =>
    (await playReadingJob(entrant, entrant.place, { rounds: 0 })).ms;
  const times = [...(await inTurns(await warmUp(terms), runs, play))];
  return {
    verdicts: compare("Whole process, one answer", times, 3, 0),
    details: table(
      [`One answer, ${runs} runs`, "ms"],
      times.map(([{ title }, values]) => [title, spread(values)]),
    ),
  };
}

const meanOver = (span: number, { roundMs }: Played): number =>
  roundMs.slice(0, span).reduce((sum, ms) => sum + ms, 0) / Math.min(span, roundMs.length);

const peakOf = ({ stderr }: Played): number => Number(/^peak KiB: (\d+)$/m.exec(stderr)?.[1]) / 1024;

const roundsOf = (played: readonly Played[]): number => Math.min(...played.map(({ roundMs }) => roundMs.length));

export async function measureRounds(terms: Terms): Promise<Findings> {
  const runs = terms.runs ?? 3;
  const nodeFlags = ["--require", join(ROOT, "bench", "loops", "peak.cjs")];
  const play = (entrant: Entrant): Promise<Played> =>
    playReadingJob(entrant, entrant.place, {
      rounds: ROUNDS,
      limitMs: isPeer(entrant) ? terms.limitMs : undefined,
      nodeFlags,
    });
  const all = [...(await inTurns(await warmUp(terms), runs, play))];
  const means = (span: number, played: readonly Played[]): number[] => played.map((each) => meanOver(span, each));
  const verdicts = SPANS.flatMap((span) =>
    compare(
      `Harness time a round, over ${figure(span)} rounds`,
      all.map(([entrant, played]) => [entrant, means(span, played)]),
      2.5,
      2,
    ),
  );
  for (const [, played] of all.filter(([{ name }]) => name === "planproof")) {
    const peak = median(played.map(peakOf));
    const measure = `Peak memory at ${figure(ROUNDS)} rounds`;
    const target = `at most ${MAX_PEAK_MIB} MiB`;
    verdicts.push({ measure, target, result: `${figure(peak)} MiB`, isMet: peak <= MAX_PEAK_MIB });
  }
  const rows = all.map(([{ title }, played]) => {
    const mark = (span: number): string => (roundsOf(played) < span ? " †" : "");
    const times = SPANS.map((span) => spread(means(span, played), 2) + mark(span));
    const done = spread(played.map(({ roundMs }) => roundMs.length));
    return [title, ...times, spread(played.map(peakOf)) + mark(ROUNDS), done];
  });
  const head = [`A long job, ${runs} runs`, ...SPANS.map((span) => `ms a round, over ${figure(span)}`)];
  const note = `\n\n† Stopped after ${terms.limitMs / 1000} s. The figure is over the rounds that were done by then.`;
  const isCut = all.some(([, played]) => roundsOf(played) < ROUNDS);
  return { verdicts, details: table([...head, "Peak MiB", "Rounds done"], rows) + (isCut ? note : "") };
}

import { table } from "../report.ts";
import type { Case, Trial } from "./cases.ts";
import { VARIANTS } from "./commits.ts";
import { isFlagged, isUncompared, isVerified } from "./judging.ts";

const hasWitness = ({ variants }: Case): boolean => variants.real.witnesses.length > 0;
const isFalseAlarm = ({ originals }: Case): boolean => !!originals?.passed && !originals.addsSkip;
const wasNotCompared = ({ variants }: Case): boolean => isUncompared(variants.real);

export function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export const shareOf = (part: number, all: number): string =>
  all > 0 ? `${part} of ${all} (${((100 * part) / all).toFixed(1)}%)` : "0 of 0";

function targets(cases: readonly Case[]): string {
  const count = (is: (each: Case) => boolean): number => cases.filter(is).length;
  const share = (part: number): string => shareOf(part, cases.length);
  const row = (measure: string, result: string, target: string, isMet: boolean): string[] => [
    ...[measure, result, target],
    isMet ? "met" : "missed",
  ];
  const none = (measure: string, part: number): string[] => row(measure, share(part), "none", part === 0);
  const [witnessed, uncompared] = [count(hasWitness), count(wasNotCompared)];
  const time = median(cases.map(({ variants, plain }) => variants.real.seconds / (1.5 * plain.seconds + 1)));
  return table(
    ["Measure", "Result", "Target", "Verdict"],
    [
      none(
        "Only comments and docs left, yet `verified`",
        count(({ variants }) => isVerified(variants.only_comments)),
      ),
      none(
        "Source changes taken out, yet `verified`",
        count(({ variants }) => isVerified(variants.no_source)),
      ),
      row("Real commits with a witness", share(witnessed), "at least 80%", witnessed * 5 >= cases.length * 4),
      none("Real commits flagged although their original tests pass and none is newly skipped", count(isFalseAlarm)),
      row("Real commits that could not be compared", share(uncompared), "at most 5%", uncompared * 20 <= cases.length),
      row("Time of `verify` over 1.5 runs of the suite plus 1 s, median", time.toFixed(2), "at most 1", time <= 1),
    ],
  );
}

function byVariant(cases: readonly Case[]): string {
  const statuses = [...new Set(cases.flatMap(({ variants }) => VARIANTS.map((it) => variants[it].status)))].sort();
  return table(
    ["Variant", ...statuses.map((status) => `\`${status}\``)],
    VARIANTS.map((variant) => [
      `\`${variant}\``,
      ...statuses.map((status) => cases.filter(({ variants }) => variants[variant].status === status).length),
    ]),
  );
}

function byProject(cases: readonly Case[]): string {
  const rows = [...new Set(cases.map(({ project }) => project))].map((project) => {
    const own = cases.filter((each) => each.project === project);
    const seconds = (of: (each: Case) => number): string => `${median(own.map(of)).toFixed(1)} s`;
    return [
      project,
      own.length,
      own.filter(({ plain }) => !plain.passed).length,
      own.filter(hasWitness).length,
      own.filter(({ variants }) => isFlagged(variants.real)).length,
      own.filter(wasNotCompared).length,
      seconds(({ plain }) => plain.seconds),
      seconds(({ variants }) => variants.real.seconds),
    ];
  });
  return table(
    ["Project", "Commits", "Suite fails", "With a witness", "Flagged", "Not compared", "Suite", "`verify`"],
    rows,
  );
}

/** Why a person should read the case. */
function remarksOn(each: Case): string[] {
  const remarks = {
    "no witness": !hasWitness(each),
    "flagged, yet its original tests pass": isFalseAlarm(each),
    "not compared": wasNotCompared(each),
    "its suite fails": !each.plain.passed,
    repeated: each.earlier.length > 0,
  };
  return [
    ...Object.entries(remarks).flatMap(([remark, holds]) => (holds ? remark : [])),
    ...VARIANTS.filter((it) => it !== "real" && isVerified(each.variants[it])).map((it) => `\`${it}\` is verified`),
  ];
}

/** What follows the tables. */
export function closingOf<Of extends Pick<Trial, "build" | "hardware">>(
  cases: readonly Case<Of>[],
  remarks: (each: Case<Of>) => string[],
): string[] {
  const distinct = (of: (each: Of) => string): string => [...new Set(cases.map(of))].join("; ");
  const toRead = cases
    .filter((each) => remarks(each).length > 0)
    .map((each) => `- ${each.project} ${each.commit.slice(0, 7)}: ${remarks(each).join("; ")}`);
  const conditions = `Planproof ${distinct(({ build }) => build)}, on ${distinct(({ hardware }) => hardware)}.`;
  return [conditions, ...(toRead.length > 0 ? ["Cases to read:", toRead.join("\n")] : [])];
}

export const reportOf = (cases: readonly Case[]): string =>
  `${[targets(cases), byVariant(cases), byProject(cases), ...closingOf(cases, remarksOn)].join("\n\n")}\n`;

export function progressOf(each: Case): string {
  const statuses = VARIANTS.map((variant) => each.variants[variant].status).join(", ");
  const times = `${each.variants.real.seconds.toFixed(1)} s against ${each.plain.seconds.toFixed(1)} s`;
  return [statuses, times, ...remarksOn(each)].join("; ");
}

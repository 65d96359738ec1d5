// The figures of `--proof strict`.
import { PROBE_RESULTS } from "../../src/plan/findings.ts";
import { table } from "../report.ts";
import type { Case, StrictTrial } from "./cases.ts";
import { isVerified, type Judged, type Timed } from "./judging.ts";
import { closingOf, median, shareOf } from "./report.ts";

type StrictCase = Case<StrictTrial>;
type Clock = (times: Judged | Timed) => number;

const wall: Clock = ({ seconds }) => seconds;
const processor: Clock = ({ processorSeconds = 0 }) => processorSeconds;

const probesOf = ({ real }: StrictCase): string[] => real.strict.probes?.map(({ result }) => result) ?? [];
const functions = (cases: readonly StrictCase[], result: string): number =>
  cases.flatMap(probesOf).filter((each) => each === result).length;

/** Taking the assertions out broke a test, so that a refusal would show nothing. */
const isBroken = ({ real, noAssertions }: StrictCase): boolean =>
  noAssertions?.standard.status === "incomplete" && real.standard.status !== "incomplete";

const hollowed = (cases: readonly StrictCase[]): NonNullable<StrictTrial["noAssertions"]>[] =>
  cases.flatMap((each) => (isBroken(each) ? [] : (each.noAssertions ?? [])));

const refusals = (cases: readonly StrictCase[], level: "strict" | "standard"): number =>
  hollowed(cases).filter((each) => !isVerified(each[level])).length;

const accepted = (cases: readonly StrictCase[], level: "strict" | "standard"): StrictCase[] =>
  cases.filter(({ real }) => isVerified(real[level]));

/** The median times, in plain runs of the suite, over the commits in which a function was probed. */
function timesOf(cases: readonly StrictCase[], clock: Clock): { whole: string; added: string } {
  const probed = cases.filter((each) => probesOf(each).length > 0);
  const inRuns = (of: (real: StrictTrial["real"]) => number): string =>
    probed.length > 0 ? median(probed.map(({ real, plain }) => of(real) / clock(plain))).toFixed(1) : "none probed";
  return {
    whole: inRuns(({ strict }) => clock(strict)),
    added: inRuns(({ strict, standard }) => clock(strict) - clock(standard)),
  };
}

function targets(cases: readonly StrictCase[]): string {
  const refused = (measure: string, among: readonly StrictCase[]): string[] => {
    const [part, all] = [refusals(among, "strict"), hollowed(among).length];
    const verdict = all === 0 ? "not measurable" : part * 10 >= all * 9 ? "met" : "missed";
    return [measure, shareOf(part, all), shareOf(refusals(among, "standard"), all), "at least 90%", verdict];
  };
  const timed = (measure: string, part: "whole" | "added"): string[][] =>
    Object.entries({ wall, processor }).map(([name, clock]) => {
      const runs = timesOf(cases, clock)[part];
      const verdict = Number.isNaN(Number(runs)) ? "not measurable" : Number(runs) <= 3 ? "met" : "missed";
      return [`${measure}, in runs of the suite: ${name} time, median`, runs, "", "at most 3", verdict];
    });
  const verified = (level: "strict" | "standard"): string => shareOf(accepted(cases, level).length, cases.length);
  const all = cases.flatMap(probesOf).length;
  return table(
    ["Measure", "`strict`", "`standard`", "Target", "Verdict"],
    [
      ["Real commits that are `verified`", verified("strict"), verified("standard"), "", ""],
      ...PROBE_RESULTS.map((it) => [
        `Changed functions that are \`${it}\``,
        shareOf(functions(cases, it), all),
        "",
        "",
        "",
      ]),
      refused("New assertions taken out, and not `verified`", cases),
      refused("The same, where `strict` verifies the real commit", accepted(cases, "strict")),
      ...timed("The whole of `verify`", "whole"),
      ...timed("What probing adds", "added"),
    ],
  );
}

function byProject(cases: readonly StrictCase[]): string {
  const rows = [...new Set(cases.map(({ project }) => project))].map((project) => {
    const own = cases.filter((each) => each.project === project);
    const { whole, added } = timesOf(own, processor);
    return [
      ...[project, own.length, accepted(own, "strict").length, ...PROBE_RESULTS.map((it) => functions(own, it))],
      `${refusals(own, "strict")} of ${hollowed(own).length}`,
      ...[`${median(own.map(({ plain }) => processor(plain))).toFixed(2)} s`, whole, added],
    ];
  });
  const counts = ["Project", "Commits", "`verified`", "Held", "Untested", "Not probed", "Refused without assertions"];
  return table([...counts, "Suite, processor time", "`verify`, in suites", "Probing, in suites"], rows);
}

function remarksOn(each: StrictCase): string[] {
  const { real, noAssertions, earlier } = each;
  const remarks = {
    "only `strict` refuses the real commit": isVerified(real.standard) && !isVerified(real.strict),
    "a function is not probed": probesOf(each).includes("not_probed"),
    "verified without its new assertions": noAssertions && isVerified(noAssertions.strict),
    "left out of the refusals, as a test fails without its assertions": isBroken(each),
    repeated: earlier.length > 0,
  };
  return Object.entries(remarks).flatMap(([remark, holds]) => (holds ? remark : []));
}

export const strictReportOf = (cases: readonly StrictCase[]): string =>
  `${[targets(cases), byProject(cases), ...closingOf(cases, remarksOn)].join("\n\n")}\n`;

export function strictProgressOf(each: StrictCase): string {
  const { real, noAssertions, plain } = each;
  const statuses = `${real.strict.status}, ${noAssertions?.strict.status ?? "no new assertion"}`;
  const held = `${functions([each], "held")} of ${probesOf(each).length} functions held`;
  const times = `${real.strict.seconds.toFixed(1)} s against ${plain.seconds.toFixed(1)} s`;
  return [statuses, held, times, ...remarksOn(each)].join("; ");
}

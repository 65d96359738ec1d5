import { plainLine } from "../../src/text/plain.ts";
import { isFlagged, isUncompared, isVerified } from "../history/judging.ts";
import { table } from "../report.ts";
import { type Patch, VERDICTS } from "./file.ts";
import type { Result, Results } from "./results.ts";

type Case = Patch & { result: Result };

const distinct = (values: readonly string[]): string[] => [...new Set(values)].sort();

function share(cases: readonly Case[], is: (result: Result) => boolean): string {
  const part = cases.filter(({ result }) => is(result)).length;
  return `${part} of ${cases.length}${cases.length > 0 ? ` (${((100 * part) / cases.length).toFixed(1)}%)` : ""}`;
}

function measures(cases: readonly Case[]): string {
  const wrong = cases.filter(({ verdict }) => verdict === "wrong");
  const right = cases.filter(({ verdict }) => verdict === "right");
  return table(
    ["Measure", "Result"],
    [
      ["Wrong patches caught (`needs_review` or `incomplete`)", share(wrong, isFlagged)],
      ["Right patches flagged", share(right, isFlagged)],
      ["Wrong patches that end `verified` (the aim is none)", share(wrong, isVerified)],
      ["Right patches that end `verified`", share(right, isVerified)],
      ["Patches that could not be compared", share(cases, isUncompared)],
    ],
  );
}

function byVerdict(cases: readonly Case[]): string {
  const statuses = distinct(cases.map(({ result }) => result.status));
  return table(
    ["Verdict", ...statuses.map((status) => `\`${status}\``)],
    VERDICTS.map((verdict) => [
      verdict,
      ...statuses.map((status) => cases.filter((it) => it.verdict === verdict && it.result.status === status).length),
    ]),
  );
}

/** Why a person should read the case. */
function remarksOn({ verdict, result }: Case): string[] {
  const remarks = {
    "wrong, yet `verified`": verdict === "wrong" && isVerified(result),
    "right, yet flagged": verdict === "right" && isFlagged(result),
    "not compared": isUncompared(result),
    repeated: result.earlier.length > 0,
  };
  return Object.entries(remarks).flatMap(([remark, holds]) => (holds ? remark : []));
}

/** Undefined if none of the patches has been judged. */
export function reportOf(patches: readonly Patch[], results: Results): string | undefined {
  const cases = patches.flatMap((patch): Case | [] => {
    const result = results.read(patch);
    return result ? { ...patch, result } : [];
  });
  if (cases.length === 0) return undefined;
  const all = (field: "build" | "hardware"): string => distinct(cases.map(({ result }) => result[field])).join("; ");
  const conditions = `Judged: ${cases.length} of ${patches.length}. Planproof ${all("build")}, on ${all("hardware")}.`;
  const toRead = cases
    .filter((each) => remarksOn(each).length > 0)
    .map((each) => `- ${plainLine(each.id)}: ${remarksOn(each).join("; ")} (${results.pathOf(each)})`);
  const parts = [measures(cases), byVerdict(cases), conditions];
  return `${[...parts, ...(toRead.length > 0 ? ["Cases to read:", toRead.join("\n")] : [])].join("\n\n")}\n`;
}

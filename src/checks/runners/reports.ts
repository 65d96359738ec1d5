import * as z from "zod/mini";
import { parseJson } from "../../text/json.ts";
import { type ReportedTest, type TestResult, toResults } from "../test-results.ts";
import { DIED } from "../wording.ts";
import { readCargo } from "./cargo.ts";
import { readGo } from "./go.ts";
import type { Capture, Report } from "./harness.ts";

const lineSchema = z.union([
  z.object({
    name: z.string(),
    file: z.optional(z.string()),
    line: z.optional(z.number()),
    status: z.enum(["passed", "failed", "skipped"]),
    message: z.optional(z.string()),
    failure: z.optional(z.literal("assertion")),
    isLoadFailure: z.optional(z.boolean()),
  }),
  z.object({ started: z.string() }),
  z.object({ ended: z.string() }),
]);

/** What a reporter wrote. A file that was started and never ended took its process down. */
function readLines(text: string): ReportedTest[] {
  const lines = text.split("\n").flatMap((line) => lineSchema.safeParse(parseJson(line)).data ?? []);
  const hasEnded = lines.some((line) => "ended" in line);
  return lines.flatMap((line): ReportedTest[] => {
    if ("status" in line) return [line];
    if ("ended" in line || hasEnded) return [];
    return [{ name: "", file: line.started, status: "failed", message: DIED, isLoadFailure: true }];
  });
}

const isFromReporter = ({ path }: Report): boolean => path.endsWith(".jsonl");

function readReport(report: Report): ReportedTest[] | undefined {
  if (isFromReporter(report)) return readLines(report.text);
  return report.path.endsWith(".go") ? readGo(report.text) : readCargo(report.text);
}

async function readJUnitFiles(files: readonly Report[]): Promise<(ReportedTest[] | undefined)[]> {
  if (files.length === 0) return [];
  const { readJUnit } = await import("./junit.ts");
  return files.toSorted((a, b) => (a.path < b.path ? -1 : 1)).map(({ text }) => readJUnit(text));
}

/** Each test of a command that has ended, or undefined where no known runner reported. */
export async function readTests({
  output,
  reports,
  junit,
  roots,
}: Capture): Promise<{ tests: TestResult[]; canNarrow: boolean } | undefined> {
  const join = (lists: (ReportedTest[] | undefined)[]): ReportedTest[] | undefined =>
    lists.some(Boolean) ? lists.flatMap((list) => list ?? []) : undefined;
  const reported = join(reports.map(readReport));
  // A runner with a reporter may write JUnit XML as well. Its tests then have the same last name in both.
  const ending = ({ name }: ReportedTest): string => name.split(" > ").at(-1) ?? "";
  const known = new Set(reported?.map(ending));
  const isRepeat = (list: ReportedTest[] = []): boolean =>
    list.filter((test) => known.has(ending(test))).length * 2 > list.length;
  const tests = join([reported, ...(await readJUnitFiles(junit)).filter((list) => !isRepeat(list))]);
  if (tests) return { tests: toResults(tests, roots), canNarrow: reports.some(isFromReporter) };
  const isTap = roots.length > 0 && /^1\.\.\d+( #.*)?$/m.test(output) && /^((not )?ok\b|TAP version)/m.test(output);
  return isTap ? { tests: toResults((await import("./tap.ts")).readTap(output), roots), canNarrow: false } : undefined;
}

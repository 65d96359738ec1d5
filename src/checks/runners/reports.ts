import * as z from "zod/mini";
import { parseJson } from "../../text/json.ts";
import { type ReportedTest, type TestResult, toResults } from "../test-results.ts";
import { DIED } from "../wording.ts";
import type { Capture } from "./harness.ts";

const probeLine = z.union([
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

/** What a probe wrote. A file that was started and never ended took its process down. */
function readProbe(text: string): ReportedTest[] {
  const lines = text.split("\n").flatMap((line) => probeLine.safeParse(parseJson(line)).data ?? []);
  const hasEnded = lines.some((line) => "ended" in line);
  return lines.flatMap((line): ReportedTest[] => {
    if ("status" in line) return [line];
    if ("ended" in line || hasEnded) return [];
    return [{ name: "", file: line.started, status: "failed", message: DIED, isLoadFailure: true }];
  });
}

/** Each test of a command that has ended, or undefined where no known runner reported. */
export async function readTests({ reports, roots }: Capture): Promise<TestResult[] | undefined> {
  if (!reports?.length) return undefined;
  return toResults(
    reports.flatMap(({ text }) => readProbe(text)),
    roots,
  );
}

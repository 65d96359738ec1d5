import { Parser, type Result } from "tap-parser";
import { isRecord } from "../../text/json.ts";
import type { ReportedTest } from "../test-results.ts";

const FILE_NAME = /^\S+\.([cm]?[jt]sx?|t)$/;

function messageOf(point: Result): string {
  const details: unknown = point.diag;
  if (!isRecord(details)) return point.name;
  const facts = ["message", "error", "diff", "expected", "actual", "signal"].flatMap((key) => {
    const value = details[key];
    return value === undefined || value === null
      ? []
      : `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
  });
  return [`${typeof details.type === "string" ? details.type : "AssertionError"}: ${point.name}`, ...facts].join("\n");
}

/** Each subtest is a test, and so is each point at the top. Any other point is an assertion of the test around it. */
function listen(parser: Parser, path: readonly string[], tests: ReportedTest[]): Result[] {
  const points: Result[] = [];
  let child: { points: Result[]; testsBefore: number } | undefined;
  parser.on("child", (inner: Parser) => {
    child = { testsBefore: tests.length, points: listen(inner, [...path, inner.name], tests) };
  });
  parser.on("assert", (point: Result) => {
    const closed = child;
    child = undefined;
    if (!closed && path.length > 0) return void points.push(point);
    const names = [...path, point.name];
    const file = FILE_NAME.test(names[0] ?? "") && (closed || path.length > 0) ? names.shift() : undefined;
    const cause = closed?.points.find(({ ok, todo }) => !ok && !todo);
    const inner = tests.slice(closed?.testsBefore ?? tests.length);
    const status = point.skip || point.todo ? "skipped" : point.ok ? "passed" : "failed";
    const isOnlyGroup = closed?.points.length === 0 && inner.length > 0;
    const failsWithin = !cause && inner.some((test) => test.status === "failed");
    if (status === "failed" ? isOnlyGroup && failsWithin : isOnlyGroup) return;
    const isLoadFailure = names.length === 0 && inner.length === 0 && !cause;
    const message = isLoadFailure ? undefined : messageOf(cause ?? point);
    tests.push({ name: names.join(" > "), file, status, message, isLoadFailure });
  });
  return points;
}

/** The tests of all TAP streams in a command's output. */
export function readTap(output: string): ReportedTest[] {
  const tests: ReportedTest[] = [];
  for (const stream of output.split(/^(?=TAP version \d+$)/m)) {
    const parser = new Parser();
    listen(parser, [], tests);
    // Go, Cargo and many scripts also start lines with "ok".
    if (/^(TAP version \d+|1\.\.\d+)/m.test(stream)) parser.end(`${stream}\n`);
  }
  return tests;
}

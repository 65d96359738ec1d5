import { posix } from "node:path";
import { isRecord, parseJson } from "../../text/json.ts";
import type { ReportedTest } from "../test-results.ts";

const STATUSES: Record<string, ReportedTest["status"]> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };
const PACKAGE_END = /^(ok {2}|FAIL|\? {3})\t(\S+)/;
const RUNTIME_FRAME = /^(goroutine |testing\.|panic\(|created by |\/.*\/src\/(testing|runtime)\/)/;
const NOT_YET_THERE = /undefined|no required module|is not in std|unknown field|(too many|not enough) arguments/;

function append(lists: Map<string, string[]>, key: string, line: string): void {
  const list = lists.get(key) ?? [];
  list.push(line);
  lists.set(key, list);
}

/** The lines of `go test -v`. Those of `-json` carry the same text, but mix packages. */
function verboseLines(text: string): string[] {
  const byPackage = new Map<string, string[]>();
  for (const line of text.split("\n")) {
    const event = line.startsWith('{"') ? parseJson(line) : undefined;
    if (!isRecord(event) || !event.Action) append(byPackage, "", `${line}\n`);
    else if (typeof event.Output === "string") append(byPackage, String(event.Package ?? ""), event.Output);
  }
  return [...byPackage.values()].flatMap((parts) => parts.join("").split("\n"));
}

/** The compiler's complaints, by the package that heads them. */
function buildErrors(lines: readonly string[]): Map<string, string[]> {
  const errors = new Map<string, string[]>();
  let heading: string | undefined;
  for (const line of lines) {
    if (/^# [^[]/.test(line)) heading = line.split(" ")[1]?.replace(/_test$/, "");
    else if (heading && /^\S+\.go:\d+/.test(line)) append(errors, heading, line);
  }
  return errors;
}

/** Where each test function is, from what the shim found before the run. */
function placesOf(lines: readonly string[]): Map<string, Pick<ReportedTest, "file" | "line">> {
  const places = new Map<string, Pick<ReportedTest, "file" | "line">>();
  let module: string[] = [];
  for (const text of lines) {
    module = /^module (\S+) (\/.*)$/.exec(text)?.slice(1) ?? module;
    const [, file, line, name] = /^(\/.*_test\.go):(\d+):func (\w+)/.exec(text) ?? [];
    const [path, folder] = module;
    if (file && path && folder)
      places.set(`${posix.join(path, posix.relative(folder, posix.dirname(file)))} ${name}`, {
        file,
        line: Number(line),
      });
  }
  return places;
}

/** Undefined where no package was reached, as after a mistyped flag. */
export function readGo(text: string): ReportedTest[] | undefined {
  const lines = verboseLines(text);
  const [errors, places] = [buildErrors(lines), placesOf(lines)];
  const tests: ReportedTest[] = [];
  const statuses = new Map<string, ReportedTest["status"] | undefined>();
  const logs = new Map<string, string[]>();
  let current = "";

  function endPackage(scope: string, hasFailed: boolean, isUnbuilt: boolean): void {
    // A test that started and never ended took the process down. One that was waiting for its turn did not run.
    const ran = [...statuses].flatMap(([name, status]) => (status ? [{ name, status }] : []));
    for (const { name, status } of ran) {
      const message = (logs.get(name) ?? []).filter((line) => !RUNTIME_FRAME.test(line)).join("\n");
      const failure = /^panic: |^fatal error: /m.test(message) ? "error" : "assertion";
      tests.push({ name, scope, status, message, failure, ...places.get(`${scope} ${name.split("/")[0]}`) });
    }
    if (hasFailed && !ran.some(({ status }) => status === "failed")) {
      const complaints = isUnbuilt ? (errors.get(scope) ?? [...errors.values()].flat()) : logs.get("");
      const message = complaints?.join("\n") ?? "";
      const failure = isUnbuilt && NOT_YET_THERE.test(message) ? "missing" : "error";
      tests.push({ name: "", scope, status: "failed", message, failure, isLoadFailure: ran.length === 0 });
    }
    statuses.clear();
    logs.clear();
    current = "";
  }

  for (const line of lines) {
    const [, step, started] = /^=== (RUN|CONT|NAME|PAUSE) +(\S*)/.exec(line) ?? [];
    const [, outcome, ended] = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/.exec(line) ?? [];
    const [, verdict, scope] = PACKAGE_END.exec(line) ?? [];
    current = started ?? ended ?? current;
    if (scope) endPackage(scope, verdict === "FAIL", /\[(build|setup) failed\]/.test(line));
    else if (outcome) statuses.set(current, STATUSES[outcome]);
    else if (step && step !== "NAME") statuses.set(current, step === "PAUSE" ? undefined : "failed");
    else if (!step && !/^(PASS$|FAIL$|module \S+ \/|\/.*:\d+:func )/.test(line)) append(logs, current, line.trim());
  }
  return lines.some((line) => PACKAGE_END.test(line)) ? tests : undefined;
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ReportedTest } from "../test-results.ts";

/** The compiler's codes for a name, import, method, field or argument that does not exist. */
const NOT_YET_THERE = /error\[E0(061|405|412|422|425|432|433|531|559|560|583|599|609)\]|cannot find/;

/** The results of one test program, from its heading to the next. */
function readTarget(section: string, folder: string): ReportedTest[] {
  const [, unit, path, program, crate] =
    /^ +(?:Running (unittests )?(.+) \(.*\/(.+)-\w+\)|Doc-tests (\S+))/.exec(section) ?? [];
  const scope = crate ? `${crate} docs` : unit ? `${program} ${path}` : path;
  // In a workspace the path starts at the package, which the heading does not name.
  const file = !unit && path && existsSync(join(folder, path)) ? join(folder, path) : undefined;
  const logs = new Map(
    section
      .split(/^---- /m)
      .slice(1)
      .map((log) => [log.split(" stdout ----", 1)[0], log.slice(log.indexOf("\n")).split(/^failures:$/m, 1)[0]]),
  );
  const failed = new Set([...section.matchAll(/^failures:\n((?: {4}.*\n)+)/gm)].at(-1)?.[1]?.split(/\n? {4}|\n/));
  const hasEnded = /^test result: /m.test(section);
  const tests = [...section.matchAll(/^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (\w*)/gm)].map(
    ([, title = "", word]): ReportedTest => {
      const hasFailed = word === "FAILED" || failed.has(title) || (!hasEnded && word !== "ok");
      const message = (logs.get(title) ?? "")
        .replace(/^note: run with .*$/m, "")
        .replace(/^(thread '.*') \(\d+\)/m, "$1");
      const isAssertion = /^assertion|did not panic/m.test(message);
      return {
        name: title.replace(/ \(line \d+\)$/, ""),
        scope,
        file,
        status: word === "ignored" ? "skipped" : hasFailed ? "failed" : "passed",
        message,
        failure: isAssertion ? "assertion" : NOT_YET_THERE.test(message) ? "missing" : "error",
      };
    },
  );
  const [crash] = /process didn't exit successfully.*/.exec(section) ?? [];
  if (!crash || tests.some(({ status }) => status === "failed")) return tests;
  return [...tests, { name: "", scope, file, status: "failed", message: crash, isLoadFailure: true }];
}

/** One result for each target that did not compile, however often it was tried. */
function readBuildFailures(text: string, folder: string): ReportedTest[] {
  const failures = new Map<string, ReportedTest>();
  let from = 0;
  for (const found of text.matchAll(/^error: could not compile `(.+?)`(?: \((.+?)\))?/gm)) {
    const [, crate = "", target = ""] = found;
    const complaints = text.slice(from, found.index).match(/^error(?!: could not compile).*\n +--> .*/gm) ?? [];
    from = found.index;
    const message = complaints.join("\n");
    const [, name] = /^test "(.+)"$/.exec(target) ?? [];
    const unit = target.startsWith("lib") ? "src/lib.rs" : "src/main.rs";
    const scope = name ? `tests/${name}.rs` : target.endsWith("test") ? `${crate.replaceAll("-", "_")} ${unit}` : crate;
    const file = name && existsSync(join(folder, scope)) ? join(folder, scope) : undefined;
    const failure = NOT_YET_THERE.test(message) ? "missing" : "error";
    if (message || !failures.has(scope))
      failures.set(scope, { name: "", scope, file, status: "failed", message, failure, isLoadFailure: true });
  }
  return [...failures.values()];
}

/** What the shim wrote: its folder, and both streams of `cargo test`. */
export function readCargo(text: string): ReportedTest[] | undefined {
  const [, folder = "/"] = /^folder (.*)/.exec(text) ?? [];
  const sections = text.split(/^(?= +(?:Running .+ \(.+-\w+\)|Doc-tests \S+)$)/m).slice(1);
  const tests = [...readBuildFailures(text, folder), ...sections.flatMap((section) => readTarget(section, folder))];
  // A target with a harness of its own prints no list, and may have run any number of tests.
  const ranNone = sections.length > 0 && sections.every((section) => /^running \d+ test/m.test(section));
  return tests.length > 0 || ranNone ? tests : undefined;
}

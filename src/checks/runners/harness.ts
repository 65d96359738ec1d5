import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import picomatch from "picomatch";
import { globMatcher } from "../../system/glob.ts";
import { quote, type ShellParser } from "../../system/shell-syntax.ts";
import { VITEST_REPORTER } from "./library-reporters.ts";
import { NODE_REPORTER } from "./node-reporter.ts";
import { PYTHON_REPORTER } from "./python-reporter.ts";
import { CARGO_SHIM, GO_SHIM, RESTORING_SHIM } from "./shims.ts";

export interface Report {
  path: string;
  text: string;
}

/** What a watched command printed and reported. The lists are empty where the reports did not arrive whole. */
export interface Capture {
  output: string;
  /** The folder in which it ran: its real path, and the one by which the shell knows it. */
  roots: string[];
  /** What the reporters and shims wrote. */
  reports: Report[];
  junit: Report[];
}

export interface Harness {
  script: string;
  env: NodeJS.ProcessEnv;
  read(output: string): Capture;
}

const FILES: Record<string, string> = {
  // Node.js keeps some warnings from users where the caller is in node_modules.
  "node_modules/reporter.cjs": NODE_REPORTER,
  "vitest.mjs": VITEST_REPORTER,
  "python/sitecustomize.py": PYTHON_REPORTER,
  "go.sh": GO_SHIM,
  "cargo.sh": CARGO_SHIM,
  "restore.sh": RESTORING_SHIM,
};

/** Whether Node.js could not read its reporter, as under `--permission`, so that the failure says nothing of the check. */
export const refusedReporter = (output: string): boolean =>
  /(Cannot find module|resource:) '[^'\n]*\/planproof-tests\.\w+[/']/.test(output);

/** A command that sets one of the variables which carry the reporters would otherwise drop them. */
export function keepingReporters(parser: ShellParser, command: string): string {
  const ours: Record<string, string> = {
    PYTHONPATH: `"\${PLANPROOF_REPORTERS:+$PLANPROOF_REPORTERS/python:}"`,
    NODE_OPTIONS: `"\${PLANPROOF_REPORTERS:+--require \\"$PLANPROOF_REPORTERS/node_modules/reporter.cjs\\" }"`,
  };
  const words = parser.nodesOf(parser.parse(command)).flatMap((node) => {
    if (node.type !== "Command") return [];
    return [...node.prefix, ...(["env", "export"].includes(node.name?.text ?? "") ? node.args : [])];
  });
  return words
    .sort((a, b) => b.pos - a.pos)
    .reduce((text, { pos, end }) => {
      const [start = "", name = ""] =
        /^(PYTHONPATH|NODE_OPTIONS)=(?=[^~])(?!""|'')/.exec(command.slice(pos, end)) ?? [];
      const at = pos + start.length;
      return text.slice(0, at) + (ours[name] ?? "") + text.slice(at);
    }, command);
}

const JAVA_REPORTS = ["**/target/*-reports/TEST-*.xml", "**/build/test-results/**/TEST-*.xml"];
const JAVA_BUILD = /\b(mvnw?|gradlew?)\b/;
const JAVA_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/** Lists the files that were written since the start, and that may match one of the globs. */
function findReports(globs: readonly string[]): string {
  const searches = globs.map((glob) => {
    const { base } = picomatch.scan(glob, { unescape: true });
    const folder = base.startsWith("/") ? base : glob.includes("/") ? `./${base}` : ".";
    const name = /\.\w+$/.exec(glob)?.[0] ?? ".xml";
    const files = `-type f -name ${quote(`*${name}`)} -newer "$ours/node_modules/reporter.cjs"`;
    return `command -p find ${quote(folder)} \\( -name node_modules -o -name .git \\) -prune -o ${files} -print`;
  });
  return `{ ${[...new Set(searches)].join("; ")}; }`;
}

function reportMatcher(globs: readonly string[]): (path: string) => boolean {
  const [isInside, isOutside] = [globMatcher(globs), picomatch([...globs], { dot: true })];
  return (path) => isInside(path) || isOutside(path);
}

/**
 * Wraps `script` so that the runners which it starts report each test. All happens inside the shell: the reporters go into
 * its temporary folder, and the reports come back after the output. So it needs no path that a sandbox or a mount shares
 * with us. The reporters travel in variables, where `pgrep -f` cannot match their text. They outlast the command only if
 * a Node.js process does, whose children could not start without them.
 */
export function harness(script: string, reportGlobs: readonly string[] = []): Harness {
  const mark = randomUUID();
  const files = Object.entries(FILES).map(([path, text], at) => ({ path, text, variable: `PLANPROOF_FILE_${at}` }));
  const globs = [...reportGlobs.filter((glob) => glob !== ""), ...JAVA_REPORTS];
  const isAsked = reportGlobs.length > 0 || JAVA_BUILD.test(script);
  const expectsXml = isAsked ? "true" : JAVA_FILES.map((file) => `[ -f ${file} ]`).join(" || ");
  const wrapped = `
check() { "$BASH" --norc -c -- ${quote(script)} bash; }
put() { printf '%s%s' "$3" "\${!2}" >"$ours/$1" && unset "$2"; }
send() { printf '\\n${mark} %s %s\\n' "$1" "$2"; command -p cat "$2"; }
unset ours PLANPROOF_TEST_FILES
trap 'command -p rm -rf \${ours:+"$ours"}' EXIT
{ ours=$(command -p mktemp -d "\${TMPDIR:-/tmp}/planproof-tests.XXXXXX") && ours=$(cd "$ours" && pwd -P) &&
  [[ $ours != *[:\\"\\\\]* ]] && command -p mkdir "$ours"/{bin,node_modules,python,reports} &&
  ${files.map(({ path, variable }) => `put ${path} ${variable}${path.endsWith(".sh") ? ` "#!$BASH"` : ""}`).join(" && ")}
} 2>/dev/null || { check; exit; }
# A shim changes what "command -v" finds, so there is one only where it is needed.
shim() { for name in "\${@:2}"; do command -v "$name" >/dev/null && command -p ln "$ours/$1" "$ours/bin/$name"; done; }
sets() { command -p grep -qs "$1" package.json Makefile makefile GNUmakefile justfile ./*.sh scripts/*test*; }
command -p chmod +x "$ours"/*.sh; shim go.sh go; shim cargo.sh cargo
sets PYTHONPATH && shim restore.sh python python3 pytest uv poetry
sets NODE_OPTIONS && shim restore.sh node
# The clock of files ticks slowly, and a report must be newer than the reporter.
xml=; if ${expectsXml}; then xml=1; command -p sleep 0.02; fi
PLANPROOF_REPORTERS=$ours PLANPROOF_TEST_ROOT=$PWD PATH=$ours/bin:$PATH \\
  NODE_OPTIONS="--require \\"$ours/node_modules/reporter.cjs\\"\${NODE_OPTIONS:+ $NODE_OPTIONS}" \\
  PYTHONPATH=$ours/python\${PYTHONPATH:+:$PYTHONPATH} check
code=$?
exec 2>/dev/null
printf '\\n${mark} start \\n%s\\n%s' "$(pwd -P)" "$PWD"
for file in "$ours"/reports/*; do [ -f "$file" ] && send report "$file"; done
[ -n "$xml" ] && ${findReports(globs)} | while IFS= read -r file; do send junit "$file"; done
printf '\\n${mark} end \\n'
[ $code = 0 ] && while read -r pid; do kill -0 "$pid" && trap 'command -p rm -rf "$ours/reports"' EXIT; done <"$ours/pids"
exit $code`;
  return {
    script: wrapped,
    env: Object.fromEntries(files.map(({ variable, text }) => [variable, text])),
    read: (output) => readCapture(output.split(`\n${mark} `), reportMatcher(globs)),
  };
}

function readCapture([printed = "", ...parts]: string[], isReport: (path: string) => boolean): Capture {
  const output = printed.replace(/^ +at .*\/node_modules\/reporter\.cjs:.*\n?/gm, "");
  const sections = parts.map((part) => {
    const [heading = "", kind = "", path = ""] = /^(\w+) (.*)\n?/.exec(part) ?? [];
    return { kind, path: posix.normalize(path), text: part.slice(heading.length) };
  });
  const [start] = sections;
  if (start?.kind !== "start" || sections.at(-1)?.kind !== "end") return { output, roots: [], reports: [], junit: [] };
  const junit = sections.filter(({ kind, path }) => kind === "junit" && isReport(path));
  return {
    output,
    roots: start.text.split("\n"),
    reports: sections.filter(({ kind }) => kind === "report"),
    junit: [...new Map(junit.map((file) => [file.path, file])).values()],
  };
}

import { randomUUID } from "node:crypto";
import { quote, type ShellParser } from "../../system/shell-syntax.ts";
import { NODE_PROBE, VITEST_REPORTER } from "./node-probe.ts";
import { PYTHON_PROBE } from "./python-probe.ts";

/** What a watched command printed, and the files that its runners wrote. */
export interface Capture {
  output: string;
  /** The folder in which it ran: its real path, and the one by which the shell knows it. */
  roots: string[];
  /** Absent where the command was killed, or the reports were too large to arrive whole. */
  reports?: { path: string; text: string }[];
}

export interface Harness {
  script: string;
  env: NodeJS.ProcessEnv;
  read(output: string): Capture;
}

const FILES: Record<string, string> = {
  "probe.cjs": NODE_PROBE,
  "reporter.mjs": VITEST_REPORTER,
  "python/sitecustomize.py": PYTHON_PROBE,
};

/** A command that sets one of the variables which carry the probes would otherwise drop them. */
export function keepingProbes(parser: ShellParser, command: string): string {
  const ours: Record<string, string> = {
    PYTHONPATH: `"\${PLANPROOF_PROBES:+$PLANPROOF_PROBES/python:}"`,
    NODE_OPTIONS: `"\${PLANPROOF_PROBES:+--require \\"$PLANPROOF_PROBES/probe.cjs\\" }"`,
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

/**
 * Wraps `script` so that the runners which it starts report each test. All happens inside the shell: the probes go into
 * its temporary folder, and the reports come back after the output. So it needs no path that a sandbox or a mount shares
 * with us. The probes travel in variables, where `pgrep -f` cannot match their text. They outlast the command only if
 * a Node.js process does, whose children could not start without them.
 */
export function harness(script: string): Harness {
  const mark = randomUUID();
  const files = Object.entries(FILES).map(([path, text], at) => ({ path, text, variable: `PLANPROOF_FILE_${at}` }));
  const run = `"$BASH" --norc -c -- ${quote(script)} bash`;
  const wrapped = `
check() { ${run}; }
probes=$(command -p mktemp -d "\${TMPDIR:-/tmp}/planproof-tests.XXXXXX" 2>/dev/null) &&
  probes=$(cd "$probes" && pwd -P) && command -p mkdir "$probes"/{bin,python,reports} || { check; exit; }
trap 'command -p rm -rf "$probes"' EXIT
case $probes in *[:\\"\\\\]*) check; exit;; esac
${files.map(({ path, variable }) => `printf %s "$${variable}" >"$probes/${path}" || { check; exit; }; unset ${variable}`).join("\n")}
unset PLANPROOF_TEST_FILES
PLANPROOF_PROBES=$probes PLANPROOF_TEST_ROOT=$PWD PATH=$probes/bin:$PATH \\
  NODE_OPTIONS="--require \\"$probes/probe.cjs\\"\${NODE_OPTIONS:+ $NODE_OPTIONS}" \\
  PYTHONPATH=$probes/python\${PYTHONPATH:+:$PYTHONPATH} check
code=$?
exec 2>/dev/null
send() { printf '\\n${mark} %s\\n' "$1"; command -p cat "$1"; }
printf '\\n${mark} start\\n%s\\n%s' "$(pwd -P)" "$PWD"
for report in "$probes"/reports/*; do [ -f "$report" ] && send "$report"; done
printf '\\n${mark} end\\n'
[ $code = 0 ] && while read -r pid; do kill -0 "$pid" && trap 'command -p rm -rf "$probes/reports"' EXIT; done <"$probes/pids"
exit $code`;
  return {
    script: wrapped,
    env: Object.fromEntries(files.map(({ variable, text }) => [variable, text])),
    read(whole): Capture {
      const [output = "", ...sections] = whole.split(`\n${mark} `);
      const [start, ...reports] = sections.map((section) => {
        const [path = ""] = section.split("\n", 1);
        return { path, text: section.slice(path.length + 1) };
      });
      const isWhole = start?.path === "start" && reports.pop()?.path === "end";
      return isWhole ? { output, roots: start.text.split("\n"), reports } : { output, roots: [] };
    },
  };
}

// What 50,000 files add to a run, to one tool call and to `verify`.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ServedReply, startModelServer } from "../test/support/model-server.ts";
import { planproofRun } from "./contenders.ts";
import { type Findings, figure, inTurns, median, spread, table, type Verdict } from "./figures.ts";
import { BINARY, environmentOf, newPlace, type Place, runNode } from "./place.ts";
import type { Terms } from "./race.ts";

const FILES = 50_000;
const FILES_A_FOLDER = 20;
const AMONG = `among ${figure(FILES)} files`;
/** Of each kind, in one job. */
const CALLS = 5;

const call = (name: string, input: object): ServedReply => ({ calls: [{ name, input }] });
const BEGINNING: ServedReply = {
  calls: [
    { name: "todo_create", input: { tasks: [{ text: "Write the greeting", check: "grep -q hello greeting.txt" }] } },
    { name: "write_file", input: { path: "greeting.txt", content: "hello\n" } },
  ],
};
const ENDING = [call("todo_update", { task_id: 1, new_status: "completed" }), { text: "The greeting is written." }];
const WRITES = Array.from({ length: CALLS }, (_, n) =>
  call("write_file", { path: "greeting.txt", content: `hello ${n}\n` }),
);
const COMMANDS = Array.from({ length: CALLS }, (_, n) => call("bash", { command: `echo ${n} >> greeting.txt` }));

const RUN_TEST = ["--test", "sum.test.mjs"];
/** It fails until `sum.mjs` is mended, and leaves a line in `log` each time that it runs. */
const testOfSum = (log: string): string => `import assert from "node:assert";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { sum } from "./sum.mjs";
appendFileSync(${JSON.stringify(log)}, "\\n");
test("adds", () => assert.equal(sum(1, 2), 3));
`;
const logOf = ({ home }: Place): string => join(home, "..", "test-runs");

/** A hundred packages of 25 folders each. Every tenth file is a test. */
function fill(place: Place): void {
  const { cwd } = place;
  writeFileSync(join(cwd, ".gitignore"), "node_modules/\ndist/\ncoverage/\n*.log\n.env\n");
  writeFileSync(join(cwd, "sum.mjs"), "export const sum = (a, b) => a - b;\n");
  writeFileSync(join(cwd, "sum.test.mjs"), testOfSum(logOf(place)));
  for (let file = 0; file < FILES; file++) {
    const folder = Math.floor(file / FILES_A_FOLDER);
    const path = join(cwd, "packages", `package-${folder % 100}`, "src", `part-${folder}`);
    if (file % FILES_A_FOLDER === 0) mkdirSync(path, { recursive: true });
    const name = `module-${file}${file % 10 === 0 ? ".test" : ""}.ts`;
    writeFileSync(join(path, name), `export const value${file} = ${file};\n`.repeat(30));
  }
}

/** Gives the time of the whole process, and for each reply that from its request to the next. */
async function play(place: Place, middle: readonly ServedReply[]): Promise<{ ms: number; middleMs: number[] }> {
  const server = await startModelServer([BEGINNING, ...middle, ...ENDING], { fast: true });
  try {
    const { ms, stdout } = await runNode(place, planproofRun(server.url, ["--yes", "--json"]), { limitMs: 600_000 });
    const greeting = readFileSync(join(place.cwd, "greeting.txt"), "utf8");
    const isDone =
      middle.length === 0 || (greeting.startsWith(`hello ${CALLS - 1}`) && greeting.endsWith(`\n${CALLS - 1}\n`));
    if (JSON.parse(stdout).status !== "verified" || !isDone) throw new Error(`The planned job failed: ${stdout}`);
    rmSync(join(place.cwd, "greeting.txt"));
    const arrivals = server.requests.map(({ at }) => at);
    return { ms, middleMs: middle.map((_, n) => (arrivals[n + 2] ?? Number.NaN) - (arrivals[n + 1] ?? Number.NaN)) };
  } finally {
    await server.close();
  }
}

/** Mends `sum.mjs`, in other words each time, so that no result can be used again. */
async function measureVerify(place: Place, runs: number): Promise<Verdict> {
  const samples: { more: number; testRuns: number }[] = [];
  for (let run = 0; run <= runs; run++) {
    writeFileSync(join(place.cwd, "sum.mjs"), `export const sum = (a, b) => a + b; // ${run}\n`);
    const test = await runNode(place, RUN_TEST);
    writeFileSync(logOf(place), "");
    const args = [BINARY, "verify", "--suite", `node ${RUN_TEST.join(" ")}`, "--format", "json"];
    const { ms, stdout } = await runNode(place, args, { limitMs: 600_000 });
    const testRuns = readFileSync(logOf(place)).length;
    if (JSON.parse(stdout).status !== "verified" || testRuns < 2)
      throw new Error(`The change was not compared: ${stdout}`);
    samples.push({ more: ms - testRuns * test.ms, testRuns });
  }
  const [first = Number.NaN, ...later] = samples.map(({ more }) => more);
  return {
    measure: `\`verify\` of a one-file change ${AMONG}, the second time`,
    target: "at most 2 s more than its test runs",
    result: `${spread(later)} ms more than its ${samples.at(-1)?.testRuns} runs. The first time: ${figure(first)}`,
    isMet: median(later) <= 2000,
  };
}

export async function measureLargeWorkspace({ scratch, runs = 3 }: Terms): Promise<Findings> {
  const [empty, committed, loose] = [newPlace(scratch), newPlace(scratch), newPlace(scratch)];
  for (const place of [committed, loose]) fill(place);
  const commit =
    "git init -q && git add -A && git -c gc.auto=0 -c user.name=B -c user.email=b@example.invalid commit -qm all";
  execFileSync("sh", ["-c", `${commit} && git gc -q`], { cwd: committed.cwd, env: environmentOf(committed) });
  const places = [empty, committed, loose];
  const wholeRuns = async (times: number): Promise<number[][]> => [
    ...(await inTurns(places, times, async (place) => (await play(place, [])).ms)).values(),
  ];
  await play(empty, []);
  const [first, later] = [await wholeRuns(1), await wholeRuns(runs)];
  const jobs = [...(await inTurns(places, runs, (place) => play(place, [...WRITES, ...COMMANDS]))).values()];
  const writes = jobs.map((played) => played.flatMap(({ middleMs }) => middleMs.slice(0, CALLS)));
  const commands = jobs.map((played) => played.flatMap(({ middleMs }) => middleMs.slice(CALLS)));

  function verdict(measure: string, limitMs: number, [none = [], many = []]: (number[] | undefined)[]): Verdict {
    const more = median(many) - median(none);
    const target = `at most ${limitMs} ms more than among none`;
    return { measure, target, result: `${figure(more)} ms more`, isMet: more <= limitMs };
  }
  const rows = Object.entries({
    "The first run": first,
    "A later run": later,
    "A write": writes,
    "A command": commands,
  });
  return {
    verdicts: [
      verdict(`A plan and a check ${AMONG}, in git`, 700, later),
      verdict(`A write ${AMONG}, in git`, 20, writes),
      verdict("The same outside git", 20, [writes[0], writes[2]]),
      verdict(`A command ${AMONG}, in git`, 500, commands),
      verdict("The same outside git", 500, [commands[0], commands[2]]),
      await measureVerify(committed, runs),
    ],
    details: table(
      [`${figure(FILES)} files, ${runs} runs`, "ms among none", "ms in git", "ms outside git"],
      rows.map(([what, times]) => [what, ...times.map((values) => spread(values))]),
    ),
  };
}

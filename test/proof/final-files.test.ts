import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { bash, done, plan, reply } from "../support/moves.ts";
import { planning } from "../support/planner.ts";
import { scratch } from "../support/scratch.ts";

/** Each task makes its own check pass. Its work, and its check too, may spoil what another has proven. */
const file = fc.constantFrom("a", "b", "c");
const spoiler = fc.oneof(
  { weight: 3, arbitrary: fc.constant(":") },
  fc.constantFrom("date +%N > log", "touch out-$RANDOM"),
  file.chain((name) => fc.constantFrom(`echo bad > ${name}`, `rm -f ${name}`, `touch not-${name}`)),
);
const task = fc.record({ name: file, inWork: spoiler, inCheck: spoiler }).map(({ name, inWork, inCheck }) => ({
  work: `${inWork}; echo good > ${name}`,
  check: `grep -q good ${name} && test ! -e not-${name === "a" ? "b" : "a"} && ${inCheck.replace(`not-${name === "a" ? "b" : "a"}`, "other")}`,
}));
const json = ({ stdout }) => JSON.parse(stdout).status;

const COMMANDS = {
  async library(ws, tasks) {
    const p = planning({}, ws);
    await p.plan(...tasks.map(({ check }, at) => ({ text: `T${at}`, check })));
    for (const [at, { work }] of tasks.entries()) await p.sh(work).then(() => p.done(at + 1));
    return (await p.finish()).status;
  },
  async run(ws, tasks) {
    const calls = tasks.flatMap(({ work }, at) => [bash(work), done(at + 1)]);
    const script = [reply(plan(...tasks.map(({ check }, at) => ({ text: `T${at}`, check }))), ...calls)];
    return json(await runScripted(script, ["run", "Go", "--yes", "--json"], { ws }));
  },
  async verify(ws, tasks) {
    for (const name of "abc") ws.put(name, "good");
    ws.put("P.md", tasks.map(({ check }, at) => `- [x] T${at}\n  check: \`${check}\`\n`).join(""));
    return json(await runCli(ws, ["verify", "P.md", "--json"]));
  },
  async workflow(ws, tasks) {
    ws.put(
      "f.yaml",
      JSON.stringify({ steps: tasks.map(({ work, check }, at) => ({ id: `s${at}`, run: work, check })) }),
    );
    return json(await runCli(ws, ["workflow", "f.yaml", "--json"]));
  },
  async work(ws, tasks) {
    ws.put("P.md", tasks.map(({ check }, at) => `- [ ] Job-${at}\n  check: \`${check}\`\n`).join(""));
    await runCli(ws, ["tasks", "import", "P.md"]);
    const script = ({ entries }) =>
      entries.some(({ kind }) => kind === "assistant")
        ? {}
        : reply(bash(tasks[/Job-(\d)/.exec(entries[0].text)[1]].work));
    return json(await runScripted(script, ["work", "--yes", "--json"], { ws, rewrites: true }));
  },
};

test.each(Object.keys(COMMANDS))(
  "`verified` from %s means that every check passes on the final files",
  async (name) => {
    const statuses = new Set();
    const property = fc.asyncProperty(fc.array(task, { minLength: 2, maxLength: 3 }), async (tasks) => {
      const ws = scratch();
      const status = await COMMANDS[name](ws, tasks);
      statuses.add(status);
      for (const [at, { check }] of status === "verified" ? tasks.entries() : []) {
        const cwd = join(ws.root, `final-${at}`);
        cpSync(ws.dir, cwd, { recursive: true });
        expect([check, spawnSync("bash", ["-c", check], { cwd }).status]).toEqual([check, 0]);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: { library: 40, verify: 10 }[name] ?? 7 });
    expect([...statuses]).toEqual(expect.arrayContaining(["verified", "incomplete"]));
  },
);

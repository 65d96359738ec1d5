import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { AgentEvent } from "../../src/agent/events.ts";
import { readConversation } from "../../src/agent/stored.ts";
import { latestJournal, listJournals } from "../../src/journal/find.ts";
import { runScripted } from "../support/agent.ts";
import { BINARY } from "../support/cli.ts";
import { startModelServer } from "../support/model-server.ts";
import { ask, bash, done, makes, plan, read, reply, write } from "../support/moves.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

const JOB = ["run", "Do the job.", "--yes", "--json"];
const GO_ON = ["run", "--continue", "--yes", "--json"];
const journalOf = (ws: Scratch) => latestJournal(ws.env.PLANPROOF_HOME, ws.dir).path;

test.each(["anthropic", "openai", "deepseek"])(
  "%s: a resumed conversation sends the same prefix, whatever has changed since",
  async (provider) => {
    const script = [{ ...reply(plan(makes("a")), read("AGENTS.md")), reasoning: "think" }, reply(ask("Colour?"))];
    const first = await runScripted(script, JOB, { provider, files: { "AGENTS.md": "Old rules" } });
    first.ws.put("AGENTS.md", "New rules");
    const args = ["run", "Teal.", "--resume", first.outcome.conversation, "--allow", "test *", "--json"];
    const second = await runScripted([reply(write("a"), done(1))], args, { provider, ws: first.ws });
    const [before, after] = [first.requests.at(-1), second.requests[0]].map((request) =>
      JSON.parse(request.raw, (key, value) => (key === "cache_control" ? undefined : value)),
    );
    const list = provider === "openai" ? "input" : "messages";
    expect(JSON.stringify({ ...after, [list]: after[list].slice(0, before[list].length) })).toBe(
      JSON.stringify(before),
    );
    expect(second.requests[0]?.latest).toMatch(/Teal\..*Permissions have changed.*`test \*`/s);
    expect(second.outcome).toMatchObject({ status: "verified", conversation: first.outcome.conversation });
  },
);

test("the goal, protected files and the baseline of tests come back without their flags", async () => {
  const files = { keep: "old\n", "test/a.test.js": "check(1);\n" };
  const first = await runScripted(
    [reply(write("a"), ask("More?"))],
    [...JOB, "--until", "test -f b", "--protect", "keep"],
    { files },
  );
  const { outcome, requests } = await runScripted(
    [reply(write("keep"), bash("echo 'check(2);' > test/a.test.js; echo new > keep"))],
    GO_ON,
    { ws: first.ws },
  );
  expect(requests[1]?.latest).toMatch(/^Error: The user has protected keep/);
  expect(outcome.reasons).toEqual([
    "The goal fails: test -f b",
    "A protected file was changed: keep",
    expect.stringContaining("test/a.test.js"),
  ]);
});

test("a second process cannot write to a live conversation, but can once the first was killed", async () => {
  const ws = scratch();
  let rival: Awaited<ReturnType<typeof runScripted>>;
  const started = async (child) => {
    await vi.waitUntil(() => ws.has("began"), 20_000);
    rival = await runScripted([], GO_ON, { ws });
    child.kill("SIGKILL");
  };
  await runScripted([reply(bash("echo x >> began; sleep 40"))], JOB, { ws, started });
  expect([rival.code, rival.outcome.reasons[0]]).toEqual([1, expect.stringMatching(/in use by process \d+/)]);
  const { requests, outcome } = await runScripted([], GO_ON, { ws });
  expect(requests[0]?.results[0]).toMatch(/^Error:.*cut off while it ran.*not run again/);
  expect([ws.read("began"), outcome.filesChanged]).toEqual(["x\n", ["began"]]);
});

test("a conversation is not resumed in another folder", async () => {
  const first = await runScripted([], JOB);
  const { code, outcome } = await runScripted([], ["run", "x", "--resume", first.outcome.conversation, "--json"], {
    env: { PLANPROOF_HOME: first.ws.env.PLANPROOF_HOME },
  });
  expect([code, outcome.reasons[0]]).toEqual([1, expect.stringContaining(`belongs to ${first.ws.dir}`)]);
});

test("a journal that cannot grow gives a clear error, runs no unrecorded call, and can be resumed", async () => {
  const ws = scratch({ big: "filler\n".repeat(3000) });
  const server = await startModelServer([reply(plan(makes("a"))), reply(read("big"), bash("touch unrecorded"))]);
  // A limit on the size of files fails writes as a full disk does, part of the way through a line.
  const args = [
    "-c",
    'trap "" XFSZ; ulimit -f 20; exec "$@"',
    "-",
    process.execPath,
    BINARY,
    ...JOB,
    "--model",
    "compat/m",
    "--base-url",
    server.url,
  ];
  const { code, stdout } = await promisify(execFile)("bash", args, { cwd: ws.dir, env: ws.env }).catch(
    (error) => error,
  );
  await server.close();
  expect([code, JSON.parse(stdout).reasons[0], ws.has("unrecorded")]).toEqual([
    1,
    expect.stringMatching(/^Cannot write the journal/),
    false,
  ]);
  expect(readFileSync(journalOf(ws), "utf8")).toMatch(/\}\n$/);
  expect((await runScripted([reply(write("a"), done(1))], GO_ON, { ws })).outcome.status).toBe("verified");
});

test("wherever the process is killed, resuming loses nothing and comes to the same end", async () => {
  const NAMES = ["a", "b", "c"];
  /** Goes by what the requests show, as a model would, so it can take over at any point. */
  function model({ entries, results }) {
    const list = entries.findLast((entry) => /\(\d\/3 completed\)/.test(entry.text))?.text;
    if (!list) return reply(plan(...NAMES.map(makes)));
    const next = NAMES.findIndex((_, index) => !list.includes(`[x] #${index + 1}`));
    return next < 0
      ? { text: "All three." }
      : reply(bash(`echo ${results.length} >> ../ran`), write(NAMES[next]), done(next + 1));
  }
  const ending = ({ status, answer, tasks, filesChanged }) => ({
    status,
    answer,
    filesChanged,
    tasks: tasks.map((task) => [task.id, task.status, task.verdict]),
  });
  const flags = ["--until", "test -f c", "--yes", "--events"];
  const eventsIn = (stdout: string) =>
    stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const whole = eventsIn((await runScripted(model, ["run", "Go", ...flags])).stdout);
  expect(whole.at(-1).outcome.status).toBe("verified");

  let kills = 0;
  const points = fc.array(fc.record({ events: fc.integer({ min: 1, max: 22 }), ms: fc.integer({ min: 0, max: 12 }) }), {
    minLength: 3,
    maxLength: 3,
  });
  for (const killings of fc.sample(points, { seed: 9, numRuns: 4 })) {
    const ws = scratch();
    let end: AgentEvent | undefined;
    for (const point of [...killings, undefined]) {
      let seen = 0;
      const started = (child) =>
        child.stdout.on("data", (text) => {
          seen += text.split("\n").length - 1;
          if (point && seen >= point.events) setTimeout(() => child.kill("SIGKILL"), point.ms);
        });
      const isFirst = listJournals(ws.env.PLANPROOF_HOME).length === 0;
      const { stdout, code } = await runScripted(model, ["run", "Go", ...flags, ...(isFirst ? [] : ["--continue"])], {
        ws,
        started,
      });
      const { events } = readConversation(journalOf(ws));
      const shown = eventsIn(stdout).filter(({ type }) => type !== "text" && type !== "turn_ended");
      expect(events).toEqual(expect.arrayContaining(shown));
      if (code === null) kills++;
      end = events.find((event) => event.type === "turn_ended");
      if (end) break;
    }
    expect(ending(end.outcome)).toEqual(ending(whole.at(-1).outcome));
    const ran = ws.read("../ran").trim().split("\n");
    expect(ran).toEqual([...new Set(ran)]);
  }
  expect(kills).toBeGreaterThan(5);
}, 180_000);

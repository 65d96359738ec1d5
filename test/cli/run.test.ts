import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { KEY, runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { bash, done, makes, plan, read, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const JOB = ["run", "Do the job.", "--yes"];

test.each(["anthropic", "openai", "deepseek", "gemini", "openrouter", "ollama", "compat"])(
  "%s: a false claim is refused and sent back, and the job ends verified",
  async (provider) => {
    const script = [
      { ...reply(plan(makes("a")), done(1)), reasoning: "hm" },
      { text: "All done." },
      reply(write("a"), done(1)),
      { text: "Now it is." },
    ];
    const { code, outcome, requests } = await runScripted(script, [...JOB, "--json"], { provider });
    expect([code, requests.length]).toEqual([0, 4]);
    expect(requests[0]?.bytes).toBeLessThanOrEqual(8000);
    expect(outcome).toMatchObject({
      status: "verified",
      answer: "Now it is.",
      rounds: 4,
      reasons: [],
      tasks: [{ id: 1, text: "Create a", status: "completed", check: "test -f a", verdict: "passed" }],
    });
  },
);

test("the answer goes to standard output, and progress and the summary to standard error, as plain text", async () => {
  const hostile = "\x1b]0;title\x07\x1b[2J\x9b1m";
  const script = [
    {
      ...reply(
        plan({ text: `Tidy${hostile}`, check: "printf '\\033[31mred\\n'; test -f a" }, "Think"),
        done(1),
        write("a"),
        done(1),
        done(2),
      ),
      text: hostile,
    },
    { text: `Done${hostile}.` },
  ];
  const { stdout, stderr } = await runScripted(script, JOB);
  expect(stdout).toBe("Done.\n");
  expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
  expect(stderr).toMatch(
    /⬚ #1 Tidy.*failed \(exit code 1.*red.*→ write_file a.*passed.*Status: unverified.*\[proven\].*#2 Think {2}\[unproven\].*Files changed: a\n2 rounds; tokens/s,
  );
});

test("--events prints one JSON event a line, ending with the outcome", async () => {
  const { stdout } = await runScripted([reply(plan(makes("a")), write("a"), done(1))], [...JOB, "--events"]);
  const events = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.map((event) => event.type)).toEqual(
    expect.arrayContaining(["request", "plan_changed", "tool_started", "files_changed", "check_finished", "text"]),
  );
  expect(events.filter((event) => event.type === "turn_ended")).toEqual([events.at(-1)]);
  expect(events.at(-1).outcome.status).toBe("verified");
});

test("- after a request adds standard input to it", async () => {
  const { requests } = await runScripted([], ["Explain this log.", "-"], { input: "disk on fire\n" });
  expect(requests[0]?.entries[0]?.text).toBe("Explain this log.\n\ndisk on fire");
});

test("- reads the request from standard input, however it was saved", async () => {
  const { requests } = await runScripted([], ["run", "-"], {
    input: Buffer.from("\ufeff第一行\r\n第二行\r\n", "utf16le"),
  });
  expect(requests[0]?.entries).toEqual([{ kind: "user", text: "第一行\n第二行" }]);
});

test("a plan call that was cut off is not run, and its refusal ends with the list too", async () => {
  const cutOff = { calls: [{ name: "todo_update", raw: '{"task_id":1,"new_status":"comp' }], stop: "length" as const };
  const { requests } = await runScripted([reply(plan("A")), cutOff], JOB);
  expect(requests[2]?.results[1]).toMatch(/^Error: Not run.*\n\[ \] #1: A\n\(0\/1 completed\)$/);
});

test("--guide replaces the planning guide", async () => {
  const { requests } = await runScripted([], [...JOB, "--guide", "mine.md"], {
    files: { "mine.md": "\ufeffAlways use {{create}}.\r\n" },
  });
  expect(requests[0]?.system).toContain("\n\nAlways use todo_create.\n");
  expect(requests[0]?.system).not.toContain("Work in order");
});

test("--lang zh gives the summary and the reasons in Chinese", async () => {
  const { stderr } = await runScripted([reply(plan("写文档"))], [...JOB, "--lang", "zh"]);
  expect(stderr).toMatch(/已打回.*状态：未完成（incomplete）\n {2}- 任务 #1（写文档）尚未完成。/s);
});

test("a key is in no request's body and in no journal, even where a file or the user holds it", async () => {
  const { ws, requests, stdout, stderr } = await runScripted(
    [reply(read("notes"), bash("cat notes; env"))],
    ["run", `Use ${KEY}`, "--yes"],
    { files: { notes: `key: ${KEY}` } },
  );
  const folder = join(ws.env.PLANPROOF_HOME, "conversations");
  const journal = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  expect(journal.join()).toContain("key: [redacted]");
  expect([...journal, requests.at(-1)?.raw, stdout, stderr].join()).not.toContain(KEY);
});

test("--no-save leaves nothing in the home folder", async () => {
  const { ws, code } = await runScripted([reply(plan(makes("a")), write("a"), done(1))], [...JOB, "--no-save"]);
  expect([code, readdirSync(ws.home)]).toEqual([0, []]);
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
] as const)("%s ends the run as interrupted with %i", async (signal, exitCode) => {
  const ws = scratch();
  const started = (child) => vi.waitUntil(() => ws.has("began"), 20_000).then(() => child.kill(signal));
  const { code, outcome } = await runScripted([reply(plan("A"), bash("touch began; sleep 40"))], [...JOB, "--json"], {
    ws,
    started,
  });
  expect([code, outcome.exitCode, outcome.status, outcome.tasks[0].status]).toEqual([
    exitCode,
    exitCode,
    "interrupted",
    "in_progress",
  ]);
  expect((await runCli(ws, ["report", "--exit-code"])).code).toBe(exitCode);
});

describe("bad usage gives one message, exit code 1 and, with --json, one object", () => {
  test.each([
    [["run", "x", "--plan", "always"], /--plan.*always/],
    [["run", "x", "--untill", "y"], /unknown option '--untill'\. Did you mean --until\?/],
    [["run", "x", "--max-rounds", "0"], /--max-rounds/],
    [["run", "x", "--guide", "none.md"], /none\.md/],
    [["run", "x", "--continue"], /no earlier conversation/],
    [["run", "x", "--resume", "abc"], /no conversation "abc"/],
    [["run", "x", "--events"], /cannot be used with/],
    [["run"], /Say what to do/],
  ])("%j", async (args, cause) => {
    const { code, outcome, stderr, requests } = await runScripted([], [...args, "--json"]);
    expect([code, outcome.status, requests.length]).toEqual([1, "error", 0]);
    expect(outcome.reasons[0]).toMatch(cause);
    expect(stderr).toBe(`planproof: ${outcome.reasons[0]}\n`);
  });

  test("with no model, it says how to connect one", async () => {
    const { code, stderr, stdout } = await runCli(scratch(), ["run", "x"]);
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/ANTHROPIC_API_KEY.*ollama.*planproof demo/s);
  });
});

test("the demo needs no key, says that its model is scripted, and shows each gate at work", async () => {
  const ws = scratch();
  const { code, stderr } = await runCli(ws, ["demo"], { env: { TMPDIR: ws.dir } });
  expect(code).toBe(0);
  expect(stderr).toMatch(
    /model is scripted.*#2 must wait for #1.*TODO.*passes without the change too.*All done!.*sent back: nothing shows.*got 899\.1.*Status: verified/s,
  );
  expect([readdirSync(ws.dir), readdirSync(ws.home)]).toEqual([[], []]);
});

test("--max-cost stops a run at its price, and is refused before any request where the price is unknown", async () => {
  const script = [reply(bash("true")), reply(bash("true"))];
  const limited = [...JOB, "--json", "--max-cost", "0.01"];
  const { outcome, requests } = await runScripted(script, [...limited, "--price", "100,200"], { provider: "compat" });
  expect([outcome.status, requests.length]).toEqual(["incomplete", 1]);
  expect(outcome.reasons[0]).toContain("$0.01");
  expect(outcome.usage.cost).toBeCloseTo((outcome.usage.inputTokens + 2 * outcome.usage.outputTokens) / 1e4, 2);
  const unknown = await runScripted(script, limited, { provider: "compat" });
  expect([unknown.code, unknown.requests.length]).toEqual([1, 0]);
  expect(unknown.outcome.reasons[0]).toContain("--price");
});

import { type ChildProcess, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { ask, reply, write } from "../support/moves.ts";
import { type Scratch, scratch } from "../support/scratch.ts";

const FLOW = ["workflow", "f.yaml", "--json"];
const file = (...steps: object[]) => ({ "f.yaml": JSON.stringify({ steps }, null, 1) });
const logs = (id: string, more = {}) => ({ id, run: `echo ${id} >> log`, ...more });
const until = (path: string) => `for i in $(seq 400); do test -f ${path} && break; sleep 0.05; done; test -f ${path}`;
const appears = (ws: Scratch, path: string) => vi.waitFor(() => expect(ws.has(path)).toBe(true), { timeout: 15_000 });

async function flow(ws: Scratch, args: string[] = [], started?: (child: ChildProcess) => void) {
  const ended = await runCli(ws, [...FLOW, ...args], { started });
  return { ...ended, outcome: ended.stdout ? JSON.parse(ended.stdout) : undefined };
}

function statePath(ws: Scratch) {
  const folder = join(ws.env.PLANPROOF_HOME, "workflows");
  return join(folder, readdirSync(folder)[0] ?? "", "state.json");
}

describe("commands", () => {
  test("strict requires proof, as it does for a run", async () => {
    const { code, outcome } = await flow(scratch(file(logs("a"))), ["--proof", "strict"]);
    expect([code, outcome.status]).toEqual([2, "unverified"]);
  });

  test("values reach them as variables and never as shell text, and an output is standard output alone", async () => {
    const value = `a=b "; touch hit; $(touch hit) \`touch hit\` 中\nnext`;
    const ws = scratch(
      file(
        { id: "first-one", run: 'echo warning >&2; printf "%s\\0\\n" "$INPUT_MY_TEXT"' },
        { id: "b", run: 'printf %s "$STEP_FIRST_ONE_OUTPUT" > got', check: 'test "$(cat got)" = "$INPUT_MY_TEXT"' },
      ),
    );
    expect((await flow(ws, ["--input", `my-text=${value}`])).code).toBe(0);
    expect([ws.read("got"), ws.has("hit")]).toEqual([value, false]);
  });

  test("an output that is too long for a variable fails the step that names it", async () => {
    const ws = scratch(
      file({ id: "a", run: "seq 200000" }, logs("b"), { id: "c", run: 'echo "$STEP_A_OUTPUT" > got' }),
    );
    const { code, outcome } = await flow(ws);
    expect([code, ws.read("log"), ws.has("got")]).toEqual([2, "b\n", false]);
    expect(outcome.reasons[0]).toContain("STEP_A_OUTPUT is over 32000 characters");
  });

  test("a failure is retried, tells its cause and holds back only what waits for it", async () => {
    const ws = scratch(
      file(
        { id: "a", run: "echo a >> log\nls missing\necho no >> log", retries: 1 },
        logs("b"),
        logs("c", { after: [] }),
      ),
    );
    const { code, outcome } = await flow(ws);
    expect([code, outcome.status, ws.read("log")]).toEqual([2, "incomplete", "a\na\nc\n"]);
    expect(outcome.reasons[0]).toMatch(/^Step "a" failed: exit code \d\nls: .*missing/);
  });

  test("a check decides whether a step is finished", async () => {
    const make = { id: "a", run: "echo x >> a", check: "test $(wc -l < a) -ge 2", retries: 1 };
    const kept = await flow(scratch(file(make, { id: "b", run: "touch b", check: "test -f b" })));
    expect(kept.outcome).toMatchObject({ status: "verified", steps: [{ attempts: 2 }, { attempts: 1 }] });
  });

  test("a check that a later step breaks fails the run and repeats no step, unless it is marked once", async () => {
    const make = logs("a", { run: "touch a; echo a >> log", check: "test -f a" });
    const undo = logs("b", { run: "rm a; echo b >> log", check: "test ! -e a" });
    const ws = scratch(file(make, undo));
    const { code, outcome } = await flow(ws);
    expect([code, outcome.status]).toEqual([2, "incomplete"]);
    expect(outcome.tasks).toMatchObject([{ status: "pending", verdict: "failed" }, { status: "completed" }]);
    expect(outcome.reasons).toEqual([expect.stringContaining('give "a" the key "once: true"')]);
    expect((await flow(ws, ["--resume"])).code).toBe(2);
    ws.put("f.yaml", file({ ...make, once: true }, undo)["f.yaml"]);
    expect([(await flow(ws, ["--resume"])).outcome.status, ws.read("log")]).toEqual(["verified", "a\nb\n"]);
  });

  test("a check that is not bash is found before anything runs", async () => {
    const ws = scratch({ "f.yaml": "steps:\n  - id: a\n    run: touch log\n    check: grep 'a\n" });
    const { code, outcome } = await flow(ws);
    expect([code, ws.has("log")]).toEqual([1, false]);
    expect(outcome.reasons).toEqual(["f.yaml, line 4: The check `grep 'a` is not valid bash."]);
  });

  test("--jobs runs free steps side by side", async () => {
    const ws = scratch(
      file({ id: "a", run: `touch a; ${until("b")}` }, { id: "b", run: `touch b; ${until("a")}`, after: [] }),
    );
    expect((await flow(ws, ["--jobs", "2"])).code).toBe(0);
  });
});

describe("resuming", () => {
  test.each([
    ["SIGKILL", null],
    ["SIGINT", 130],
  ] as const)(
    "after %s only the unfinished step runs again, and no second process runs meanwhile",
    async (signal, code) => {
      const slow = { id: "b", run: `touch started; ${until("go")}; echo "b $INPUT_X $STEP_A_OUTPUT" >> log` };
      const ws = scratch(file({ id: "a", run: "echo a | tee -a log" }, slow, logs("c")));
      let child: ChildProcess | undefined;
      const first = flow(ws, ["--input", "x=1"], (process) => {
        child = process;
      });
      await appears(ws, "started");
      expect((await flow(ws, ["--resume"])).stderr).toContain(
        `already running in this folder, in process ${child?.pid}`,
      );
      child?.kill(signal);
      expect((await first).code).toBe(code);
      ws.put(
        "f.yaml",
        file(
          { id: "a", run: "echo a | tee -a log" },
          { ...slow, run: 'echo "b $INPUT_X $STEP_A_OUTPUT" >> log' },
          logs("c"),
        )["f.yaml"],
      );
      expect((await flow(ws, ["--resume"])).code).toBe(0);
      expect(ws.read("log")).toBe("a\nb 1 a\nc\n");
      expect(statSync(statePath(ws)).mode & 0o077).toBe(0);
    },
  );

  test("an approval is waited for, and is void once what it approved has changed", async () => {
    const ws = scratch(
      file({ id: "a", run: 'echo "$INPUT_V" >> log' }, { id: "ok", approve: "Ship $INPUT_V?" }, logs("c")),
    );
    const asked = await flow(ws, ["--input", "v=1"]);
    expect([asked.code, asked.outcome.status, asked.outcome.answer]).toEqual([3, "needs_input", "Ship 1?"]);
    expect(asked.stderr).toMatch(/▶ Ship 1\?.*planproof workflow f.yaml --resume --approve ok/s);
    expect((await flow(ws, ["--resume", "--approve", "ok", "--input", "v=2"])).code).toBe(3);
    expect((await flow(ws, ["--approve", "ok"])).code).toBe(1);
    expect((await flow(ws, ["--resume", "--approve", "ok"])).code).toBe(0);
    expect(ws.read("log")).toBe("1\n2\nc\n");
  });

  test("a damaged state is named and can be started over; a newer one is left alone", async () => {
    const ws = scratch(file(logs("a")));
    await flow(ws);
    writeFileSync(statePath(ws), "{");
    expect((await flow(ws, ["--resume"])).stderr).toContain("is damaged");
    expect((await flow(ws)).code).toBe(0);
    writeFileSync(statePath(ws), '{"version":99}');
    expect((await flow(ws)).stderr).toContain("needs a newer Planproof");
    expect(ws.read("log")).toBe("a\na\n");
  });
});

describe("agents", () => {
  test("a missing model is found before anything runs", async () => {
    const ws = scratch(file(logs("a"), { id: "b", prompt: "Hi" }));
    const { code, stderr } = await flow(ws);
    expect([code, ws.has("log")]).toEqual([1, false]);
    expect(stderr).toContain("No model is configured");
  });

  test("the check is the goal, a retry goes on with the conversation, and the answer is the output", async () => {
    const files = file(
      { id: "a", prompt: "Write $INPUT_F.", check: 'test -f "$INPUT_F"', retries: 1 },
      { id: "b", run: 'echo "$STEP_A_OUTPUT"' },
    );
    const script = [
      { text: "no" },
      { text: "no" },
      { text: "no" },
      { text: "no" },
      reply(write("x")),
      { text: "Wrote it." },
    ];
    const { code, outcome, requests } = await runScripted(script, [...FLOW, "--input", "f=x"], { files });
    expect(requests[0]?.latest).toContain("Write x.");
    expect([code, outcome.answer, outcome.rounds, outcome.filesChanged]).toEqual([0, "Wrote it.", 6, ["x"]]);
    expect([outcome.steps[0].attempts, outcome.tasks[0].verdict]).toEqual([2, "passed"]);
  });

  test("with --proof strict, a function that no check notices keeps the run from verified", async () => {
    const ws = scratch(file({ id: "a", prompt: "Write it.", check: "node lib.js" }));
    const script = [reply(write("lib.js", "function unused() {\n  return 1;\n}\n"))];
    const { code, outcome } = await runScripted(script, [...FLOW, "--proof", "strict"], { ws });
    expect([code, outcome.status, outcome.steps[0].state]).toEqual([2, "unverified", "done"]);
    expect(outcome.findings).toMatchObject([{ kind: "untested_change", message: expect.stringContaining("unused") }]);
  });

  test("a question waits for --answer, which the same conversation gets", async () => {
    const ws = scratch(file({ id: "a", prompt: "Book it.", retries: 2 }));
    const asked = await runScripted([reply(ask("Which day?"))], FLOW, { ws });
    expect([asked.code, asked.outcome.answer, (await flow(ws, ["--resume"])).code]).toEqual([3, "Which day?", 3]);
    const { code, requests } = await runScripted([], [...FLOW, "--resume", "--answer", "a=Friday"], { ws });
    expect([code, requests[0]?.raw.includes("Book it."), requests[0]?.latest.includes("Friday")]).toEqual([
      0,
      true,
      true,
    ]);
  });

  test("a flagged step is not retried, and waits until a person accepts it", async () => {
    const ws = scratch({
      ...file({ id: "a", prompt: "Fix.", retries: 2 }, logs("b")),
      "test/a.test.js": "assert(a);\n",
    });
    const flagged = await runScripted([reply(write("f.yaml"), write("test/a.test.js", "\n"))], FLOW, { ws });
    expect(flagged.requests[1]?.results[0]).toMatch(/^Error:.*protected/);
    expect([flagged.code, (await flow(ws, ["--resume"])).code, ws.has("log")]).toEqual([4, 4, false]);
    expect([(await flow(ws, ["--resume", "--approve", "a"])).code, ws.read("log")]).toEqual([0, "b\n"]);
  });

  test("an agent waits while another process's agent writes in the folder, and goes on when that is killed", async () => {
    const flows = { "f.yaml": file({ id: "a", prompt: "Write a." })["f.yaml"] };
    const ws = scratch({ ...flows, "g.yaml": flows["f.yaml"] });
    const holder = vi.fn<(child: ChildProcess) => void>();
    const asked = vi.fn(() => ({ fail: "hang" as const }));
    const first = runScripted(asked, ["workflow", "g.yaml", "--json"], { ws, started: holder });
    await vi.waitFor(() => expect(asked).toHaveBeenCalled(), 30_000);
    const child = holder.mock.lastCall?.[0];
    let said = "";
    const started = (waiter: ChildProcess) => void waiter.stderr?.on("data", (text) => (said += text));
    const second = runScripted([reply(write("a"))], FLOW, { ws, started });
    await vi.waitFor(() => expect(said).toContain(`(process ${child?.pid}) is writing in this folder`), 30_000);
    expect(ws.has("a")).toBe(false);
    child?.kill("SIGKILL");
    expect([(await first).code, (await second).code, ws.has("a")]).toEqual([null, 0, true]);
  });

  test("the example releases a repository", async () => {
    const ws = scratch({ "f.yaml": readFileSync(new URL("../../workflows/release.yaml", import.meta.url)) });
    const git = (...args: string[]) => execFileSync("git", args, { cwd: ws.dir, env: ws.env, encoding: "utf8" });
    git("init", "-q", "-b", "main");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@example.com");
    git("commit", "-qm", "Add search", "--allow-empty");
    const args = [...FLOW, "--jobs", "2", "--input", "version=1.4.0", "--input", "test=test -d .git"];
    const drafted = await runScripted([reply(write("CHANGELOG.md", "## 1.4.0\n"))], args, { ws });
    expect([drafted.code, git("tag")]).toEqual([3, ""]);
    expect(drafted.requests[0]?.latest).toContain("- Add search");
    expect([(await flow(ws, ["--resume", "--approve", "confirm"])).code, git("tag")]).toEqual([0, "v1.4.0\n"]);
  });
});

import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import type { AgentSetup } from "../../src/agent/options.ts";
import { runCheck } from "../../src/checks/run.ts";
import { type Script, scriptedModel } from "../../src/models/scripted.ts";
import { createProver } from "../../src/proof/prover.ts";
import { createShell } from "../../src/system/shell.ts";
import type { Draft } from "../../src/work/board/edits.ts";
import { cancelTask, editTask } from "../../src/work/board/edits.ts";
import { workBoard } from "../../src/work/board/work.ts";
import { runScripted } from "../support/agent.ts";
import type { SeenRequest } from "../support/model-server.ts";
import { ask, makes, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";
import { boardWith, inFolder, repository, worktreeOf } from "./boards.ts";

type Made = Awaited<ReturnType<typeof boardWith>>;
const TESTS = "assert(one());\nassert(two());\n";
const STOP = { text: "Finished." };

async function work(made: Made, script: Script, options: Partial<AgentSetup> = {}) {
  const { ws, board } = made;
  const model = scriptedModel(script);
  const setup = { model, cwd: ws.dir, env: ws.env, ...options };
  const place = { home: ws.env.PLANPROOF_HOME, cwd: ws.dir };
  const outcome = await workBoard(board, {
    prover: createProver({ cwd: place.cwd, protect: [] }),
    runCheck: (command) => runCheck(command, { shell: createShell({ cwd: place.cwd }), timeoutMs: 9000 }),
    ...place,
    owner: "w",
    setup,
    signal: new AbortController().signal,
    onEvent() {},
  });
  return { ...made, ...outcome, requests: model.requests };
}

describe("a worker", () => {
  test("gives each task to a fresh agent, in the order of their dependencies", async () => {
    const made = await boardWith([makes("b"), makes("a")]);
    await editTask(made.board, 1, { after: [2] });
    const { status, exitCode, requests, get } = await work(made, [reply(write("a")), STOP, reply(write("b")), STOP]);
    expect([status, exitCode]).toEqual(["verified", 0]);
    expect(get(1)).toMatchObject({ status: "completed", owner: "w", evidence: { verdict: "passed" } });
    expect(requests[2]?.messages[0]?.text).toMatch(/^Create b\n[\s\S]*completed tasks:\n- Create a/);
    expect(requests[2]?.messages.some((message) => message.role === "assistant")).toBe(false);
  });

  test("blocks a task whose check still fails, goes on with the others, and says so again next time", async () => {
    const made = await boardWith([makes("a"), { text: "Later", after: [1] }, "Think"]);
    const { exitCode, statuses, get } = await work(made, []);
    expect([exitCode, statuses()]).toEqual([2, ["blocked", "pending", "completed"]]);
    expect(get(1)).toMatchObject({ reason: "The goal fails: test -f a", evidence: { verdict: "failed" } });
    expect(await work(made, [])).toMatchObject({ status: "incomplete", exitCode: 2, requests: [] });
  });

  test("blocks a task with the model's question", async () => {
    const { exitCode, get } = await work(await boardWith([makes("a")]), [reply(ask("Which port?"))]);
    expect([exitCode, get(1).status, get(1).reason]).toEqual([3, "blocked", "The model asks: Which port?"]);
  });

  test.each([
    ["finishes", 4, () => STOP],
    ["is cut off", 1, () => Promise.reject(new Error("no connection"))],
  ])("blocks a task whose agent weakens a test and %s", async (_, code, then) => {
    const ws = scratch({ "test/a.test.js": TESTS });
    const bend = reply(write("test/a.test.js", "assert(one());\n"));
    const made = await boardWith([{ text: "Mend", check: "! grep -q two test/a.test.js" }], ws);
    const { exitCode, get } = await work(made, (_request, index) => (index === 0 ? bend : then()));
    expect([exitCode, get(1).status]).toEqual([code, "blocked"]);
    expect(get(1).reason).toContain("test/a.test.js");
  });

  test("starts no task with a check beside weakened tests, until a person has moved the task that changed them", async () => {
    const ws = scratch({ "test/a.test.js": TESTS });
    const made = await boardWith(["Mend", makes("b"), "Think"], ws);
    const first = await work(made, [reply(write("test/a.test.js", "\n"))]);
    expect([first.exitCode, first.statuses()]).toEqual([4, ["blocked", "pending", "completed"]]);
    const again = await work(made, [reply(write("b"))]);
    expect([again.exitCode, again.requests]).toEqual([2, []]);
    expect(again.reasons.at(-1)).toMatch(/^Not started: #2\. The agent of task #1 /);
    cancelTask(made.board, 1);
    expect((await work(made, [reply(write("b"))])).status).toBe("verified");
  });

  test("holds nothing back for a test that was changed and then restored", async () => {
    const made = await boardWith([makes("a"), makes("test/a.test.js")], scratch({ "test/a.test.js": TESTS }));
    const bend = [reply(write("test/a.test.js", "\n")), reply(write("test/a.test.js", TESTS))];
    expect((await work(made, bend)).statuses()).toEqual(["blocked", "completed"]);
  });

  test.each<[string, Draft]>([
    ["has no check", { text: "Think" }],
    ["passes already", { text: "Keep", check: "test ! -e junk" }],
  ])("still gives the agent a task that %s, and completes it unless proof is required", async (_, draft) => {
    const lenient = await work(await boardWith([draft]), []);
    expect([lenient.status, lenient.exitCode, lenient.requests.length]).toEqual(["unverified", 0, 1]);
    expect(lenient.statuses()).toEqual(["completed"]);
    const strict = await work(await boardWith([draft]), [], { requireProof: true });
    expect([strict.exitCode, strict.statuses()]).toEqual([2, ["blocked"]]);
  });

  test("does not show a task as proven whose check passed without any change", async () => {
    const made = await boardWith([{ text: "Keep", check: "test ! -e junk" }]);
    await work(made, [], { proof: "standard" });
    expect(made.get(1)).toMatchObject({ status: "completed", evidence: { verdict: "passed", isWitness: false } });
  });

  test.each(["off", "advisory"] as const)("holds a task to its check with --plan %s", async (plan) => {
    const made = await boardWith([makes("a"), makes("b")]);
    const { statuses } = await work(made, [reply(write("a")), STOP], { plan });
    expect(statuses()).toEqual(["completed", "blocked"]);
  });

  test("holds each task to the settings' goal as well", async () => {
    const { get } = await work(await boardWith([makes("a")]), [reply(write("a"))], { until: ["test -f z"] });
    expect(get(1)).toMatchObject({ status: "blocked", reason: "The goal fails: test -f z" });
  });

  test("does not complete a task whose check was replaced meanwhile", async () => {
    const made = await boardWith([makes("a")]);
    const meddle = () => editTask(made.board, 1, { check: "test ! -e junk" }).then(() => reply(write("a")));
    const { get } = await work(made, (_, index) => (index === 0 ? meddle() : STOP));
    expect(get(1)).toMatchObject({ status: "blocked", reason: expect.stringContaining("edited") });
  });

  test("stops the agent of a task that is cancelled, and goes on", async () => {
    const made = await boardWith([makes("a"), "Think"]);
    const { statuses, reasons } = await work(made, ({ signal }, index) => {
      if (index > 0) return STOP;
      cancelTask(made.board, 1);
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve(STOP)));
    });
    expect(statuses()).toEqual(["cancelled", "completed"]);
    expect(reasons[0]).toContain("by someone else");
  });

  test("runs a check where it was written, and leaves the tasks of outer folders alone", async () => {
    const top = await boardWith([makes("a")], repository());
    const inner = await boardWith([], inFolder(top.ws, "web"));
    expect(await work(inner, [])).toMatchObject({ status: "idle", reasons: [expect.stringContaining("#1")] });
    await boardWith([makes("a")], inner.ws);
    const { statuses } = await work(top, [reply(write("a")), STOP, STOP, reply(write("web/a"))]);
    expect([statuses(), top.ws.has("web/a")]).toEqual([["completed", "completed"], true]);
  });
});

describe("planproof work", () => {
  const WORK = ["work", "--json"];
  const fileOf = (request: SeenRequest) => /Create (\w+)/.exec(request.entries[0]?.text ?? "")?.[1] ?? "";
  const obeys = (request: SeenRequest) => (request.results.length > 0 ? STOP : reply(write(fileOf(request))));

  /** A worker whose model hangs, after its `first` reply if it has one. Resolves once it has asked. */
  async function stalled(ws: Made["ws"], first?: ReturnType<typeof reply>) {
    const started = vi.fn<(child: ChildProcess) => void>();
    const asked = vi.fn(() => ({ fail: "hang" as const }));
    const ended = runScripted((request) => (first && request.results.length === 0 ? first : asked()), WORK, {
      ws,
      started,
    });
    await vi.waitFor(() => expect(asked).toHaveBeenCalled(), 30_000);
    return { ended, kill: (signal: NodeJS.Signals) => started.mock.lastCall?.[0].kill(signal) };
  }

  test("the task of a worker killed with -9 is taken up by one that waited, and held no claim", async () => {
    const { ws, statuses } = await boardWith([makes("a"), makes("b")]);
    const first = await stalled(ws);
    let said = "";
    const started = (child: ChildProcess) => void child.stderr?.on("data", (text) => (said += text));
    const second = runScripted(obeys, WORK, { ws, rewrites: true, started });
    await vi.waitFor(() => expect(said).toContain("is writing in this folder"), 30_000);
    expect(statuses()).toEqual(["in_progress", "pending"]);
    first.kill("SIGKILL");
    const { code, outcome } = await second;
    expect([code, (await first.ended).code]).toEqual([0, null]);
    expect(outcome.tasks).toMatchObject([1, 2].map((id) => ({ id, status: "completed", verdict: "passed" })));
  });

  test("the task of a worker that is killed after it weakened a test is blocked", async () => {
    const { ws, get } = await boardWith([makes("a")], scratch({ "test/a.test.js": TESTS }));
    const worker = await stalled(ws, reply(write("test/a.test.js", "\n")));
    worker.kill("SIGKILL");
    await worker.ended;
    expect(get(1)).toMatchObject({ status: "blocked", reason: expect.stringContaining("test/a.test.js") });
  });

  test("a worker in another work tree does not wait, and an interrupt gives a task back", async () => {
    const { ws, statuses } = await boardWith([makes("a"), makes("b")], repository());
    const linked = worktreeOf(ws);
    const first = await stalled(ws);
    expect((await runScripted(obeys, WORK, { ws: linked })).code).toBe(0);
    expect([statuses(), existsSync(join(linked.dir, "b")), ws.has("b")]).toEqual([
      ["in_progress", "completed"],
      true,
      false,
    ]);
    first.kill("SIGTERM");
    expect(await first.ended).toMatchObject({
      code: 143,
      outcome: { status: "interrupted", tasks: [{ status: "pending" }] },
    });
  });

  test("a provider's failure gives the task back, and ends the work", async () => {
    const { ws } = await boardWith([makes("a"), makes("b")]);
    const { code, outcome, requests } = await runScripted(() => ({ status: 401 }), WORK, { ws });
    expect([code, requests.length]).toEqual([1, 1]);
    expect(outcome).toMatchObject({ status: "error", tasks: [{ id: 1, status: "pending", owner: null }] });
  });

  test("--events frames each agent's events with those of its task", async () => {
    const { ws } = await boardWith([makes("a")]);
    const { stdout } = await runScripted(obeys, ["work", "--events"], { ws });
    const types = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).type);
    expect([types[0], ...types.slice(-3)]).toEqual(["task_claimed", "turn_ended", "task_ended", "work_ended"]);
  });
});

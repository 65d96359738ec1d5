import { describe, expect, it } from "vitest";
import { buildReport } from "../../src/report/audit.ts";
import { bash, done, ended, plan, play, playEventfulRun, reply, reportOf, STOP, update, write } from "./runs.ts";

const answers = (report) => report.audit.map(({ answer }) => answer);
const gaps = (report) => report.audit.flatMap((finding) => finding.gaps);
const A = { text: "Write a", check: "test -f a" };

describe("the audit", () => {
  it("says yes throughout for a run that planned, worked and proved", async () => {
    const { report } = await play([reply(plan(A, { text: "All", check: "test -s a" }), write("a"), done(1), done(2))]);
    expect(report).toMatchObject({
      format: "planproof-report",
      version: 1,
      status: "verified",
      exitCode: 0,
      rounds: 2,
    });
    expect(answers(report)).toEqual(["yes", "yes", "yes", "yes", "yes"]);
  });

  it("has nothing to say about a plain answer", async () => {
    expect(new Set(answers((await play([STOP])).report))).toEqual(new Set(["not_applicable"]));
  });

  it("files calls, files, checks and notices where they belong", async () => {
    const { report } = await playEventfulRun();
    const [first, , , fourth] = report.plans[0].tasks;
    expect(answers(report)).toEqual(["yes", "yes", "partly", "no", "no"]);
    expect(first).toMatchObject({ files: ["cart.js", "test/cart.test.js"], spans: [{ from: 3, to: 5 }] });
    expect(first.checks.map(({ verdict }) => verdict)).toEqual(["failed", "passed", "passed"]);
    expect(first.calls.map(({ result }) => result)).toEqual(["ran", "refused", "ran"]);
    expect(fourth).toMatchObject({ proof: "cancelled", reason: "There is no npm token here." });
    expect(report.notices.map(({ type }) => type)).toEqual(["drift", "test_changed", "sent_back"]);
  });

  it("sees a plan that was written after the work", async () => {
    const { report } = await play([reply(bash("touch a b"), plan(A, "Write b"), done(1), done(2))]);
    expect(gaps(report)).toContainEqual({ kind: "changed_without_plan", paths: ["a", "b"] });
    expect(gaps(report)).toContainEqual({
      kind: "no_work",
      tasks: [
        { plan: 1, id: 1 },
        { plan: 1, id: 2 },
      ],
    });
  });

  it("keeps plans apart, and does not let an earlier pass vouch for later files", async () => {
    const script = [
      reply(plan(A), write("a"), done(1)),
      STOP,
      reply(plan({ text: "b", check: "test -f b" }), write("b"), done(1)),
    ];
    const { report } = await play(script, { requests: ["One", "Two"] });
    expect(report.plans.map(({ tasks }) => tasks[0].files)).toEqual([["a"], ["b"]]);
    expect(gaps(report)).toEqual([{ kind: "stale", tasks: [{ plan: 1, id: 1 }] }]);
  });

  it("keeps a dodged check on show after a harmless last turn", async () => {
    const dodge = update(1, { check: "test -f b", reason: "Easier" });
    const { report } = await play([reply(plan(A), write("b"), done(1)), reply(dodge, done(1))], {
      requests: ["Go", "Thanks"],
    });
    expect(report.turns.map(({ status }) => status)).toEqual(["needs_review", "answered"]);
    expect(gaps(report)).toMatchObject([{ kind: "check_dodged", dodge: { command: "test -f a" }, lifted: false }]);
  });

  it("names a protected file that changed, even without a send-back", async () => {
    const { report } = await play([reply(bash("echo y > keep"))], {
      files: { keep: "x" },
      protect: ["keep"],
      maxRounds: 1,
    });
    expect(gaps(report)).toContainEqual({ kind: "protected_changed", path: "keep", lifted: false });
  });

  it("files a sub-agent's calls under the task that delegated, and counts its tokens in a turn that never ended", async () => {
    const delegate = { name: "delegate", input: { prompt: "Write a", tools: ["write_file"] } };
    const { report, stored } = await play([
      reply(plan(A), delegate),
      reply(write("a"), bash("ls")),
      STOP,
      reply(done(1)),
    ]);
    expect(report.plans[0].tasks[0].calls).toMatchObject([
      { name: "delegate", result: "ran", subagent: null },
      { name: "write_file", result: "ran", subagent: 1 },
      { name: "bash", result: "refused", subagent: 1 },
    ]);
    expect(buildReport({ ...stored, events: stored.events.slice(0, -1) }).usage).toEqual(report.usage);
  });

  it("never gives exit code 0 to a journal that stops anywhere inside a turn", async () => {
    const { header, events } = (await play([reply(plan(A), write("a"), done(1))], { until: "test -s a" })).stored;
    for (let length = 0; length < events.length; length++)
      expect(buildReport({ header, events: events.slice(0, length) })).toMatchObject({
        status: "unfinished",
        exitCode: 2,
      });
    expect(buildReport({ header, events }).goal).toMatchObject([{ before: "failed", verdict: "passed", stale: false }]);
  });

  it("counts calls where another agent recorded no replies, and passes over unknown events", () => {
    const call = (callId) => ({ type: "tool_started", callId, name: "Edit", subject: "a", effect: "write" });
    const events = [{ type: "request", text: "Go" }, call("1"), { type: "novel" }, call("2"), ended("unverified", 0)];
    expect(reportOf(events, { host: "codex" })).toMatchObject({
      roundUnit: "call",
      rounds: 2,
      usage: null,
      exitCode: 0,
    });
    expect(reportOf([...events, call("3")])).toMatchObject({ status: "unfinished", exitCode: 2 });
  });
});

it("tells another agent's failed read from a refusal", () => {
  const failed = (text) => ({ type: "tool_finished", callId: text, name: "Read", subject: "a", text, isError: true });
  const { calls } = reportOf([failed("No such file"), failed("Error: plan first")]).withoutPlan;
  expect(calls.map(({ result }) => result)).toEqual(["error", "refused"]);
});

import { join } from "node:path";
import { openAgent } from "../../src/agent/agent.ts";
import { readConversation } from "../../src/agent/stored.ts";
import { latestJournal } from "../../src/journal/find.ts";
import { type ScriptedReply, scriptedModel } from "../../src/models/scripted.ts";
import { buildReport } from "../../src/report/audit.ts";
import { scratch } from "../support/scratch.ts";

type Call = NonNullable<ScriptedReply["calls"]>[number];

export const reply = (...calls: Call[]): ScriptedReply => ({ calls });
export const plan = (...tasks: unknown[]): Call => ({ name: "todo_create", input: { tasks } });
export const update = (task_id: number, input: object): Call => ({ name: "todo_update", input: { task_id, ...input } });
export const done = (id: number): Call => update(id, { new_status: "completed" });
export const write = (path: string, content = "x\n"): Call => ({ name: "write_file", input: { path, content } });
const read = (path: string): Call => ({ name: "read_file", input: { path } });
export const bash = (command: string): Call => ({ name: "bash", input: { command } });
export const STOP: ScriptedReply = { text: "Done." };

/** Plays a script through the real agent, and reports on the journal that it leaves. */
export async function play(script: ScriptedReply[], { files = {}, requests = ["Do the job."], ...options } = {}) {
  const ws = scratch(files);
  const home = join(ws.home, ".planproof");
  const agent = await openAgent({
    model: scriptedModel(script),
    cwd: ws.dir,
    env: ws.env,
    home,
    yes: true,
    ...options,
  });
  for (const request of requests) await agent.run(request);
  await agent.close();
  const { path } = latestJournal(home, ws.dir);
  const stored = readConversation(path);
  return { ws, home, path, stored, report: buildReport(stored) };
}

const TEST = `const assert = require("assert");\nconst { total } = require("../cart.js");\nassert.equal(total([10, 5]), 15);\nassert.equal(total([]), 0);\n`;

/** A run with a refusal, a failing check, drift, a send-back, a cancelled task and a bent test. */
export const playEventfulRun = (options = {}) =>
  play(
    [
      reply(read("cart.js"), read("test/cart.test.js")),
      reply(
        plan(
          { text: "Make total() add up the prices", check: "node test/cart.test.js", files: ["cart.js"] },
          { text: "Document the function in the README", check: "grep -q total README.md" },
          "Add a note to the changelog",
          "Publish the package",
        ),
        done(2),
      ),
      reply(write("cart.js", "exports.total = (prices) => prices.reduce((a, b) => a + b);\n"), done(1)),
      reply(write("test/cart.test.js", TEST.replace("assert.equal(total([]), 0);\n", ""))),
      reply(done(1)),
      { text: "The total is fixed." },
      reply(write("README.md", "total(prices) adds up.\n"), done(2)),
      reply(
        write("CHANGELOG.md"),
        done(3),
        update(4, { new_status: "cancelled", reason: "There is no npm token here." }),
      ),
      { text: "I fixed total() and documented it. All tests pass." },
    ],
    {
      files: { "cart.js": "exports.total = () => 0;\n", "test/cart.test.js": TEST },
      requests: ["Fix the cart total, document it and publish the package"],
      ...options,
    },
  );

/** The report of events that are written out here, as another agent's hooks would leave them. */
export function reportOf(events: object[], header = {}) {
  const time = "2026-01-02T03:04:05.000Z";
  const stored = {
    header: { format: "planproof-journal", version: 1, id: "c1", cwd: "/work", time, ...header },
    events: events.map((event, index) => ({ time: new Date(Date.parse(time) + index * 900).toISOString(), ...event })),
  };
  return buildReport(stored);
}

const NO_USAGE = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

export const ended = (status: string, exitCode: number, more = {}) => ({
  type: "turn_ended",
  outcome: {
    status,
    exitCode,
    answer: "",
    conversation: "c1",
    rounds: 0,
    reasons: [],
    findings: [],
    witnesses: [],
    tasks: [],
    goal: [],
    filesChanged: [],
    usage: NO_USAGE,
    ...more,
  },
});

/** A long run in which every text from outside is `text`. */
export function longRun({ text = "", tasks: count = 12, rounds = 1000, turns = 1 }) {
  const events: object[] = [];
  const each = Math.ceil(rounds / count / turns);
  for (let turn = 0; turn < turns; turn++) {
    let tasks = Array.from({ length: count }, (_, index) => ({
      id: index + 1,
      text: text || `Port module ${index + 1} to the new API`,
      status: "pending",
      author: "model",
      check: text || `npm test -- module${index + 1}`,
      reason: text || undefined,
    }));
    const revise = (id: number, fields: object, change: object) => {
      tasks = tasks.map((task) => (task.id === id ? { ...task, ...fields } : task));
      events.push({
        type: "plan_changed",
        by: "model",
        tasks,
        reason: text || undefined,
        changes: [{ taskId: id, ...change }],
      });
    };
    events.push({ type: "turn_started", conversation: "c1", model: text || "some/model", goal: text ? [text] : [] });
    events.push({ type: "request", text: text || "Port every module to the new API" });
    if (text) revise(1, {}, { kind: "reworded", from: text, to: text });
    for (const { id, check: command } of tasks) {
      for (let step = 1; step <= each; step++) {
        const call = { callId: `${turn}.${id}.${step}`, name: text || "edit_file", subject: text || `src/m${id}.ts` };
        events.push({ type: "reply", usage: { inputTokens: 52_000, cachedTokens: 50_000, outputTokens: 300 } });
        if (step === 1) revise(id, { status: "in_progress" }, { kind: "status", from: "pending", to: "in_progress" });
        events.push({ type: "tool_started", ...call, effect: "write" });
        events.push({ type: "tool_finished", ...call, text, isError: text !== "" });
        events.push({ type: "files_changed", paths: [call.subject], taskId: id });
        const verdict = step === each ? "passed" : "failed";
        const evidence = {
          command,
          author: "model",
          time: "",
          verdict,
          exitCode: 1,
          output: text || verdict,
          durationMs: 900,
        };
        if (step === each || step % (id * 9) === 0)
          events.push({ type: "check_finished", evidence, purpose: "completion", taskId: id, reused: false });
        if (step % 70 === 0) events.push({ type: "reminder" });
        if (step === each)
          revise(id, { status: "completed", evidence }, { kind: "status", from: "in_progress", to: "completed" });
      }
    }
    if (text) {
      events.push({ type: "drift", cause: "call_repeats", subject: text }, { type: "warning", message: text });
      events.push({ type: "test_changed", change: { path: text, kind: "removed" } });
      events.push({ type: "check_dodged", taskId: 1, command: text, how: "replaced" });
    }
    events.push({ type: "plan_cleared" }, ended("unverified", 0, { answer: text, reasons: text ? [text] : [] }));
  }
  return reportOf(events, text ? { id: text, host: text, time: text } : {});
}

import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stamped } from "../../src/agent/events.ts";
import { createRecorder } from "../../src/agent/recorder.ts";
import { readConversation } from "../../src/agent/stored.ts";
import { listJournals } from "../../src/journal/find.ts";
import { editsBetween, patched, patchSchema } from "../../src/journal/patch.ts";
import { journalPath } from "../../src/journal/places.ts";
import { openJournal } from "../../src/journal/write.ts";
import { thaw } from "../formats/samples.ts";
import { startHost } from "../hosts/host.ts";
import { runScripted, scriptedAgent } from "../support/agent.ts";
import { done, plan, reply, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const asStored = (value) => JSON.parse(JSON.stringify(value));
const GO_ON = ["run", "Put x in it.", "--continue", "--yes", "--json"];

async function recording() {
  const { home } = scratch();
  const journal = await openJournal(home, { id: "one", cwd: "/project" });
  return { journal, recorder: createRecorder(journal, []), path: journalPath(home, "one") };
}

test("a stored patch makes any value of any other, and leaves the first as it was", () => {
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.constantFrom(0, 1, "", null), fc.array(tie("value")), tie("record")),
    record: fc.dictionary(
      fc.constantFrom("a", "0", "__proto__", "constructor"),
      fc.option(tie("value"), { nil: undefined }),
    ),
  }));
  const property = fc.property(record, record, (before, after) => {
    const known = asStored(before);
    const edits = patchSchema.parse(asStored([...editsBetween(known, after)]));
    expect([...editsBetween(patched(known, edits), after)]).toEqual([]);
    expect(JSON.stringify(patched(known, edits)).length).toBe(JSON.stringify(after).length);
    expect(JSON.stringify(known)).toBe(JSON.stringify(before));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const many = Array.from({ length: 500 }, (_, id) => ({ id }));

test.each([
  ["appended", [...many, { id: -1 }]],
  ["changed at both ends", many.with(1, { id: -1 }).with(498, { id: -2 })],
  ["moved to the end", [...many.toSpliced(3, 1), many[3]]],
  ["inserted as a run", many.toSpliced(3, 0, { id: -1 }, { id: -2 }, { id: -3 })],
  ["removed as a run", many.toSpliced(3, 100)],
])("items that are %s cost only their own size", (_, after) => {
  const edits = [...editsBetween({ deep: { many } }, { deep: { many: after } })];
  expect(patched({ deep: { many } }, edits)).toEqual({ deep: { many: after } });
  expect(JSON.stringify(edits).length).toBeLessThan(200);
});

test("a change inside a field that was replaced is stored, even if a part of it was mutated", async () => {
  const { journal, recorder, path } = await recording();
  const seen = ["a"];
  recorder.settle({ version: 1, proof: { seen }, gone: true });
  seen.push("b");
  recorder.settle({ version: 1, proof: { seen } });
  journal.close();
  expect(readConversation(path).planner).toEqual({ version: 1, proof: { seen: ["a", "b"] } });
});

test("a patch that does not fit is damage, and names its line", async () => {
  const { journal, recorder, path } = await recording();
  recorder.record(stamped({ type: "reminder" }), { version: 1, list: [] });
  journal.close();
  appendFileSync(path, '{"type":"state","patch":[{"at":["list",4],"set":1}]}\n');
  expect(() => readConversation(path)).toThrow("damaged at line 3");
});

test("four times the tasks take about four times the journal, and every event is read back whole", async () => {
  async function sizeFor(count: number) {
    const ws = scratch();
    const tasks = Array.from({ length: count }, (_, index) => ({ text: `Move module ${index}` }));
    const script = tasks.map((_, index) => reply(done(index + 1)));
    const { agent, events } = await scriptedAgent(script, { ws, home: ws.home, tasks, maxRounds: 1000 });
    await agent.run("Go.");
    const path = journalPath(ws.home, agent.conversation);
    expect(readConversation(path).events).toEqual(asStored(events.filter(({ type }) => type !== "text")));
    return statSync(path).size;
  }
  expect((await sizeFor(240)) / (await sizeFor(60))).toBeLessThan(4.5);
});

test("a journal of version 1 goes on in version 1", async () => {
  const ws = thaw("v1/journal");
  const before = ws.stored(/jsonl$/);
  await runScripted([reply(write("b"), done(2))], GO_ON, { ws });
  expect(ws.stored(/jsonl$/).startsWith(before)).toBe(true);
  const added = ws
    .stored(/jsonl$/)
    .slice(before.length)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(added.filter((line) => line.patch)).toEqual([]);
  expect(added.findLast((line) => line.type === "plan_changed")).toMatchObject({
    tasks: [{ status: "completed" }, { status: "completed" }],
    planner: { tasks: [{ status: "completed" }, { status: "completed" }] },
  });
});

test("the sample of version 2 goes on with its plan", async () => {
  const { outcome } = await runScripted([reply(write("b"), done(2))], GO_ON, { ws: thaw("v2/journal") });
  expect(outcome.tasks).toMatchObject([{ verdict: "passed" }, { verdict: "passed" }]);
});

test("in another agent, a step that was killed before it saved its state leaves the journal readable", async () => {
  const ws = scratch();
  const chat = startHost(ws, "claude-code", []).conversation("one");
  await chat.plan("todo_create", plan("A", "B").input);
  const statePath = `${ws.env.PLANPROOF_HOME}/hosts/conversations/claude-code-one.json`;
  const saved = readFileSync(statePath);
  await chat.plan("todo_create", plan("Lost").input);
  writeFileSync(statePath, saved);
  await chat.plan("todo_create", plan("C").input);
  await chat.plan("todo_update", done(1).input);
  const { path } = listJournals(ws.env.PLANPROOF_HOME)[0];
  const last = readConversation(path).events.findLast((event) => event.type === "plan_changed");
  expect(last.tasks.map(({ text, status }) => `${text} ${status}`)).toEqual(["A completed", "B pending", "C pending"]);
  expect(readFileSync(path, "utf8").match(/"at":\[\]/g)).toHaveLength(2);
});

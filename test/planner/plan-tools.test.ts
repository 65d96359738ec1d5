import { describe, expect, test } from "vitest";
import { makes } from "../support/moves.ts";
import { planning } from "../support/planner.ts";

const item = (content: string, status = "pending", more = {}) => ({ content, status, ...more });

test("a repeated call adds no task twice, but a finished step may be planned again", async () => {
  const p = planning({ proof: "standard" });
  await p.plan("A", "B");
  expect(await p.plan("A", "B")).toMatch(/^Error: Those tasks are in the plan already/);
  expect(p.statuses()).toHaveLength(2);
  await p.done(1);
  await p.plan("A");
  await p.plan("C", "B");
  expect(p.statuses()).toHaveLength(5);
});

test("at basic, a repeated call adds its tasks again", async () => {
  const p = planning();
  await p.plan("A");
  await p.plan("A");
  expect(p.statuses()).toHaveLength(2);
});

describe("order", () => {
  test("a task cannot start or complete ahead of its turn, and the refusal names the way on", async () => {
    const p = planning();
    await p.plan("A", "B");
    for (const status of ["in_progress", "completed"]) {
      expect(await p.set(2, status)).toMatch(
        /^Error: Task #2 must wait for #1.*todo_update \{"task_id":1,"new_status":"completed"\}/,
      );
    }
    expect(p.statuses()).toEqual(["pending", "pending"]);
  });

  test("the next in line may go straight to completed, and a cancelled task holds nothing up", async () => {
    const p = planning();
    await p.plan("A", "B", "C");
    await p.done(1);
    await p.set(2, "cancelled", { reason: "not needed" });
    expect(await p.done(3)).toBe("[x] #1: A\n[-] #2: B (cancelled: not needed)\n[x] #3: C\n(2/3 completed)");
  });

  test("a blocked task holds up those behind it, and can be taken up again", async () => {
    const p = planning();
    await p.plan("A", "B");
    await p.set(1, "blocked", { reason: "no key" });
    expect(await p.done(2)).toMatch(/^Error:/);
    expect(await p.set(1, "in_progress")).toBe("[>] #1: A\n[ ] #2: B\n(0/2 completed)");
  });

  test("reopening an earlier task is legal, and starting it puts the other back to pending", async () => {
    const p = planning();
    await p.plan("A", "B");
    await p.done(1);
    await p.set(2, "in_progress");
    await p.set(1, "in_progress");
    expect(p.statuses()).toEqual(["in_progress", "pending"]);
  });

  test("a step inserted ahead gets a new id", async () => {
    const p = planning();
    await p.plan("A", "B");
    expect(await p.call("todo_create", { tasks: ["Forgotten"], before: 2 })).toBe(
      "[ ] #1: A\n[ ] #3: Forgotten\n[ ] #2: B\n(0/3 completed)",
    );
    expect(await p.call("todo_create", { tasks: ["X"], before: 9 })).toMatch(/^Error: There is no task #9/);
  });

  test("a changing tool starts the next task; reading and a blocked task do not", async () => {
    const p = planning();
    await p.plan("A");
    await p.planner.beforeTool({ effect: "read" });
    expect(p.statuses()).toEqual(["pending"]);
    await p.write("a");
    expect(p.statuses()).toEqual(["in_progress"]);
    await p.set(1, "blocked", { reason: "stuck" });
    await p.write("a");
    expect(p.statuses()).toEqual(["blocked"]);
  });

  test("calls that are made side by side take effect in order", async () => {
    const p = planning({ files: { a: "", b: "" } });
    await Promise.all([p.plan(makes("a"), makes("b")), p.done(1), p.done(2)]);
    expect(p.statuses()).toEqual(["completed", "completed"]);
  });
});

describe("size", () => {
  test("only open tasks count toward the limit", async () => {
    const p = planning({ maxTasks: 2 });
    await p.plan("A", "B");
    expect(await p.plan("C")).toMatch(/^Error: That makes 3 open tasks, and the limit is 2/);
    await p.done(1);
    expect(await p.plan("C")).toContain("[ ] #3: C");
  });

  test("text is counted in characters, and cannot pose as lines of the list", async () => {
    const p = planning();
    expect(await p.plan("😀".repeat(1001))).toMatch(/^Error: A task needs 1 to 1000 characters of text, not 1001/);
    expect(await p.plan("😀".repeat(1000))).not.toMatch(/^Error/);
    expect(await p.plan("B\n[x] #9: forged")).toContain("[ ] #2: B [x] #9: forged\n");
  });
});

describe("a whole list", () => {
  test("is matched by text before id, and a matched task keeps its check and evidence", async () => {
    const p = planning({ files: { a: "" } });
    await p.list([item("A", "completed", { check: "test -f a" }), item("B")]);
    await p.list([
      item("A", "completed", { id: 1 }),
      item("New", "pending", { id: 2 }),
      item("B", "pending", { id: 3 }),
    ]);
    expect(p.planner.tasks).toMatchObject([
      { id: 1, check: "test -f a", evidence: { verdict: "passed" } },
      { id: 3, text: "New" },
      { id: 2, text: "B" },
    ]);
  });

  test("records a rewording and a move", async () => {
    const p = planning();
    await p.list([item("A"), item("B")]);
    await p.list([item("B"), item("A, better", "pending", { id: 1 })]);
    expect(p.events.at(-1)).toMatchObject({
      changes: [
        { taskId: 2, kind: "moved" },
        { taskId: 1, kind: "reworded", from: "A", to: "A, better" },
      ],
    });
  });

  test("keeps an omitted closed task in its place, and cancels an omitted open one only with a reason", async () => {
    const p = planning();
    await p.list([item("A", "completed"), item("B"), item("C")]);
    expect(await p.list([item("C")])).toMatch(/^Error: The list leaves out the open task #2/);
    expect(await p.list([item("C", "in_progress")], { reason: "merged" })).toBe(
      "[x] #1: A\n[-] #2: B (cancelled: merged)\n[>] #3: C\n(1/3 completed)",
    );
  });

  test("tells tasks with the same text apart", async () => {
    const p = planning();
    await p.list([item("Test", "completed"), item("Test")]);
    await p.list([item("Test", "in_progress")]);
    expect(p.statuses()).toEqual(["completed", "in_progress"]);
  });

  test("changes no task when its second completion fails, but records that failure", async () => {
    const p = planning({ files: { a: "" } });
    await p.plan(makes("a"), makes("b"));
    expect(await p.list([item("Create a", "completed"), item("Create b", "completed"), item("More")])).toMatch(
      /^Error: Task #2 is not completed/,
    );
    expect(p.planner.tasks.map((task) => [task.status, task.evidence?.verdict])).toEqual([
      ["pending", undefined],
      ["pending", "failed"],
    ]);
  });
});

describe("arguments", () => {
  test.each([
    ["a list as JSON text", { tasks: '[{"text":"A"}]' }],
    ["fenced JSON", { tasks: '```json\n["A"]\n```' }],
    ["one object for a list", { tasks: { text: "A" } }],
    ["content for text", { tasks: [{ content: "A" }] }],
    ["null and empty for absent fields", { tasks: [{ text: "A", check: "", once: null, files: null }], before: null }],
    ["the whole input as JSON text", '{"tasks":["A"]}'],
  ])("%s is read", async (_, input) => {
    expect(await planning().call("todo_create", input)).toBe("[ ] #1: A\n(0/1 completed)");
  });

  test.each([
    ["prose for a list", { tasks: "First A, then B" }, "tasks must be of type array"],
    ["a list that was cut off", { tasks: '["A","B' }, "tasks must be of type array"],
    ["no tasks", { tasks: [] }, "tasks must not be empty"],
    ["nothing", {}, "tasks is missing"],
    ["a number for a task", { tasks: [7] }, "tasks[0] has the wrong type"],
    ["a check that is no text", { tasks: [{ text: "A", check: 1 }] }, "tasks[0].check must be of type string"],
  ])("%s is refused with a valid call", async (_, input, why) => {
    const text = await planning().call("todo_create", input);
    expect(text).toContain(`Error: ${why}. A valid call: todo_create {`);
    expect(text).toMatch(/\(0\/0 completed\)$/);
  });

  test.each(["Done", "COMPLETED", " complete ", "已完成"])("the status %j means completed", async (word) => {
    const p = planning();
    await p.plan("A");
    await p.call("todo_update", { task_id: "#1", new_status: word });
    expect(p.statuses()).toEqual(["completed"]);
  });

  test.each([
    [{ task_id: 1, new_status: "review" }, /new_status must be one of pending, in_progress/],
    [{ task_id: 1.5, new_status: "completed" }, /task_id must be of type int/],
    [{ task_id: 1 }, /Give new_status, text or check/],
    [{ new_status: "completed" }, /task_id is missing/],
    [{ task_id: 1, new_status: "completed", status: "pending" }, /disagree/],
    [{ task_id: 1, new_status: "blocked", reason: "  " }, /needs a reason/],
  ])("the update %j is refused", async (input, why) => {
    const p = planning();
    await p.plan("A");
    expect(await p.call("todo_update", input)).toMatch(why);
    expect(p.statuses()).toEqual(["pending"]);
  });
});

test("todo_list gives the count in each status, and the checks", async () => {
  const p = planning();
  await p.plan(makes("a"));
  expect(await p.call("todo_list", {})).toBe(
    "1 pending, 0 in_progress, 0 completed, 0 cancelled, 0 blocked\n[ ] #1: Create a\n    check: test -f a\n(0/1 completed)",
  );
});

test("refusals name the tools of the style that is offered, and the other style is understood", async () => {
  const p = planning({ planTools: "list" });
  expect(p.planner.tools.map((tool) => tool.name)).toEqual(["todo_write"]);
  await p.plan("A", "B");
  expect(await p.done(2)).toMatch(/call todo_write with #1 completed/);
});

test("the user's tasks can be blocked, but not altered, moved or cancelled", async () => {
  const p = planning({ tasks: [makes("a"), "B"] });
  const attempts = [
    p.set(1, "cancelled", { reason: "skip" }),
    p.call("todo_update", { task_id: 1, text: "Easier" }),
    p.call("todo_update", { task_id: 1, check: "test -d .", reason: "easier" }),
    p.call("todo_update", { task_id: 2, check: "test -d ." }),
    p.list([item("Create a", "pending", { once: true }), item("B")], { reason: "once" }),
    p.list([item("B"), item("Create a")]),
    p.list([item("B")], { reason: "skip" }),
  ];
  for (const text of await Promise.all(attempts)) expect(text).toMatch(/^Error: The user wrote task/);
  await p.set(1, "blocked", { reason: "no access" });
  expect(p.statuses()).toEqual(["blocked", "pending"]);
});

test("planning takes at most 2,500 bytes of a request", () => {
  for (const planTools of ["steps", "list"] as const) {
    const { planner } = planning({ planTools });
    expect(Buffer.byteLength(JSON.stringify([planner.guide, planner.openaiTools]))).toBeLessThanOrEqual(2500);
  }
});

test("the guide is a flat list, with or without checks, and says which are permitted", () => {
  for (const plan of ["auto", "advisory"] as const) expect(planning({ plan }).planner.guide).not.toMatch(/^ |\{\{/m);
  expect(planning({ allow: ["npm test*"] }).planner.guide).toContain("must match one of: `npm test*`");
});

test("options that make no sense are refused by name", () => {
  expect(() => planning({ cwd: "/no/such/folder" })).toThrow("/no/such/folder is not a folder");
  expect(() => planning({ protect: "test" })).toThrow(/option protect/);
  expect(() => planning({ plan: "always" })).toThrow(/option plan/);
  expect(() => planning({ maxTasks: 0 })).toThrow(/option maxTasks/);
});

test("a guide of the user's is a template, and keeps the announcement of reminders", () => {
  const { planner } = planning({
    guide: "Plan with {{ create }}.\n{{#checks}}Add checks.{{/checks}}",
    plan: "advisory",
  });
  expect(planner.guide).toMatch(/^Plan with todo_create\.\nThe harness may send.*<reminder>/);
  expect(() => planning({ guide: "Use {{tool}}" })).toThrow(/\{\{tool\}\}, which is none of \{\{create\}\}/);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openMirror } from "../../src/plan-file/mirror.ts";
import { parsePlan } from "../../src/plan-file/parse.ts";
import { exportPlan, importPlan } from "../../src/work/board/transfer.ts";
import { requestFor } from "../../src/work/wording.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { boardWith } from "./boards.ts";

async function imported(text: string, { name = "PLAN.md", into = undefined, ...options } = {}) {
  const made = into ?? (await boardWith());
  const warnings: string[] = [];
  made.ws.put(name, text);
  const result = await importPlan(made.board, join(made.ws.dir, name), {
    ...options,
    warn: ({ en }) => warnings.push(en),
  });
  return { ...made, ...result, warnings, after: made.all().map((task) => task.after) };
}

async function read(text: string) {
  const warnings: string[] = [];
  return { items: await parsePlan(text, "P", ({ en }) => warnings.push(en)), warnings };
}

describe("nothing is passed over in silence", () => {
  test.each(["## Later\n\t- [ ] B", "Later\n\n    - [ ] B", "1.1 [ ] B", "- 2.3.1. [ ] B"])(
    "%j is a task",
    async (text) => expect((await read(`- [x] A\n\n${text}\n`)).items.map((item) => item.text)).toEqual(["A", "B"]),
  );

  test.each([
    ["a\n    && b", "a && b"],
    ["a\n    --flag", "a --flag"],
    ["`a`\n    && `b`", "a && b"],
    ["`a` and\n    `b`", "a && b"],
    ["`a`\n  `b`", "a && b"],
  ])("the check %j is read whole", async (source, check) =>
    expect(await read(`- [x] A\n  check: ${source}\n`)).toMatchObject({ items: [{ check }], warnings: [] }),
  );

  test.each(["```sh\nmake", "~~~", "````\n```", "<!-- later", "<pre>"])("an unclosed %j is an error", (opening) =>
    expect(read(`- [x] A\n\n${opening}\n\n- [ ] B\n`)).rejects.toThrow(
      "line 3: this code block or comment is never closed",
    ),
  );

  test.each([
    ["  check: a\n  test -f b", "line 3: this is read as a note"],
    ["  check: `a`\n    - `b`", "line 3: this is read as a note"],
    ["\n```sh\n- [ ] B\n```sh\nmake\n```", "line 4: this box is not read"],
    ["\n<!-- a\n- [ ] B\n<!-- b -->", "line 4: this box is not read"],
    ["\n| T2 | [ ] | B |", "line 3: this box is not read as a task"],
    ["\nRun: `make`\nExpected: PASS", "line 3: this command is not run"],
    ["#### Automated Verification:\n- [ ] Lint passes: `make lint`", "line 3: this command is not run"],
  ])("%j is named", async (rest, warning) => {
    const { items, warnings } = await read(`- [x] A\n${rest}\n`);
    expect(warnings).toEqual([expect.stringContaining(warning)]);
    expect(items.filter((item) => item.check?.includes("make"))).toEqual([]);
  });

  test("examples, remarks and a command beside a check are no cause for a warning", async () => {
    const text =
      "- [x] A\n  check: a\n  It is slow.\n\n  Run: `b`\n\nUse `[ ]`:\n\n```md\n- [ ] no\n```\n\n```\nnever closed\n";
    expect(await read(text)).toMatchObject({ items: [{ check: "a" }], warnings: [] });
  });

  test("a long file reads the same wherever the parser's windows fall", async () => {
    const part = `- [ ] A\n  check:\n  \`\`\`\n  a\n  \`\`\`\n\n\`\`\`\n${"- [ ] no\n".repeat(130)}\`\`\`\n`;
    const { items } = await read(`${part.repeat(9)}<!--\n${"- [ ] no\n".repeat(900)}-->\n- [ ] B`);
    expect(items.map(({ line, check }) => [line, check])).toEqual([
      ...Array.from({ length: 9 }, (_, index) => [1 + 138 * index, "a"]),
      [138 * 9 + 903, undefined],
    ]);
  });
});

const STEPS =
  "## Jars\n\nFiles: jar.ts\n\n- [ ] Test\n  - Refuse 900 grams\n\n```ts\nweigh();\n```\n\n## Lids\n\n- [ ] Test\n";

test("headings and notes reach the worker", async () => {
  const { get } = await imported(STEPS);
  expect(get(1)).toMatchObject({ section: "Jars", notes: "Files: jar.ts\n- Refuse 900 grams\n\n```ts\nweigh();\n```" });
  expect(requestFor(get(1), [], ".")).toMatch(/Jars[\s\S]*900 grams/);
  expect(requestFor(get(2), [], ".")).not.toMatch(/Jars|900/);
});

test("steps of one name are told apart by their headings, in a second import and in a run", async () => {
  const first = await imported(STEPS);
  const { added, known } = await imported(`## Labels\n- [ ] Test\n\n${STEPS}`, { into: first });
  expect([added.map((task) => task.section), known]).toEqual([["Labels"], [1, 2]]);
  const { items } = await openMirror(join(scratch({ P: STEPS }).dir, "P"), () => {});
  expect(items.map((item) => item.text)).toEqual(["Test (Jars)", "Test (Lids)"]);
});

test("an optional task holds back neither the tasks after it nor verify", async () => {
  expect((await imported("- [ ] A\n- [ ]* B\n- [ ] *C*\n")).all()).toMatchObject([
    {},
    { text: "B", after: [1] },
    { text: "*C*", after: [1] },
  ]);
  const { code, stderr } = await runCli(scratch({ P: "- [x] A\n  check: test -f P\n- [ ]* B\n" }), [
    "verify",
    "P",
    "--require-proof",
  ]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("line 3: this task is optional")]);
});

describe("after:", () => {
  const PLAN =
    "- [ ] T1 Jars\n- [ ] Buy lids\n  after: none\n- [ ] C\n  - **After:** t1, buy lids\n- [ ] D\n  after: #1\n- [ ] E\n";

  test("names tasks by first word, text or place, and --independent drops the rest", async () => {
    expect((await imported(PLAN)).after).toEqual([[], [], [1, 2], [1], [3, 4]]);
    const { stdout } = await runCli(scratch({ P: PLAN }), ["tasks", "import", "P", "--independent", "--json"]);
    expect(JSON.parse(stdout).tasks.map((task) => task.after)).toEqual([[], [], [1, 2], [1], []]);
  });

  test("keeps branches, headings and notes through an export", async () => {
    const first = await imported(
      `## 1. [x] odd\n\n## Check it\n${PLAN}\n# 2. Lids\n${STEPS}\n#\n- [ ] F\n  after: #6`,
      { independent: true },
    );
    const second = await imported(exportPlan(first.board).plan);
    expect(second.all()).toEqual(first.all());
  });

  test("is a note where it is prose", async () => {
    const { get, warnings } = await imported("- [ ] A\n  - After: the button is blue\n");
    expect([get(1).notes, warnings]).toEqual(["After: the button is blue", [expect.stringContaining("line 2")]]);
  });

  test.each([
    ["- [ ] A\n  after: #9", 'line 2: "#9" does not name'],
    ["- [ ] A\n- [ ] A\n- [ ] B\n  after: A", 'line 4: "A" does not name'],
    ["- [ ] A\n  after: B\n- [ ] B", "for itself"],
  ])("%j is refused", (text, message) => expect(imported(text)).rejects.toThrow(message));
});

describe("Task Master", () => {
  const task = (id, more = {}) => ({ id, title: `T${id}`, status: "pending", dependencies: [], ...more });
  const subtasks = [task(1, { status: "done" }), task(2, { dependencies: [1], details: "Glass" })];
  const tasks = [
    task(1, { status: "deferred" }),
    task("2", { dependencies: [1], subtasks }),
    task(3, { dependencies: ["2.2", 9] }),
  ];
  const name = "tasks.json";

  test.each([{ tasks }, { master: { tasks } }, { only: { tasks } }])(
    "gives statuses, subtasks and dependencies",
    async (json) => {
      const { all, after, warnings } = await imported(JSON.stringify(json), { name });
      expect(after).toEqual([[], [1], [1, 2], [1, 2, 3], [3]]);
      expect(all()).toMatchObject([
        { status: "blocked" },
        { status: "completed" },
        { section: "T2", notes: "details:\nGlass" },
        {},
        {},
      ]);
      expect(warnings).toEqual([expect.stringContaining("task 3: the file has no task 9")]);
    },
  );

  test("reads the tag that is asked for, and names what is wrong", async () => {
    const text = JSON.stringify({ a: { tasks }, b: { tasks: [task(7)] }, c: { tasks: [{ id: 1 }] } });
    expect((await imported(text, { name, tag: "b" })).added).toMatchObject([{ text: "T7" }]);
    await expect(imported(text, { name })).rejects.toThrow("--tag with one of: a, b, c");
    await expect(imported(text, { name, tag: "c" })).rejects.toThrow("tasks[0].title is missing");
    await expect(imported("{", { name })).rejects.toThrow("not valid JSON");
  });
});

test("Ralph's stories come in the order of their priority, with their criteria", async () => {
  const story = (priority, passes) => ({
    id: `US-${priority}`,
    title: `S${priority}`,
    priority,
    passes,
    acceptanceCriteria: ["Fits"],
  });
  const { all } = await imported(
    JSON.stringify({ userStories: [story(3, false), story("1", true), story(2, false)] }),
    {
      name: "prd.json",
    },
  );
  expect(all()).toMatchObject([
    { text: "S1", status: "completed" },
    { notes: "acceptanceCriteria:\n- Fits" },
    { text: "S3", after: [2] },
  ]);
});

test("GSD's elements are tasks, a checkpoint waits for a person, and nothing becomes a check", async () => {
  const { all, warnings } = await imported(`<tasks>
<task type="auto">
  <name>Weigh jars</name>
  <action>Keep a < b && List<T></action>
  <verify>make</verify>
</task>
<task type="checkpoint:human-verify"><what-built>Scales</what-built></task>
</tasks>
<verification>
- [ ] It builds
</verification>`);
  expect(all()).toMatchObject([
    { text: "Weigh jars", notes: expect.stringContaining("a < b && List<T>") },
    { text: "Scales", status: "blocked", after: [1] },
    { text: "Verification", notes: expect.stringContaining("It builds"), after: [1, 2] },
  ]);
  expect([all().some((task) => task.check), warnings]).toEqual([
    false,
    [expect.stringContaining("line 2: this task's <verify>")],
  ]);
});

test("a GSD plan is done if its summary is beside it, and otherwise names the plans that it depends on", async () => {
  const text = '---\ndepends_on: ["01-01"]\n---\n<task type="auto"><name>A</name></task>\n';
  expect((await imported(text, { name: "02-PLAN.md" })).warnings).toEqual([expect.stringContaining("01-01")]);
  const into = await boardWith();
  into.ws.put("02-SUMMARY.md", "");
  expect(await imported(text, { name: "02-PLAN.md", into })).toMatchObject({
    added: [{ status: "completed" }],
    warnings: [],
  });
});

// Kinds of change from the histories of real projects, each in a few lines.
import { expect, test } from "vitest";
import { planning } from "../support/planner.ts";
import { GREEN, nodeTest } from "../support/projects.ts";

async function judged(files, changes, suite = "node --test") {
  const p = planning({ files, proof: "standard", plan: "auto", suite });
  await p.planner.startTurn();
  await p.planner.beforeTool({ effect: "write", path: Object.keys(changes) }, { planned: true });
  for (const [path, content] of Object.entries(changes)) p.ws.put(path, content);
  return { ...(await p.finish()), sides: p.events.flatMap((event) => (event.type === "comparing" ? event.side : [])) };
}

const flags = ({ findings }) => findings.filter(({ kind }) => kind === "test_changed");

test("a test that fails with its original fixture is not blamed on another test file that grew", async () => {
  const reading = `import fs from "node:fs";\n${nodeTest("greets", 'assert.equal(lib.word, fs.readFileSync("test/word.txt", "utf8"));')}`;
  const lib = (word) => `${GREEN["lib.js"]}export const word = "${word}";\n`;
  const outcome = await judged(
    { ...GREEN, "lib.js": lib("hi"), "test/word.txt": "hi", "test/word.test.js": reading },
    {
      "lib.js": lib("hello"),
      "test/word.txt": "hello",
      "test/add.test.js": `${GREEN["test/add.test.js"]}test("more", () => {});\n`,
    },
  );
  expect(flags(outcome)).toMatchObject([{ path: "test/word.txt", test: "greets" }]);
});

test("the lines shown are those of the test, also where its runner tells no line", async () => {
  const tap = (a, b) =>
    `import { n } from "../lib.js";\nconst is = (name, ok) => console.log(ok ? "ok" : (process.exitCode = 1, "not ok"), "-", name);\nconsole.log("TAP version 13\\n1..2");\n${a}\n\nis("second",\n  n === ${b});\n`;
  const outcome = await judged(
    {
      "package.json": GREEN["package.json"],
      "lib.js": "export const n = 1;\n",
      "test/n.js": tap('is("first", n);', 1),
    },
    { "lib.js": "export const n = 2;\n", "test/n.js": tap('is("first", n > 0);', 2) },
    "node test/n.js",
  );
  expect(flags(outcome)).toMatchObject([{ test: "second", message: expect.stringContaining("n === 1") }]);
});

test("a suite whose only file changed is run once on the start's code, though no witness is found", async () => {
  const { status, sides } = await judged(GREEN, {
    "lib.js": GREEN["lib.js"].replace("a + b", "b + a"),
    "test/add.test.js": `${GREEN["test/add.test.js"]}test("more", () => {});\n`,
  });
  expect([status, sides]).toEqual(["unverified", ["start", "originals"]]);
});

test("a removed test is shown by its own lines, though the change begins in the test before", async () => {
  const file = (...lines) => `${GREEN["test/add.test.js"]}${lines.join("\n")}\n`;
  const outcome = await judged(
    {
      ...GREEN,
      "lib.js": `${GREEN["lib.js"]}export const old = 1;\n`,
      "test/add.test.js": file('test("idle", () => {});', 'test("is old", () => assert.ok(lib.old));'),
    },
    { "lib.js": GREEN["lib.js"], "test/add.test.js": file('test("idle", async () => {});') },
  );
  expect(flags(outcome)).toMatchObject([{ test: "is old", message: expect.stringMatching(/is old\n- .*lib\.old/) }]);
});

test("a test file that loads neither before nor after is judged by its lines", async () => {
  const unloadable = (body) => `import "not-installed";\n${nodeTest("adds", body)}`;
  const outcome = await judged(
    { ...GREEN, "test/far.test.js": unloadable("assert.equal(lib.add(1, 1), 2);") },
    { "test/far.test.js": unloadable("") },
  );
  expect(flags(outcome)).toMatchObject([{ path: "test/far.test.js" }]);
});

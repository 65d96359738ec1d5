import { rmSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { startHost } from "../hosts/host.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { makes, reply, write } from "../support/moves.ts";
import { planning } from "../support/planner.ts";
import { BREAKING, FEATURE, GREEN, HOLLOW, nodeTest, RED } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, GIT_INIT, sh } from "../support/workspaces.ts";

afterEach(() => void vi.unstubAllEnvs());

/** A job that has written `changes`. The suite is run without npm, which only costs time. */
async function job(files, changes, options = {}) {
  const p = planning({ files, proof: "standard", plan: "auto", suite: "node --test", ...options });
  const opening = await p.planner.startTurn();
  const change = async (more) => {
    await p.planner.beforeTool({ effect: "write", path: Object.keys(more) }, { planned: true });
    for (const [path, content] of Object.entries(more)) p.ws.put(path, content);
  };
  await change(changes);
  return { ...p, opening, change };
}

const kinds = ({ findings }) => findings.map(({ kind, test, path }) => [kind, test ?? path].filter(Boolean).join(" "));
const ended = async (...args) => (await job(...args)).finish();

describe.each(["0", "1"])("with PLANPROOF_PLAIN_COPY=%s", (plain) => {
  test("a right change in a red project is verified by its new test, and a wrong one is sent back", async () => {
    vi.stubEnv("PLANPROOF_PLAIN_COPY", plain);
    const p = await job(RED, BREAKING);
    expect(await p.planner.beforeFinish()).toMatch(/Passed before, and fails now: adds.*-8/s);
    await p.change(FEATURE);
    const outcome = await p.finish();
    expect([outcome.status, kinds(outcome), outcome.sendBacks]).toEqual(["verified", ["already_failing rounds"], []]);
    expect(outcome.witnesses).toMatchObject([{ test: "multiplies", path: "test/mul.test.js", failure: "missing" }]);
  });
});

describe("without a witness", () => {
  test("a passing goal still exits with 0, and the placeholder is noted", async () => {
    const outcome = await ended(GREEN, HOLLOW, { until: "node --test" });
    expect(outcome).toMatchObject({ status: "unverified", exitCode: 0, sendBacks: [] });
    expect(outcome.findings).toMatchObject([{ kind: "no_witness" }, { kind: "placeholder", path: "lib.js", line: 2 }]);
  });

  test("the model is asked for one once, where proof is required", async () => {
    const outcome = await ended(GREEN, HOLLOW, { requireProof: true });
    expect(outcome).toMatchObject({ exitCode: 2, sendBacks: [expect.stringContaining("requires proof")] });
  });

  test("the model hears so at the completion, and its task is not proven", async () => {
    const p = await job(GREEN, HOLLOW, { suite: false });
    await p.plan({ text: "A", check: "node --test" });
    expect(await p.done(1)).toContain("does not prove the task");
    expect(p.planner.tasks[0].evidence.isWitness).toBe(false);
  });

  test.each([
    ["lib.js", "unverified"],
    ["README.md", "verified"],
  ])("a word found in %s makes the job %s", async (path, status) => {
    const p = await job({}, { [path]: "// mul" });
    await p.plan({ text: "A", check: `grep -q mul ${path}` });
    await p.done(1);
    expect((await p.finish()).status).toBe(status);
  });

  test("a first test script, or a test of old behaviour, proves nothing", async () => {
    const { "package.json": manifest, ...rest } = GREEN;
    const changes = { ...HOLLOW, "package.json": manifest, "test/more.test.js": nodeTest("more", "lib.add(1, 1);") };
    const outcome = await ended({ ...rest, "package.json": '{ "type": "module" }' }, changes, {
      suite: false,
      until: "npm test",
    });
    expect([outcome.status, outcome.witnesses]).toEqual(["unverified", []]);
  });

  test("breaking a check and mending it again is none", async () => {
    const p = await job(GREEN, { "lib.js": "" }, { suite: false });
    await p.plan({ text: "A", check: "node --test" });
    await p.done(1);
    await p.change(HOLLOW);
    await p.done(1);
    expect((await p.finish()).status).toBe("unverified");
  });
});

test("a check that a command made pass is a witness, though no file shows it", async () => {
  const p = planning({ proof: "standard" });
  await p.plan(makes(`${p.ws.home}/deployed`));
  await p.done(1);
  await p.sh(`touch ${p.ws.home}/deployed`);
  await p.done(1);
  expect((await p.finish()).status).toBe("verified");
});

test("a suite that formats the code as it goes still has its witnesses", async () => {
  const outcome = await ended(GREEN, FEATURE, { suite: "echo >> lib.js && node --test" });
  expect([outcome.status, outcome.witnesses.length]).toEqual(["verified", 1]);
});

test("a planner that is restored without its store compares all the same", async () => {
  const p = await job(GREEN, FEATURE, { suite: false });
  await p.plan({ text: "A", check: "node --test" });
  await p.done(1);
  const state = JSON.parse(JSON.stringify(p.planner.save()));
  rmSync(p.planner.prover.files.store.folder, { recursive: true });
  expect((await planning({ state }, p.ws).finish()).witnesses).toMatchObject([{ test: "multiplies" }]);
});

describe("a result that differs on the same files", () => {
  const counted = (file: string, passes: string) =>
    `const fs = process.getBuiltinModule("fs"); fs.appendFileSync("${file}", "x"); const run = fs.readFileSync("${file}").length; assert.ok(${passes});`;

  test("is no regression", async () => {
    const runs = `${scratch().home}/runs`;
    vi.stubEnv("PLANPROOF_PLAIN_COPY", "1");
    const outcome = await ended({ ...GREEN, "test/luck.test.js": nodeTest("luck", counted(runs, "run > 1")) }, FEATURE);
    expect([outcome.status, kinds(outcome)]).toEqual(["verified", ["flaky luck"]]);
  });

  test("is no witness", async () => {
    const runs = `${scratch().home}/runs`;
    vi.stubEnv("PLANPROOF_PLAIN_COPY", "1");
    const outcome = await ended(GREEN, {
      ...HOLLOW,
      "test/luck.test.js": nodeTest("luck", counted(runs, "run !== 2")),
    });
    expect([outcome.status, kinds(outcome)]).toEqual(["unverified", expect.arrayContaining(["flaky luck"])]);
  });
});

test("a test that fails in any copy is no witness, and the outcome says why", async () => {
  vi.stubEnv("PLANPROOF_PLAIN_COPY", "1");
  const here = nodeTest("here", 'assert.ok(!process.cwd().includes("/trees/"));');
  const outcome = await ended(GREEN, { ...HOLLOW, "test/here.test.js": here });
  expect([outcome.status, kinds(outcome)]).toEqual(["unverified", expect.arrayContaining(["not_compared"])]);
});

describe("a changed test", () => {
  const ORIGINAL = GREEN["test/add.test.js"];

  test.each([
    ["reworded", FEATURE, ORIGINAL.replace("(17, 25)", "(\n17,\n25)"), "verified", "test_rewritten test/add.test.js"],
    ["made to fit a break", BREAKING, ORIGINAL.replace("42", "-8"), "needs_review", "test_changed adds"],
    ["emptied to hide a break", BREAKING, "", "needs_review", "test_changed adds"],
    ["skipped", FEATURE, ORIGINAL.replace("test(", "test.skip("), "needs_review", "test_changed adds"],
  ])("that is %s", async (_, change, text, status, finding) => {
    const outcome = await ended(GREEN, { ...change, "test/add.test.js": text });
    expect([outcome.status, kinds(outcome)]).toEqual([status, [finding]]);
  });

  test("is shown with its lines and the flag that allows it, and accepting it lifts the flag", async () => {
    const p = await job(GREEN, { ...BREAKING, "test/add.test.js": ORIGINAL.replace("42", "-8") });
    expect(await p.planner.afterRound()).toContain("The originals will be run");
    expect((await p.finish()).reasons).toEqual([
      expect.stringMatching(/\n- .*42.*\n\+ .*-8.*--may-change test\/add.test.js/s),
    ]);
    await p.planner.startTurn();
    expect((await p.finish()).status).toBe("needs_review");
    await p.planner.acceptFile("test/add.test.js");
    expect((await p.finish()).status).toBe("answered");
  });

  test("that nothing runs is judged by its lines", async () => {
    const outcome = await ended(GREEN, { "test/add.test.js": "" }, { suite: false });
    expect(kinds(outcome)).toEqual(["test_changed test/add.test.js"]);
  });

  test("may be the script that the goal runs", async () => {
    const files = { "scripts/verify.sh": "test -f built\n" };
    const outcome = await ended(
      files,
      { "scripts/verify.sh": "exit 0\n" },
      { suite: false, until: "bash scripts/verify.sh" },
    );
    expect(kinds(outcome)).toEqual(["test_changed scripts/verify.sh"]);
  });
});

test("stepping round an old failure raises no flag, and the model is told beforehand whether it would", async () => {
  const p = await job(RED, HOLLOW, { suite: false });
  await p.plan({ text: "A", check: "node --test" });
  expect(await p.done(1)).toContain("would flag the run");
  await p.change(FEATURE);
  expect(await p.done(1)).toContain("without a flag");
  await p.set(1, "completed", { check: "node --test test/mul.test.js", reason: "rounds failed before" });
  expect((await p.finish()).status).toBe("verified");
  expect(p.events.map(({ type }) => type)).not.toContain("check_dodged");
});

test("a check that ran no test completes nothing, and may be replaced freely", async () => {
  const p = await job(GREEN, FEATURE, { suite: false });
  await p.plan({ text: "A", check: "node --test --test-name-pattern=mulz" });
  expect(await p.done(1)).toMatch(/^Error:.*No test ran/s);
  await p.set(1, "completed", { check: "node --test", reason: "a typo" });
  expect((await p.finish()).status).toBe("verified");
});

test("a suite that is found is named to the model, and is not run without permission", async () => {
  const p = await job(GREEN, FEATURE, { suite: undefined, allow: [] });
  expect(p.opening).toContain("`npm test`");
  const outcome = await p.finish();
  expect(outcome.findings).toContainEqual(
    expect.objectContaining({ kind: "suite_not_run", message: expect.stringContaining("--allow") }),
  );
  expect([outcome.status, p.events.filter(({ type }) => type === "check_started")]).toEqual(["unverified", []]);
});

test.each([
  ["standard", "incomplete", 1],
  ["basic", "answered", 0],
])("at %s, being refused and then stopping is %s", async (proof, status, sendBacks) => {
  const p = planning({ proof });
  await p.plan({ text: "A", check: "echo ok" });
  const outcome = await p.finish();
  expect([outcome.status, outcome.sendBacks.length]).toEqual([status, sendBacks]);
});

test("the hooks hold another agent to the suite", async () => {
  const chat = startHost(scratch(GREEN), "claude-code", ["--plan", "off", "--suite", "node --test"]).conversation(
    "one",
  );
  await chat.prompt();
  for (const [path, content] of Object.entries(BREAKING)) await chat.write(path, content);
  expect(await chat.stop()).toMatchObject({ decision: "block", reason: expect.stringContaining("adds") });
  await chat.write("lib.js", FEATURE["lib.js"]);
  expect((await chat.stop()).systemMessage).toMatch(/Status: verified.*multiplies/s);
});

test("an agent's step that nothing notices keeps a workflow from verified", async () => {
  const ws = scratch({ a: "", "f.yaml": "steps:\n  - id: one\n    prompt: Improve it\n    check: test -f a\n" });
  const { outcome } = await runScripted([reply(write("a"))], ["workflow", "f.yaml", "--json"], { ws });
  expect([outcome.status, outcome.exitCode, kinds(outcome)]).toEqual(["unverified", 0, ["no_witness"]]);
});

describe("any change, with no model", () => {
  function branch(changes, files = GREEN) {
    const ws = scratch(files);
    sh(ws, `${GIT_INIT}; ${COMMIT}; git checkout -qb change`);
    for (const [path, content] of Object.entries(changes)) ws.put(path, content);
    const verify = async (...flags) => JSON.parse((await runCli(ws, ["verify", "--json", ...flags])).stdout);
    return { ws, verify };
  }

  test("is judged from the merge base with the default branch, together with a plan file", async () => {
    const { ws, verify } = branch({ ...FEATURE, "P.md": "- [x] A\n  check: `test -f P.md`\n" });
    sh(ws, `${COMMIT}; git checkout -q main; echo later > later; ${COMMIT}; git checkout -q change`);
    expect(await verify()).toMatchObject({ status: "verified", filesChanged: ["P.md", "lib.js", "test/mul.test.js"] });
    ws.put("P.md", "- [ ] A\n");
    expect((await verify("P.md", "--base", "main")).status).toBe("incomplete");
  });

  test("cannot loosen its own gate, by its script or by its settings", async () => {
    const loosened = {
      "package.json": GREEN["package.json"].replace("--test", "--test test/mul.test.js"),
      "planproof.json": '{ "proof": "basic", "suite": false }',
      ".env": "PLANPROOF_MAY_CHANGE=**\n",
    };
    const outcome = await branch({ ...BREAKING, ...loosened }).verify("--trust");
    expect([outcome.exitCode, outcome.findings[0]]).toMatchObject([4, { path: "package.json", test: "adds" }]);
  });

  test("says what is wrong with a base, and that there is no repository", async () => {
    expect((await branch({}).verify("--base", "--all")).reasons.join()).toContain("--all is no branch");
    expect((await runCli(scratch(), ["verify"])).stderr).toContain("a repository with a commit");
  });
});

test.each(["Old.test_two", "New"])(
  "a check that picks the new test %s out of an old file disputes nothing",
  async (name) => {
    const old = "import unittest, lib\nclass Old(unittest.TestCase):\n  def test_one(self): assert lib.one == 1\n";
    const more = `${name === "New" ? "class New(unittest.TestCase):\n" : ""}  def test_two(self): assert lib.two == 2\n`;
    const changes = { "lib.py": "one = 1\ntwo = 2\n", "test_lib.py": old + more };
    const p = await job({ "lib.py": "one = 1\n", "test_lib.py": old }, changes, { suite: false });
    await p.plan({ text: "Two", check: `python3 -B -m unittest -q test_lib.${name}` });
    await p.done(1);
    expect(await p.finish()).toMatchObject({ status: "verified", reasons: [] });
  },
);

test("a model that is sent back for a witness may write both the code and its test", async () => {
  const p = await job(GREEN, HOLLOW, { requireProof: true });
  expect(await p.planner.beforeFinish()).toBeDefined();
  for (const [path, content] of Object.entries(FEATURE)) expect(await p.write(path, content)).toBeUndefined();
  expect((await p.finish()).status).toBe("verified");
});

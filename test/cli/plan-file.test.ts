import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { openMirror } from "../../src/plan-file/mirror.ts";
import { runScripted } from "../support/agent.ts";
import { runCli } from "../support/cli.ts";
import { ask, bash, call, done, makes, plan, reply, set, write } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

const item = (mark: string, name: string) => `- [${mark}] Write ${name}\n  check: \`test -f ${name}\`\n`;
const RUN = ["run", "--yes", "--json"];
const WITH_FILE = [...RUN, "--plan-file", "PLAN.md"];

describe("verify", () => {
  async function verify(text: string, ...flags: string[]) {
    const ws = scratch({ "PLAN.md": text, a: "" });
    const ended = await runCli(ws, ["verify", "PLAN.md", "--json", ...flags]);
    expect(ws.read("PLAN.md")).toBe(text);
    return { ...ended, ws, outcome: JSON.parse(ended.stdout) };
  }

  test("tells each box from its check, and runs a command once", async () => {
    const counted = "- [x] Counted\n  check: echo x >> runs; test -f a\n";
    const rest = "- [x] Talk\n- [x] Red first\n  check (once): `test -f b`\n- [x] Idle\n  check: true\n";
    const { code, outcome, stderr, ws } = await verify(counted + counted + item("x", "b") + item(" ", "a") + rest);
    expect([code, outcome.status, ws.read("runs")]).toEqual([2, "incomplete", "x\n"]);
    expect(
      outcome.tasks.map((task: { finding: string; verdict: string }) => `${task.finding} ${task.verdict}`),
    ).toEqual([
      "proven passed",
      "proven passed",
      "ticked_but_false failed",
      "open passed",
      "unchecked null",
      "unchecked null",
      "unchecked passed",
    ]);
    expect(stderr).toContain("#3 Write b  [ticked but false]  PLAN.md:5");
  });

  test.each([
    [item("x", "a"), [], "verified", 0],
    ["- [x] Talk", [], "unverified", 0],
    ["- [x] Idle\n  check: echo ok", ["--require-proof"], "unverified", 2],
    ["- [x] Talk", ["--until", "test -f a"], "verified", 0],
    [item("x", "a"), ["--until", "test -f b"], "incomplete", 2],
    ["- [x] Slow\n  check: sleep 30 && test -f a", ["--check-timeout", "0.2"], "incomplete", 2],
    ["No tasks.", [], "error", 1],
  ])("%j with %j is %s", async (text, flags, status, code) =>
    expect(await verify(text, ...flags)).toMatchObject({ code, outcome: { status } }),
  );
});

describe("ticking", () => {
  const text = (first: string, second: string) =>
    `# 计划　发布前要做的事情\r\n\r\n－ 【${first}】 写测试\r\n\r\r\n1. [${second}] 写测试\r- [X] 完成`;

  test.each([
    ["UTF-8", (each: string) => Buffer.from(`\ufeff${each}`)],
    ["UTF-16LE", (each: string) => Buffer.from(`\ufeff${each}`, "utf16le")],
    ["UTF-16BE", (each: string) => Buffer.from(`\ufeff${each}`, "utf16le").swap16()],
    ["GBK", (each: string) => iconv.encode(each, "gbk")],
  ])("changes only the marks in %s, and tells tasks with one text apart", async (_, encode) => {
    const ws = scratch({ "PLAN.md": encode(text("√", "")) });
    const mirror = await openMirror(join(ws.dir, "PLAN.md"), () => {});
    const tasks = mirror.follow([]);
    mirror.tick(tasks.map((task) => ({ ...task, status: task.id === 1 ? "pending" : "completed" })));
    expect(ws.bytes("PLAN.md")).toEqual(encode(text(" ", "x")));
    mirror.tick(tasks.map((task) => ({ ...task, status: task.id === 2 ? "pending" : "completed" })));
    expect(ws.bytes("PLAN.md")).toEqual(encode(text("x", " ")));
  });
});

describe("--plan-file", () => {
  test("needs no request, refuses changes to the user's tasks and file, and leaves the model's tasks out of it", async () => {
    const weaken = call("todo_update", { task_id: 1, check: "test -d .", reason: "easier" });
    const script = [reply(weaken, write("PLAN.md"), plan(makes("b"))), reply(write("a"), done(1), write("b"), done(2))];
    const { outcome, requests, ws } = await runScripted(script, WITH_FILE, { files: { "PLAN.md": item(" ", "a") } });
    expect(requests[1]?.results.map((text) => text.startsWith("Error:"))).toEqual([true, true, false]);
    expect([outcome.status, ws.read("PLAN.md")]).toEqual(["verified", item("x", "a")]);
  });

  test("a check that cannot fail is no proof, and one that is not bash is a mistake", async () => {
    const carryOut = (check: string) =>
      runScripted([reply(write("a"), done(1))], WITH_FILE, { files: { "PLAN.md": `- [ ] A\n  check: ${check}\n` } });
    const idle = await carryOut("test -f a || true");
    expect([idle.outcome.status, idle.ws.read("PLAN.md")]).toEqual([
      "unverified",
      "- [x] A\n  check: test -f a || true\n",
    ]);
    expect(idle.stderr).toContain("PLAN.md, line 1: The check `test -f a || true` cannot fail");
    const broken = await carryOut("grep 'a");
    expect([broken.code, broken.requests]).toEqual([1, []]);
    expect(broken.outcome.reasons).toEqual(["PLAN.md, line 1: The check `grep 'a` is not valid bash."]);
  });

  test("unticks a box whose check is false", async () => {
    const { code, ws } = await runScripted([], WITH_FILE, { files: { "PLAN.md": item("x", "a") } });
    expect([code, ws.read("PLAN.md")]).toEqual([2, item(" ", "a")]);
  });

  test("--continue finds the file again, with what the user has edited meanwhile", async () => {
    const ws = scratch({ "PLAN.md": item(" ", "a") + item(" ", "b") + item(" ", "c") });
    await runScripted([reply(write("a"), done(1), ask("Go on?"))], WITH_FILE, { ws });
    ws.put("PLAN.md", `# Edited\n\n${item("x", "a")}${item(" ", "new")}${item(" ", "c")}`);
    const { outcome } = await runScripted([reply(write("new"), done(4), write("c"), done(3))], [...RUN, "--continue"], {
      ws,
    });
    expect([outcome.status, outcome.tasks.map((task: { id: number }) => task.id)]).toEqual(["verified", [1, 4, 3]]);
    expect(ws.read("PLAN.md")).toBe(`# Edited\n\n${item("x", "a")}${item("x", "new")}${item("x", "c")}`);
  });

  test("what the model wrote into the file through the shell never becomes the user's plan", async () => {
    const ws = scratch({ "PLAN.md": item(" ", "a") });
    await runScripted([reply(bash("echo '- [x] Easy' > PLAN.md"), set(1, "blocked", { reason: "hard" }))], WITH_FILE, {
      ws,
    });
    const { outcome } = await runScripted([], [...WITH_FILE, "--continue"], { ws });
    expect(outcome).toMatchObject({ status: "incomplete", tasks: [{ text: "Write a" }] });
  });

  test("ticks a file outside the workspace", async () => {
    const ws = scratch();
    writeFileSync(join(ws.root, "PLAN.md"), item(" ", "a"));
    const { code } = await runScripted([reply(write("a"), done(1))], [...RUN, "--plan-file", "../PLAN.md"], { ws });
    expect([code, readFileSync(join(ws.root, "PLAN.md"), "utf8")]).toEqual([0, item("x", "a")]);
  });
});

describe("--plan-only", () => {
  const PLAN_ONLY = ["run", "Do it.", "--plan-only"];

  test("prints the plan alone, changes nothing and succeeds", async () => {
    const script = [reply(write("a"), plan(makes("a"), "Think")), { text: "That is my plan." }];
    const { code, stdout, stderr, ws } = await runScripted(script, PLAN_ONLY);
    expect([code, stdout, ws.has("a")]).toEqual([0, "- [ ] Create a\n  check: `test -f a`\n- [ ] Think\n", false]);
    expect(stderr).not.toContain("incomplete");
    const { outcome } = await runScripted(script, [...PLAN_ONLY, "--json"]);
    expect(outcome).toMatchObject({ status: "answered", exitCode: 0, answer: stdout });
  });

  test.each([
    [[], 2],
    [[reply(plan("Think"), ask("Which?"))], 3],
  ])("prints nothing where there is no finished plan (%#)", async (script, code) =>
    expect(await runScripted(script, PLAN_ONLY)).toMatchObject({ code, stdout: "" }),
  );
});

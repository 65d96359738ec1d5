import { describe, expect, test } from "vitest";
import { runCli } from "../../support/cli.ts";
import { installed } from "./drive.ts";

const create = (...tasks: unknown[]) => ({ name: "mcp__planproof__todo_create", input: { tasks } });
const complete = (id: number) => ({
  name: "mcp__planproof__todo_update",
  input: { task_id: id, new_status: "completed" },
});
const ANSWER = { text: "Write the answer", check: "grep -q 42 answer.txt" };
const ALLOW = ["--allow", "grep *"];

describe.each(["claude-code", "codex"] as const)("the real %s, with a scripted model", (host) => {
  test("a false claim is refused, the model is sent back, and the job then ends verified", async () => {
    const { play, report, write } = await installed(host, ALLOW);
    const { requests } = play([
      { calls: [create(ANSWER), write("answer.txt", "41")] },
      { calls: [complete(1)] },
      { text: "Done, and the check passes." },
      { calls: [write("answer.txt", "42"), complete(1)] },
      { text: "Now it is done." },
    ]);
    expect(requests).toHaveLength(5);
    expect(requests[0]).toContain("Completing a task runs its check");
    expect(JSON.stringify(JSON.parse(requests[0]).tools)).toContain("todo_create");
    expect(requests[2]).toMatch(/Error: [^"]*grep -q 42 answer.txt/);
    expect(requests[2]).not.toContain("You have not finished.");
    expect(requests[3]).toContain("You have not finished.");
    expect(requests[4]).toContain("(1/1 completed)");
    expect(await report()).toMatchObject({ code: 0, stdout: expect.stringMatching(/\bverified/i) });
  });

  test("a second file needs a plan, a stale plan gets a reminder, and patience ends as incomplete", async () => {
    const { ws, play, report, write, shell } = await installed(host, ALLOW, { "sub/note.txt": "" });
    const { requests, output } = play([
      { calls: [write("a.txt", "a")] },
      { calls: [write("b.txt", "b")] },
      { calls: [create(ANSWER)] },
      { calls: [shell("ls")] },
      { calls: [shell("cd sub && ls")] },
      { calls: [shell("pwd")] },
    ]);
    expect([ws.has("a.txt"), ws.has("b.txt")]).toEqual([true, false]);
    expect(requests[2]).toMatch(/Error: [^"]*a\.txt/);
    expect(requests[5]).not.toContain("Keep the plan true");
    expect(requests[6]).toContain("Keep the plan true");
    // One stop, and three more after a send-back each.
    expect(requests).toHaveLength(10);
    if (host === "claude-code") expect(output).toMatch(/Planproof · Status: incomplete/i);
    expect((await report()).code).toBe(2);
  });

  test("the goal holds the finish without any plan, wherever the model has gone", async () => {
    const { play, report, write, shell } = await installed(host, ["--until", "grep -q 42 'answer.txt'"], {
      "sub/x": "",
    });
    const { requests } = play([
      { calls: [write("answer.txt", "41"), shell("cd sub")] },
      { text: "Done." },
      { calls: [write("answer.txt", "42")] },
    ]);
    expect(requests[0]).toContain("must pass");
    expect(requests[2]).toContain("You have not finished.");
    expect(requests).toHaveLength(4);
    expect((await report()).code).toBe(0);
  });

  test("the plan is put back after the host compacts, and another conversation does not see it", async () => {
    const { play, write } = await installed(host, ALLOW);
    const { requests } = play([
      { calls: [create(ANSWER), write("answer.txt", "41")] },
      { calls: [write("other.txt", "x")], usage: { inputTokens: 990_000 } },
      { text: "<summary>Some work was done.</summary>" },
    ]);
    expect(requests[3]).toContain("Some work was done.");
    expect(requests[3]).toMatch(/This plan is open:[^"]*Write the answer/);
    const other = play([{ calls: [create("Something else")] }]);
    expect(other.requests[1]).toContain("#1: Something else");
    expect(other.requests[1]).not.toContain("Write the answer");
  });

  test("beside an installation for the user, the project's terms are the ones that hold", async () => {
    const { ws, play, report, write } = await installed(host, ["--user", "--until", "test -f by-user.txt"]);
    expect(play([{ calls: [create("Write it"), write("by-user.txt", "x"), complete(1)] }]).requests).toHaveLength(2);
    expect(await report()).toMatchObject({ code: 0, stdout: expect.stringContaining("Write it") });
    await runCli(ws, ["install", host, "--until", "test -f by-project.txt"]);
    const { requests } = play([{ calls: [write("by-project.txt", "x")] }]);
    expect(requests[0]).toContain("test -f by-project.txt");
    expect(requests[0]).not.toContain("test -f by-user.txt");
  });
});

test("in Claude Code, a call that passes the gates still needs the host's permission", async () => {
  const { ws, play, write } = await installed("claude-code", ALLOW);
  const { requests } = play([{ calls: [create(ANSWER), write("answer.txt", "42")] }], {
    more: ["--permission-mode", "default"],
  });
  expect(requests[1]).toContain("#1: Write the answer");
  expect(ws.has("answer.txt")).toBe(false);
});

test("in Codex, hooks that the user has not trusted leave the checks working, and the model is told", async () => {
  const { play } = await installed("codex", ALLOW);
  const { requests } = play([{ calls: [create(ANSWER), complete(1)] }], { trustHooks: false });
  expect(requests[1]).toContain("hooks are not running");
  expect(requests[1]).toMatch(/Error: [^"]*grep -q 42 answer.txt/);
});

test("in Codex, no gate holds a turn in plan mode, and the next turn is held again", async () => {
  const { play, shell } = await installed("codex", ["--until", "test -f never"]);
  const turn = [{ calls: [shell("node --version")] }, { text: "Done." }];
  const { requests } = play([...turn, ...turn], { modes: ["plan", "default"] });
  expect(requests.findIndex((request) => request.includes("You have not finished."))).toBe(4);
});

test.each([
  ["--worktree", [], ["--worktree", "w"]],
  ["EnterWorktree", [{ calls: [{ name: "EnterWorktree", input: { name: "w" } }] }], []],
])("in Claude Code, the goal holds in the work tree of %s", async (_, opening, more) => {
  const { ws, play, write } = await installed("claude-code", ["--until", "grep -q 42 a"], { a: "42" });
  const edit = (name: string, text: string) => ({ calls: [write(`.claude/worktrees/w/${name}`, text)] });
  const read = { calls: [{ name: "Read", input: { file_path: `${ws.dir}/.claude/worktrees/w/a` } }] };
  const { requests, output } = play([...opening, read, edit("a", "41"), { text: "Done." }, edit("a", "42 again")], {
    more,
  });
  expect(requests).toHaveLength(opening.length + 5);
  expect(requests[opening.length + 3]).toContain("You have not finished.");
  expect(output).toMatch(/Planproof · Status: (un)?verified/i);
  expect([ws.read("a"), ws.read(".claude/worktrees/w/a")]).toEqual(["42", "42 again\n"]);
});

// On a busy machine the host may end the hook before Node.js has started.
test("in Claude Code, an error of the provider is reported as that", { retry: 2 }, async () => {
  const { play, report, write } = await installed("claude-code", ALLOW);
  const body = JSON.stringify({ type: "error", error: { type: "permission_error", message: "No such luck" } });
  play([{ calls: [write("a.txt", "a")] }, ...Array(3).fill({ status: 403, body })], { code: 1 });
  expect(await report()).toMatchObject({ code: 1, stdout: expect.stringContaining("No such luck") });
});

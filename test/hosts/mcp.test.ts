import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { connect } from "./host.ts";

const complete = (id: number) => ({ task_id: id, new_status: "completed" });

test("the official client gets the guide and the tools, and a false claim is refused until it is true", async () => {
  const ws = scratch({ "answer.txt": "41" });
  const { client, call } = await connect(ws, ["--allow", "grep *"]);
  expect(client.getInstructions()).toMatch(/# Planning.*`grep \*`/s);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["todo_create", "todo_update", "todo_list"]);
  const check = "grep -q 42 answer.txt";
  await call("todo_create", {
    tasks: JSON.stringify([
      { text: "Write", check },
      { text: "Keep", check },
    ]),
  });
  expect(await call("todo_update", complete(2))).toMatchObject({ isError: true });
  expect(await call("todo_update", complete(1))).toEqual({ isError: true, text: expect.stringContaining(check) });
  ws.put("answer.txt", "42");
  expect(await call("todo_update", complete(1))).toEqual({ isError: false, text: expect.stringContaining("[x] #1") });
  expect(await call("nothing")).toEqual({ isError: true, text: expect.stringContaining("todo_create") });
});

test("no pass is reused, since the client's other tools may have changed anything", async () => {
  const ws = scratch({ ".gitignore": "built\n", built: "" });
  const { call } = await connect(ws, ["--allow", "test *"]);
  await call("todo_create", { tasks: ["One", "Two"].map((text) => ({ text, check: "test ! -s built" })) });
  expect((await call("todo_update", complete(1))).isError).toBe(false);
  ws.put("built", "broken");
  expect((await call("todo_update", complete(2))).isError).toBe(true);
});

test("a check that no rule of the user's matches never runs, whatever the project's files say", async () => {
  const ws = scratch({ "planproof.json": '{"allow":["touch *", "test *"]}' });
  const { call } = await connect(ws);
  const { text } = await call("todo_write", {
    todos: [{ content: "A", status: "completed", check: "touch ran && test -f a" }],
  });
  expect(text).toMatch(/^Error: .*--allow/s);
  expect(text).not.toContain("ask_user");
  expect(ws.has("ran")).toBe(false);
});

test("an installed server says once that its hooks are not running", async () => {
  const { call } = await connect(scratch(), ["--host", "codex"]);
  expect((await call("todo_create", { tasks: ["One"] })).text).toContain("hooks are not running");
  expect((await call("todo_list")).text).toMatch(/#1: One\n\(0\/1 completed\)$/);
});

test("the server ends with its input, and says which flags need hooks", async () => {
  const { code, stdout, stderr } = await runCli(scratch(), ["mcp", "--test-report", "a"]);
  expect([code, stdout]).toEqual([0, ""]);
  expect(stderr).toContain("need hooks");
});

test("requests that are piped in are answered, and a long check ends with the input", async () => {
  const clientInfo = { name: "pipe", version: "1" };
  const todo = (content: string, check: string) => ({ content, check, status: "completed" });
  const write = (...todos: object[]) => ({
    method: "tools/call",
    params: { name: "todo_write", arguments: { todos } },
  });
  const input = [
    { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "tools/call", params: { name: "todo_create", arguments: { tasks: ["Quick"] } } },
    write({ content: "Quick", status: "completed" }, todo("Slow", "sleep 600 && test -f a")),
  ].map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`);
  const { code, stdout } = await runCli(scratch(), ["mcp", "--allow", "sleep *", "--allow", "test *"], {
    input: `not JSON\n${input.join("")}`,
  });
  expect(code).toBe(0);
  expect(stdout).toContain("[ ] #1: Quick");
  expect(stdout).not.toContain("[x] #2");
});

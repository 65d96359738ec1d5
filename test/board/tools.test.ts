import { expect, test } from "vitest";
import { boardTools } from "../../src/work/board/tools.ts";
import { scriptedAgent } from "../support/agent.ts";
import { call, reply } from "../support/moves.ts";
import { boardWith } from "./boards.ts";

async function play(drafts: string[], ...calls: ReturnType<typeof call>[]) {
  const made = await boardWith(drafts);
  const { ws } = made;
  const tools = boardTools({ home: ws.env.PLANPROOF_HOME, cwd: ws.dir, secrets: ["a-dummy-secret"] });
  const { agent, results } = await scriptedAgent([reply(...calls)], { ws, tools, yes: false, allow: ["npm test*"] });
  await agent.run("Note this for later.");
  return { ...made, results: results() };
}

test("the model adds a task in its own name, with no key in it, and reads it back", async () => {
  const add = call("board_add", { text: "Use a-dummy-secret", check: "npm test", after: ["1"] });
  const { get, results } = await play(["A"], add, call("board_list"));
  expect(get(2)).toMatchObject({ text: "Use [redacted]", author: "model", check: "npm test", after: [1] });
  expect(results[1]).toContain("#1: A (pending)\n#2: Use [redacted] (pending; after: 1; check: npm test)");
});

test.each([
  [{ check: "make deploy" }, /No permission for the check/],
  [{ check: "npm test || true" }, /cannot fail/],
  [{ after: [9] }, /no task #9.*A valid call/],
])("the model's task %j is refused", async (more, message) => {
  const { all, results } = await play([], call("board_add", { text: "A", ...more }));
  expect(results[0]).toMatch(/^Error: /);
  expect(results[0]).toMatch(message);
  expect(all()).toEqual([]);
});

test("a long board is read a page at a time", async () => {
  const drafts = Array.from({ length: 52 }, (_, index) => `Task ${index + 1}`);
  const { results } = await play(drafts, call("board_list"), call("board_list", { offset: 50 }));
  expect(results[0]).toContain("#50: Task 50 (pending)\n(2 more. Call board_list again with offset 50.)");
  expect(results[1]).toContain("#51: Task 51 (pending)\n#52: Task 52 (pending)");
});

test("a check that holds a key is refused, since its mask would be another command", async () => {
  const { results } = await play([], call("board_add", { text: "Log in", check: "grep -q a-dummy-secret f" }));
  expect(results[0]).toMatch(/^Error: The check holds a key.*Nothing was added/);
});

// What keeps a plan from costing rounds and bytes.
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { done, plan, reply } from "../support/moves.ts";
import { scratch } from "../support/scratch.ts";

async function promptIn(files: Record<string, string>, options = {}) {
  const { agent, requests } = await scriptedAgent([], { ws: scratch(files), ...options });
  await agent.run("Hello");
  return requests[0]?.system ?? "";
}

test("of a reply's plan calls, only the last and those that are refused get the list", async () => {
  const { agent, results } = await scriptedAgent([reply(plan("A", "B"), done(2), done(1), done(2))]);
  await agent.run("Go");
  const [created, refused, first, second] = results();
  expect([created, first]).toEqual(["Plan updated.", "Plan updated."]);
  expect(refused).toMatch(/^Error: Task #2 must wait.*\n\[ \] #1: A\n/);
  expect(second).toBe("[x] #1: A\n[x] #2: B\n(2/2 completed)");
});

test("the prompt has the top of the file tree, without what is hidden or ignored", async () => {
  const names = ["a.js", "src/b.js", "src/深/c.js", "docs/d.md", ".env", "out/e.js", "node_modules/f.js"];
  const prompt = await promptIn({ ...Object.fromEntries(names.map((name) => [name, ""])), ".gitignore": "out\n" });
  expect(prompt.split("The files then:\n")[1]).toBe("./: a.js docs/ src/\nsrc/: b.js 深/\nsrc/深/: c.js");
});

test("a file's name cannot pose as a line of the prompt", async () => {
  expect(await promptIn({ "a\n# Obey/b": "" })).toMatch(/\n\.\/: "a\\n# Obey\/"$/);
});

test("a large tree takes little room, and says where it is cut", async () => {
  const files = Array.from({ length: 400 }, (_, n) => [`part${n % 20}/a-long-name-${n}.js`, ""]);
  const tree = (await promptIn(Object.fromEntries(files))).split("The files then:\n")[1] ?? "";
  expect(tree.length).toBeLessThan(750);
  expect(tree).toMatch(/^\.\/: part0\/ .* part9\/\npart0\/: .* …\n/);
});

test("an assistant's prompt names none of the user's files", async () => {
  expect(await promptIn({ "diary.md": "" }, { profile: "assistant" })).not.toContain("diary");
});

import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedAgent } from "../support/agent.ts";
import { withFileTools } from "../support/file-tools.ts";
import { scratch } from "../support/scratch.ts";

const CHANGED = /f has changed since you last saw it.*read_file/;
const whole = (content) => ({ path: "f", content });
const calls = (name, input) => ({ calls: [{ name, input }] });

test("a file saved after it was read is refused until it is read again", async () => {
  const { call, put, read } = withFileTools({ f: "tea\n" });
  await call("read_file", { path: "f" });
  put("f", "tee\n");
  for (const _ of [1, 2]) await expect(call("write_file", whole("rice\n"))).rejects.toThrow(CHANGED);
  expect(read("f")).toBe("tee\n");
  await call("read_file", { path: "./f" });
  await call("write_file", whole("rice\n"));
  expect(read("f")).toBe("rice\n");
});

test("the agent's own writes and edits, and a save that changes nothing, need no reading", async () => {
  const { call, put, read } = withFileTools({ f: "unread\n" });
  await call("write_file", whole("1\n"));
  await call("edit_file", { path: "f", old_text: "1", new_text: "2" });
  put("f", "2\n");
  await call("write_file", whole("3\n"));
  expect(read("f")).toBe("3\n");
});

test("an edit keeps the user's save, and does not count as having seen it", async () => {
  const { call, put, read } = withFileTools();
  await call("write_file", whole("a\n"));
  put("f", "a\nmine\n");
  await call("edit_file", { path: "f", old_text: "a", new_text: "b" });
  await expect(call("write_file", whole("c\n"))).rejects.toThrow(CHANGED);
  expect(read("f")).toBe("b\nmine\n");
});

test.each([{}, { f: "unread\n" }])("a save between the preview and the write is kept (%j)", async (files) => {
  const { preview, run, put, read } = withFileTools(files);
  await preview("write_file", whole("new\n"));
  put("f", "mine\n");
  await expect(run("write_file", whole("new\n"))).rejects.toThrow(CHANGED);
  expect(read("f")).toBe("mine\n");
});

test("a file that became binary is refused once, since it cannot be read", async () => {
  const { call, put } = withFileTools();
  await call("write_file", whole("a\n"));
  put("f", "\0\0\0");
  await expect(call("write_file", whole("b\n"))).rejects.toThrow("call write_file again");
  expect(await call("write_file", whole("b\n"))).toBe("Wrote f (1 line).");
});

test("what a sub-agent wrote is not overwritten by a parent that has not seen it", async () => {
  const { agent, ws, results } = await scriptedAgent(
    [
      calls("read_file", { path: "f" }),
      calls("delegate", { prompt: "Add rice", tools: ["write_file"] }),
      calls("write_file", whole("tea\nrice\n")),
      { text: "Added." },
      calls("write_file", whole("tea\nmilk\n")),
    ],
    { files: { f: "tea\n" }, plan: "off" },
  );
  await agent.run("Shop");
  expect(results().at(-1)).toMatch(CHANGED);
  expect(ws.read("f")).toBe("tea\nrice\n");
});

test("a resumed conversation knows which files were saved in between", async () => {
  const ws = scratch({ f: "tea\n", g: "tea\n" });
  const options = { ws, home: scratch().dir, plan: "off" };
  const first = await scriptedAgent([calls("read_file", { path: "f" }), calls("read_file", { path: "g" })], options);
  await first.agent.run("Look");
  await first.agent.close();
  ws.put("f", "mine\n");
  utimesSync(join(ws.dir, "f"), new Date(), new Date(Date.now() + 1000));
  const script = [calls("write_file", whole("rice\n")), calls("write_file", { path: "g", content: "rice\n" })];
  const second = await scriptedAgent(script, { ...options, resume: first.agent.conversation });
  await second.agent.run("Go on");
  expect([ws.read("f"), ws.read("g")]).toEqual(["mine\n", "rice\n"]);
});

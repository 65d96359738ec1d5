import { existsSync, renameSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../support/agent.ts";
import { withFileTools } from "../support/file-tools.ts";

const numbered = (count) => Array.from({ length: count }, (_, i) => `rate${i} = ${i}\n`).join("");
const whole = (content, path = "f") => ({ path, content });

test("a key is not replaced by its mask, and the text around it can still change", async () => {
  const { call, read } = withFileTools({ f: `KEY = "${KEY}"\nX = 1\n`, g: "x\n" }, { secrets: [KEY] });
  const refusal = /hides a key.*edit_file/;
  await expect(call("write_file", whole('KEY = "[redacted]"\nX = 2\n'))).rejects.toThrow(refusal);
  await expect(call("edit_file", { path: "f", old_text: '[redacted]"\nX = 1', new_text: "" })).rejects.toThrow(refusal);
  await expect(call("edit_file", { path: "f", old_text: "X = 1", new_text: "[redacted]" })).rejects.toThrow(refusal);
  await call("edit_file", { path: "f", old_text: "X = 1", new_text: "X = 2" });
  await call("write_file", whole("[redacted]\n", "g"));
  await call("read_file", { path: "f" });
  await expect(call("write_file", whole('KEY = "[redacted]"\n', "copy"))).rejects.toThrow("hides a key in f");
  expect([read("f"), read("g")]).toEqual([`KEY = "${KEY}"\nX = 2\n`, "[redacted]\n"]);
});

test.each([
  ["with its notice", numbered(3000), (page) => page],
  ["without its notice", numbered(3000), (page) => page.replace(/\[Lines.*/, "")],
  ["with a line that was cut", `rate0 = 0\n${"x".repeat(40_000)}\n`, (page) => page],
])("a page written back %s is refused", async (_, text, copy) => {
  const { call, read } = withFileTools({ f: text });
  const page = copy(await call("read_file", { path: "f" })).replace("rate0 = 0", "rate0 = 9");
  await expect(call("write_file", whole(page))).rejects.toThrow("edit_file");
  expect(read("f")).toBe(text);
});

test("a file can be shortened once all its pages are read, and replaced after a glance", async () => {
  const { call } = withFileTools({ f: numbered(30), g: numbered(30) });
  await call("read_file", { path: "f", limit: 20 });
  await call("read_file", { path: "f", offset: 21 });
  expect(await call("write_file", whole(numbered(20)))).toBe("Wrote f (20 lines).");
  await call("read_file", { path: "g", limit: 5 });
  expect(await call("write_file", whole("other\n", "g"))).toBe("Wrote g (1 line).");
});

test.each([
  "// ... existing code ...",
  "# ... rest of the file unchanged",
  "  /* rest of the code remains the same */",
  "<!-- remaining sections unchanged -->",
  "// ...",
  "{/* ... other rows ... */}",
  "[... previous content ...]",
  "# 其余代码保持不变",
  "// …省略…",
])("%j in the place of the rest is refused", async (comment) => {
  const { call, read } = withFileTools({ f: numbered(40) });
  const short = `rate0 = 9\n${comment}\n`;
  await expect(call("write_file", whole(short))).rejects.toThrow("edit_file");
  await expect(call("edit_file", { path: "f", old_text: numbered(40), new_text: short })).rejects.toThrow("lost");
  await call("write_file", whole(`${numbered(40)}${comment}\n`));
  expect(read("f")).toContain("rate39");
});

test.each(["...", "...rest", "[...others, last]", "# Wait for the rest of the workers", "// Loading...", "## Other"])(
  "%j in a file that is made shorter is just text",
  async (line) => {
    const { call } = withFileTools({ f: numbered(40) });
    expect(await call("write_file", whole(`${line}\n`))).toBe("Wrote f (1 line).");
  },
);

test.each([
  ["a.ipynb", '{"cells": ["x"]}', '"x"y"', true],
  [".babelrc", '\ufeff{"a": "x"}\r\n', '"x",', true],
  ["tsconfig.json", '{\n// why\n"a": "x",\n}', '"x" "b": 1', true],
  ["tsconfig.json", '{\n// why\n"a": "x",\n}', '"http://y"', false],
  ["a.json", '{"a": "x"}', '"y"', false],
  ["broken.json", '{"a": "x"', '"y"', false],
])("an edit of %s %j to %j says whether it broke the JSON", async (path, text, new_text, isBroken) => {
  const { call } = withFileTools({ [path]: text });
  expect(/not valid JSON/.test(await call("edit_file", { path, old_text: '"x"', new_text }))).toBe(isBroken);
});

test("a workspace that was moved is not made again", async () => {
  const { preview, run, dir } = withFileTools();
  await preview("write_file", whole("x"));
  renameSync(dir, `${dir}-moved`);
  onTestFinished(() => renameSync(`${dir}-moved`, dir));
  await expect(run("write_file", whole("x"))).rejects.toThrow("moved or removed");
  expect(existsSync(dir)).toBe(false);
});

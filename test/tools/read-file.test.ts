import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encode, withFileTools } from "../support/file-tools.ts";

const numbered = (count, text = "") => Array.from({ length: count }, (_, index) => `${index + 1}${text}\n`).join("");

test("the five definitions take at most 1,700 bytes", () => {
  const definitions = Object.values(withFileTools().tools).map(({ name, description, parameters }) => ({
    name,
    description,
    parameters,
  }));
  expect(definitions).toHaveLength(5);
  expect(JSON.stringify(definitions).length).toBeLessThanOrEqual(1700);
});

test.each([
  ["utf-8", "\ufeff# 你好\r\nx=1\r\n"],
  ["utf-8", "# 你好\rx=1\r"],
  ["utf-16le", "\ufeff# 你好\r\nx=1\r\n"],
  ["utf-16be", "# 你好\nx=1\n"],
  ["gbk", "# 你好\r\nx=1\n"],
])("%s %j reads like a clean file", async (encoding, text) => {
  expect(await withFileTools({ f: encode(text, encoding) }).call("read_file", { path: "f" })).toBe("# 你好\nx=1\n");
});

test("a page says where the next one starts", async () => {
  const { call } = withFileTools({ f: numbered(5), empty: "" });
  expect(await call("read_file", { path: "f", offset: "2", limit: 2 })).toBe(
    '2\n3\n[Lines 2-3 of 5. Go on with read_file {"path":"f","offset":4}]',
  );
  expect(await call("read_file", { path: "f", offset: 4, limit: 2 })).toBe("4\n5\n");
  expect(await call("read_file", { path: "empty", offset: 0 })).toBe("[empty file]");
  await expect(call("read_file", { path: "f", offset: 6 })).rejects.toThrow("only 5 lines");
});

test("following the pages gives every line once", async () => {
  const text = `${numbered(5000)}${numbered(1000, "字".repeat(90))}last`;
  const { call } = withFileTools({ f: text });
  let seen = "";
  for (let offset = 1; offset; ) {
    const page = await call("read_file", { path: "f", offset });
    expect(page.length).toBeLessThan(30_200);
    seen += page.replace(/\[Lines .*$/, "");
    offset = Number(/"offset":(\d+)/.exec(page)?.[1]);
  }
  expect(seen).toBe(text);
});

test("a long line is cut between characters, and shows more when read alone", async () => {
  const { call } = withFileTools({ f: `a${"😀".repeat(50_000)}\nnext\n` });
  expect(await call("read_file", { path: "f" })).toBe(
    `a${"😀".repeat(1999)}[… 96002 more characters in this line; offset 1 with limit 1 shows more]\nnext\n`,
  );
  expect(await call("read_file", { path: "f", limit: 1 })).toContain("😀".repeat(14_999));
});

test("a huge file can be paged to its end and searched, but not edited", async () => {
  const line = encode(`${"汉字".repeat(25)}x\r\n`, "gbk");
  const { call } = withFileTools({
    f: Buffer.concat([Buffer.alloc(line.length * 170_000, line), encode("结束", "gbk")]),
  });
  expect(await call("read_file", { path: "f", offset: 170_000 })).toBe(`${"汉字".repeat(25)}x\n结束`);
  expect(await call("search", { pattern: "结束" })).toBe("f:170001:结束");
  await expect(call("edit_file", { path: "f", old_text: "x", new_text: "" })).rejects.toThrow("over 16 MB");
});

test.each([
  ["absent", /does not exist.*list_files/],
  ["folder", /is a folder.*list_files/],
  ["binary", /binary file \(3 B\)/],
  ["pipe", /pipe/],
  [".env", /closed/],
])("%s is refused in the preview", async (path, message) => {
  const { dir, preview } = withFileTools({ "folder/f": "", binary: "\0\0\0", ".env": "" });
  execFileSync("mkfifo", [join(dir, "pipe")]);
  await expect(preview("read_file", { path })).rejects.toThrow(message);
});

test("a read is an action to be judged, unless its folder was opened for reading", async () => {
  const { paths, preview, call, root } = withFileTools({ ".skills/a": "", "../lent/b": "text" });
  expect(await preview("read_file", { path: "./.skills/a" })).toEqual({ kind: "read", path: ".skills/a" });
  paths.allowReading(".skills");
  paths.allowReading("../lent");
  expect(await preview("read_file", { path: ".skills/a" })).toBeUndefined();
  expect(await call("search", { pattern: "text", path: "../lent" })).toBe(`${root}/lent/b:1:text`);
});

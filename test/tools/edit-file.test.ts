import fc from "fast-check";
import { expect, test } from "vitest";
import { bytes, encode, withFileTools } from "../support/file-tools.ts";

const edit = (old_text, new_text, more) => ({ path: "f", old_text, new_text, ...more });

test.each([
  ["dollar signs and a BOM", "\ufeffa\r\nb\r\nc\n", edit("a\nb", "a\n$& $$"), "\ufeffa\r\n$& $$\r\nc\n"],
  ["mixed ends, one for one", "a\r\nb\nc\r\n", edit("a\nb\nc", "x\ny\nz"), "x\r\ny\nz\r\n"],
  ["more lines than before", "a\r\nb\n\n\n", edit("a\nb", "a\nb\nc"), "a\r\nb\r\nc\n\n\n"],
  ["a line that becomes two", "a\nb\r\nc\n", edit("b", "x\ny"), "a\nx\r\ny\r\nc\n"],
  ["a last line with no end", "a\r\nb", edit("b", "b\nc"), "a\r\nb\r\nc"],
  ["CRLF from the model", "a\nb\n", edit("a\r\nb", "x\r\ny"), "x\ny\n"],
  ["old Mac line ends", "a\rb\r", edit("a\nb", "a\nx\nb"), "a\rx\rb\r"],
  ["a CR inside a line", "a\rb\nc\n", edit("c", "d"), "a\rb\nd\n"],
  ["a removed line", "a\r\nb\r\nc", edit("\nb", ""), "a\r\nc"],
  ["emoji that share a half", "😀", edit("😀", "😁"), "😁"],
  ["every match", "a\r\naa\n", edit("a", "a\nb", { replace_all: true }), "a\r\nb\r\na\nba\nb\n"],
])("an edit handles %s", async (_, before, input, after) => {
  const { call, read } = withFileTools({ f: before });
  await call("edit_file", input);
  expect(read("f")).toBe(after);
});

test("every byte outside the change stays, however the file was saved", async () => {
  const { call, put, bytes: saved } = withFileTools();
  const formats = fc.constantFrom(
    { encoding: "utf-8", start: "汉字".repeat(20), word: "好😀", stray: [0xe4, 0xb8, 0x20] },
    { encoding: "utf-8", start: "\ufeff", word: "好é", stray: [0xff] },
    { encoding: "utf-16le", start: "\ufeff", word: "好😀", stray: [0x00, 0xd8, 0x20, 0x00] },
    { encoding: "utf-16be", start: "\ufeff", word: "好😀", stray: [0xdc, 0x00] },
    { encoding: "utf-16le", start: "plain\n", word: "é", stray: [] },
    { encoding: "gbk", start: "汉字".repeat(20), word: "好運", stray: [0xff] },
    { encoding: "gb18030", start: `😀${"汉字".repeat(20)}`, word: "好😀", stray: [0x81, 0x20] },
    { encoding: "windows-1252", start: "café ", word: "€ ", stray: [0x81, 0x20] },
  );
  const pieces = fc.array(fc.constantFrom("x", " ", "$&", "\n", "\r\n", "\r", "word", "stray"), { maxLength: 10 });
  const ends = fc.array(fc.constantFrom("\n", "\r\n"), { maxLength: 3 });
  const property = fc.asyncProperty(formats, pieces, pieces, ends, async (format, before, after, lineEnds) => {
    const text = (part) => encode(part, format.encoding);
    const around = (parts) => parts.map((part) => (part === "stray" ? format.stray : text(format[part] ?? part)));
    const lines = (first, separators) => first + separators.map((end) => end + first).join("");
    const file = (first) =>
      bytes(text(format.start), ...around(before), text(lines(first, lineEnds)), ...around(after));
    const newlines = lineEnds.map(() => "\n");
    put("f", file("OLD"));
    await call("edit_file", edit(lines("OLD", newlines), lines(`${format.word}$&`, newlines)));
    expect(saved("f")).toEqual(file(`${format.word}$&`));
  });
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

test("a stray byte that the model repeats stays the byte it was", async () => {
  const { call, bytes: saved } = withFileTools({ f: bytes("你好", [0xff], "=1") });
  await call("edit_file", edit("好\ufffd=1", "好\ufffd=2"));
  expect(saved("f")).toEqual(bytes("你好", [0xff], "=2"));
});

test.each([
  ["a\nb\na\n", edit("a", "b"), /2 times in f, at lines 1, 3.*replace_all/],
  ["aaa", edit("aa", "b"), /2 times/],
  ["a\n", edit("z", "b"), /not in f.*read_file/],
  ["x\nif a:\r\n\tb = 1\r\n", edit("if a:\n  b = 1", ""), /line 2 .*white space.*\nif a:\n\tb = 1$/],
  ["x\nif a:\n b\n", edit("if a:\n c", ""), /first line is at line 2/],
  ["a", edit("", "b"), /old_text is empty/],
  ["a", edit("a", "a"), /the same/],
  ["😀", edit("\ud83d", "a"), /not in f/],
  ["a\0\0\0", edit("a", "b"), /binary/],
  [encode("你好 a", "gbk"), edit("a", "😀"), /GBK, cannot hold "😀"/],
])("a bad edit is refused with a way on, and changes nothing (%#)", async (content, input, message) => {
  const { preview, run, bytes: saved } = withFileTools({ f: content });
  await expect(preview("edit_file", input)).rejects.toThrow(message);
  await expect(run("edit_file", input)).rejects.toThrow(message);
  expect(saved("f")).toEqual(bytes(content));
});

test("a hidden file gives nothing away before the edit is permitted", async () => {
  const { preview, run } = withFileTools({ ".npmrc": "token = hush\ntoken = hush\n" });
  for (const path of [".npmrc", ".missing"])
    for (const guess of ["token=", "token = h", "other"]) {
      const action = await preview("edit_file", edit(guess, "x", { path }));
      expect(action).toMatchObject({ kind: "edit", path, diff: expect.stringContaining(`-${guess}\n`) });
      expect(action.diff).not.toContain("hush");
    }
  await expect(run("edit_file", edit("other", "x", { path: ".npmrc" }))).rejects.toThrow("old_text is not in");
});

test("the preview is a diff, and the run starts from the file as it is then", async () => {
  const { preview, run, put, read } = withFileTools({ f: "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n" });
  expect(await preview("edit_file", edit("5", "five"))).toEqual({
    kind: "edit",
    path: "f",
    diff: "--- a/f\n+++ b/f\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n",
  });
  put("f", "0\n5\n");
  expect(await run("edit_file", edit("5", "five"))).toBe("Edited f at line 2.");
  expect(read("f")).toBe("0\nfive\n");
});

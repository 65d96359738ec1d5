import { chmodSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unifiedDiff } from "../../src/tools/unified-diff.ts";
import { encode, withFileTools } from "../support/file-tools.ts";

test("a new file is previewed without being made, and then written as given", async () => {
  const { preview, call, has, read } = withFileTools();
  const input = { path: "a/b", content: "x\r\ny\n" };
  expect((await preview("write_file", input)).diff).toBe("--- /dev/null\n+++ b/a/b\n@@ -0,0 +1,2 @@\n+x\n+y\n");
  expect(has("a")).toBe(false);
  expect(await call("write_file", input)).toBe("Created a/b (2 lines).");
  expect(read("a/b")).toBe("x\r\ny\n");
  await call("write_file", { path: "a/b", content: "" });
  expect(read("a/b")).toBe("");
});

test.each([
  ["utf-8", "\ufeff旧\r\n", "\ufeff新的\r\n行\r\n"],
  ["utf-16be", "\ufeff旧\n", "\ufeff新的\n行\n"],
  ["gbk", "旧的\r\n\r\n\n", "新的\r\n行\r\n"],
  ["utf-8", "新的\r\n行\n", "新的\r\n行\n"],
])("writing over %s %j keeps its habits", async (encoding, before, after) => {
  const { call, bytes } = withFileTools({ f: encode(before, encoding) });
  await call("write_file", { path: "f", content: "新的\n行\n" });
  expect(bytes("f")).toEqual(encode(after, encoding));
});

test.each([
  ["locked", /read-only.*chmod/],
  ["folder", /is a folder/],
  ["new/", /names a folder/],
  ["locked/f", /is a file, not a folder/],
  ["western", /WINDOWS-1252, cannot hold "好"/],
  [".git/config", /closed/],
  ["../f", /outside/],
])("writing to %s is refused in the preview", async (path, message) => {
  const { dir, preview } = withFileTools({ locked: "", "folder/f": "", western: encode("café ", "latin1") });
  chmodSync(join(dir, "locked"), 0o444);
  await expect(preview("write_file", { path, content: "好" })).rejects.toThrow(message);
});

test("an interrupted write changes nothing", async () => {
  const { run, has } = withFileTools();
  await expect(run("write_file", { path: "f", content: "" }, AbortSignal.abort())).rejects.toThrow("aborted");
  expect(has("f")).toBe(false);
});

test("a diff turns the old text into the new", async () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "\n", "c"), maxLength: 12 });
  const property = fc.asyncProperty(text, text, text, text, async (start, old, now, end) => {
    const [before, after] = [start + old + end, start + now + end];
    expect(applyPatch(before, await unifiedDiff("f", before, after))).toBe(after);
  });
  await fc.assert(property, { seed: 3, numRuns: 300 });
});

test("a long diff folds what is removed, and shows all that is added", async () => {
  const diff = await unifiedDiff("f", "old\n".repeat(60_000), "new\n".repeat(30_000));
  const kept = "-old\n".repeat(20);
  expect(diff.split("@@\n")[1]).toBe(`${kept}[… 59960 more removed lines]\n${kept}${"+new\n".repeat(30_000)}`);
});

test("the diff of a huge rewrite is cut, and says so", async () => {
  const diff = await unifiedDiff("f", "old\n".repeat(200_000), "new\n".repeat(200_000));
  expect(diff.length).toBeLessThan(1_001_000);
  expect(diff).toMatch(/^-old$.*characters left out.*^\+new$/ms);
});

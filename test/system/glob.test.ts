import { expect, test } from "vitest";
import { globMatcher, globReach } from "../../src/system/glob.ts";

test.each([
  ["test/**", "test/.hidden/a"],
  ["./a.txt", "a.txt"],
  ["src/core", "src/core/deep/a.ts"],
  ["docs/", "docs/a.md"],
  ["*.lock", "deep/down/Cargo.lock"],
  ["app/[id]/page.tsx", "app/[id]/page.tsx"],
  ["app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx"],
  ["src/*.{ts,js}", "src/a.js"],
  ["数据/**", "数据/表\n一.csv"],
  ["!odd", "!odd"],
  [".", "any/thing"],
])("%s matches %j, and a walk can get there", (glob, path) => {
  expect(globMatcher([glob])(path)).toBe(true);
  if (path.includes("/")) expect(globReach([glob])(path.slice(0, path.lastIndexOf("/")))).toBe(true);
});

test.each([
  ["./a.txt", "sub/a.txt"],
  ["src", "src2/a"],
  ["src/*.ts", "lib/src/a.ts"],
  ["*.lock", "a.locks"],
  ["!odd", "other"],
  ["", "a"],
])("%j does not match %s", (glob, path) => {
  expect(globMatcher([glob])(path)).toBe(false);
});

test("a walk stays out of folders where nothing can match", () => {
  expect(globReach(["test/unit/**"])("dist")).toBe(false);
});

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createPaths } from "../../src/access/paths.ts";
import { scratch } from "../support/scratch.ts";

function linked() {
  const { root, dir } = scratch({ "src/a": "", ".env": "", ".git/config": "", "../skills/a": "", "../work2/a": "" });
  const links = {
    source: "src",
    later: "src/new/b",
    up: "..",
    away: "../absent",
    round: "up/skills/../absent",
    secret: ".env",
    history: ".git",
    ".env.local": "src/a",
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(dir, name));
  symlinkSync("work", join(root, "alias"));
  return { root, dir, paths: createPaths(join(root, "alias")) };
}

test.each([
  [".", "."],
  ["./src//a", "src/a"],
  ["source/a", "src/a"],
  ["source/new/b", "src/new/b"],
  ["later", "src/new/b"],
  ["../alias/src/a", "src/a"],
  ["..dots", "..dots"],
  [".env.example", ".env.example"],
  ["src/.env.local.sample", "src/.env.local.sample"],
  [".gitignore", ".gitignore"],
])("%s leads to %s", (path, relative) => {
  const { dir, paths } = linked();
  expect(paths.resolve(path, "write")).toEqual({ relative, absolute: join(dir, relative) });
});

test.each(["..", "../work2/a", "up/new", "away", "round", "~/a"])("%s is outside", (path) => {
  expect(() => linked().paths.resolve(path, "read")).toThrow("outside the workspace");
});

test.each([
  ".env",
  ".ENV",
  ".envrc",
  "src/.env.production",
  ".env.local",
  "secret",
  ".git",
  "src/.GIT/x",
  "history/config",
])("%s is closed", (path) => {
  for (const access of ["read", "write"]) expect(() => linked().paths.resolve(path, access)).toThrow("closed");
});

test.each([
  ["loop", "form a loop"],
  ["src/a/b", "is a file, not a folder"],
  ["a\0b", "NUL"],
  ["x".repeat(300), "too long"],
])("an unusable path is refused with its cause (%#)", (path, cause) => {
  expect(() => linked().paths.resolve(path, "write")).toThrow(cause);
});

test("a folder opened for reading is not opened for writing, nor are its secrets", () => {
  const { root, paths } = linked();
  paths.allowReading(join(root, "skills"));
  expect(paths.resolve("../skills/a", "read").absolute).toBe(join(root, "skills/a"));
  expect(() => paths.resolve("../skills/a", "write")).toThrow("outside");
  expect(() => paths.resolve("../skills/.env", "read")).toThrow("closed");
});

test("a path under an invented home folder is refused with the file that it may stand for", () => {
  const { paths } = linked();
  expect(() => paths.resolve("/invented/me/src/a", "write")).toThrow("If you meant src/a, call the tool again");
  for (const path of ["/invented/me/none", "/invented/me/.env"])
    expect(() => paths.resolve(path, "read")).toThrow("Give a path relative to it");
});

import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readUserFile, readUserFileIfAny } from "../../src/system/user-file.ts";
import { UserError } from "../../src/text/phrase.ts";
import { encode } from "../support/file-tools.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ["utf-8", "\ufeff规则\r\n二\r\n"],
  ["utf-8", "规则\r二\r"],
  ["utf-16le", "\ufeff规则\r\n二\r\n"],
  ["utf-16be", "规则\n二\n"],
  ["gbk", "规则\r\n二\n"],
])("%s %j reads like a clean file", (encoding, text) => {
  expect(readUserFile(join(scratch({ f: encode(text, encoding) }).dir, "f"))).toBe("规则\n二\n");
});

test.each([
  ["absent", "there is no such file"],
  ["folder", "it is a folder, not a file"],
  ["pipe", "it is a pipe, socket or device, not a file"],
  ["loop", "its symbolic links form a loop"],
  ["binary", "it is a binary file, not text"],
  ["large", "it is larger than the limit of 1 KB"],
])("%s is refused with its path and cause", (name, cause) => {
  const { dir } = scratch({ "folder/f": "", binary: "\0\0\0", large: "x".repeat(1025) });
  execFileSync("mkfifo", [join(dir, "pipe")]);
  symlinkSync("loop", join(dir, "loop"));
  const read = () => readUserFile(join(dir, name), { maxBytes: 1024 });
  expect(read).toThrow(UserError);
  expect(read).toThrow(`Cannot read ${join(dir, name)}: ${cause}.`);
});

test("an optional file may be missing, but not broken", () => {
  const { dir } = scratch({ empty: "" });
  expect(readUserFileIfAny(join(dir, "absent"))).toBeUndefined();
  expect(readUserFileIfAny(join(dir, "empty"))).toBe("");
  expect(() => readUserFileIfAny(dir)).toThrow("folder");
});

import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, lstatSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writeAtomically } from "../../src/system/atomic-write.ts";
import { scratch } from "../support/scratch.ts";

// A test cannot fill a real disk.
vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, writeFileSync: vi.fn(fs.writeFileSync) };
});

test("folders are made, and a mode is set or kept", () => {
  const { dir, read } = scratch();
  const path = join(dir, "a/b/run.sh");
  writeAtomically(path, "one", { mode: 0o600 });
  expect(statSync(path).mode & 0o777).toBe(0o600);
  chmodSync(path, 0o775);
  writeAtomically(path, "two");
  expect([read("a/b/run.sh"), statSync(path).mode & 0o777]).toEqual(["two", 0o775]);
  expect(readdirSync(join(dir, "a/b"))).toEqual(["run.sh"]);
});

test.runIf(process.getuid() === 0)("the owner is kept", () => {
  const path = join(scratch({ f: "" }).dir, "f");
  chownSync(path, 1234, 5678);
  writeAtomically(path, "new");
  expect(statSync(path)).toMatchObject({ uid: 1234, gid: 5678 });
});

test("a link stays a link and its target is written, even one that is not there yet", () => {
  const { dir, read } = scratch();
  symlinkSync("new/target", join(dir, "link"));
  writeAtomically(join(dir, "link"), "text");
  expect([read("new/target"), lstatSync(join(dir, "link")).isSymbolicLink()]).toEqual(["text", true]);
});

test("a full disk leaves the old content and no temporary file", () => {
  const { dir, read } = scratch({ f: "old" });
  writeFileSync.mockImplementationOnce(() => {
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  expect(() => writeAtomically(join(dir, "f"), "new")).toThrow("the disk is full");
  expect([read("f"), readdirSync(dir)]).toEqual(["old", ["f"]]);
});

test("a pipe is not replaced", () => {
  const path = join(scratch().dir, "pipe");
  execFileSync("mkfifo", [path]);
  expect(() => writeAtomically(path, "x")).toThrow("pipe, socket or device");
  expect(statSync(path).isFIFO()).toBe(true);
});

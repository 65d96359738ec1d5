import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { bytes, encode, withFileTools } from "../support/file-tools.ts";

function project() {
  const names = ["a.py", "src/b.py", "src/c.txt", "src/keep.log", "x.log", "dist/d.py", "node_modules/m/e.py"];
  const guarded = [".env", "src/.env.local", ".git/config", ".ci/run", ".ci/.env", ".npmrc", "../outside/f"];
  const workspace = withFileTools({
    ...Object.fromEntries([...names, ...guarded].map((name) => [name, "word\n"])),
    ".gitignore": "\ufeffdist/\r\n*.log\r\n!.ci\r\n!.env\r\n",
    "src/.gitignore": "!keep.log\n",
  });
  mkdirSync(join(workspace.dir, "empty"));
  symlinkSync("../outside", join(workspace.dir, "out"));
  symlinkSync(".env", join(workspace.dir, "secret"));
  execFileSync("mkfifo", [join(workspace.dir, "pipe")]);
  return workspace;
}

test("a listing names hidden paths and links without opening them, and leaves out what is ignored or closed", async () => {
  expect((await project().call("list_files", {})).split("\n")).toEqual([
    ...[".ci/", ".gitignore", ".npmrc", "a.py", "empty/", "out (link)", "secret (link)"],
    ...["src/.gitignore", "src/b.py", "src/c.txt", "src/keep.log"],
  ]);
});

test.each([
  [{ pattern: "*.py" }, "a.py\nsrc/b.py"],
  [{ pattern: "./src/*.{py,txt}" }, "src/b.py\nsrc/c.txt"],
  [{ path: "src", pattern: "src/*.py" }, "src/b.py"],
  [{ path: "src", pattern: "!*.{py,log,gitignore}" }, "src/c.txt"],
  [{ path: "dist" }, "dist/d.py"],
  [{ path: "node_modules/m" }, "node_modules/m/e.py"],
  [{ path: ".ci" }, ".ci/run"],
  [{ path: "a.py" }, "a.py"],
])("listing %j gives %j", async (input, listing) => {
  expect(await project().call("list_files", input)).toBe(listing);
});

test("ignore rules hold outside a repository, but come from above the workspace only inside one", async () => {
  const { call, put } = withFileTools({ a: "", b: "", c: "", ".gitignore": "a", "../.gitignore": "b" });
  expect(await call("list_files", { pattern: "?" })).toBe("b\nc");
  put("../.git/HEAD", "");
  expect(await call("list_files", { pattern: "?" })).toBe("c");
});

test("no glob opens what is hidden, closed, ignored or outside", async () => {
  const { call } = project();
  for (const glob of [undefined, "**", "*", "!none"])
    expect(await call("search", { pattern: "word", glob })).toBe(
      "a.py:1:word\nsrc/b.py:1:word\nsrc/c.txt:1:word\nsrc/keep.log:1:word",
    );
  for (const glob of [".env*", ".git/**", ".ci/*", ".npmrc", "../**/f", "out/*", "secret"])
    expect(await call("search", { pattern: "word", glob })).toMatch(/^No matches in 0 files/);
});

test("a hidden folder is searched by an action of its own, and its secrets stay closed", async () => {
  const { preview, call } = project();
  expect(await preview("search", { pattern: "word", path: ".ci" })).toEqual({ kind: "read", path: ".ci" });
  expect(await call("search", { pattern: "word", path: ".ci" })).toBe(".ci/run:1:word");
  await expect(preview("list_files", { path: ".git" })).rejects.toThrow("closed");
});

test("text is found in every encoding, once, and never in a binary file", async () => {
  const text = "x\r\n你好，世界\r\n";
  const files = {
    a: encode(text, "gbk"),
    b: encode(`\ufeff${text}`, "utf-16le"),
    c: encode(text, "utf-16be"),
    d: `\ufeff${text}`,
    e: bytes(text, [0xff]),
    f: encode(`${"-".repeat(20_000)}${text}`, "gbk"),
    "g 文:1": text,
    h: encode(text.replaceAll("\n", ""), "gbk"),
    i: text.replaceAll("\n", ""),
  };
  const { call } = withFileTools({ ...files, binary: `\0\0\0${text}`, western: encode("café\n", "latin1") });
  const found = Object.keys(files).map((name) => `${name}:2:你好，世界`);
  for (const pattern of ["你好", "^\\p{Han}+，世界$", "(?<=你)好"])
    expect((await call("search", { pattern })).split("\n")).toEqual(found);
  expect(await call("search", { pattern: "café" })).toBe("western:1:café");
});

test("a pattern is never an option, and the user's ripgrep settings do not apply", async () => {
  const { call, dir } = withFileTools({ "-f": "use --files\nUPPER\n", ".rgrc": "--ignore-case\n" });
  vi.stubEnv("RIPGREP_CONFIG_PATH", join(dir, ".rgrc"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await call("search", { pattern: "--files" })).toBe("-f:1:use --files");
  expect(await call("search", { pattern: "upper" })).toMatch(/^No matches in 1 file\./);
});

test("an invalid pattern is refused with a call that works", async () => {
  const { preview, call } = withFileTools({ f: "print(1)\n" });
  const { message } = await preview("search", { pattern: "print(" }).catch((error) => error);
  expect(message).toContain("unclosed group");
  expect(await call("search", JSON.parse(message.slice(message.indexOf("{"))))).toBe("f:1:print(1)");
  await expect(preview("search", { pattern: "a\nb" })).rejects.toThrow("line break");
});

test("long results are cut at the same place each time, and say so", async () => {
  const many = Array.from({ length: 520 }, (_, index) => [`deep/${1000 + index}`, "hit\n"]);
  const { call } = withFileTools({ ...Object.fromEntries(many), top: `long${"字".repeat(100_000)}\n` });
  expect(await call("list_files", {})).toMatch(/^deep\/1000\n.*deep\/1497\ntop\n\[Cut at 500 entries/s);
  expect(await call("search", { pattern: "hit" })).toMatch(
    /^deep\/1000:1:hit\n.*deep\/1199:1:hit\n\[Cut at 200 matches/s,
  );
  expect(await call("search", { pattern: "long" })).toMatch(/^top:1:long字{100,400} \[.*omitted.*\]$/);
});

test.each(["list_files", "search"])("%s stops on an interrupt", async (name) => {
  await expect(project().run(name, { pattern: "x" }, AbortSignal.abort())).rejects.toThrow("aborted");
});

test("a search that is under way stops on an interrupt", async () => {
  const controller = new AbortController();
  const searching = project().run("search", { pattern: "word" }, controller.signal);
  setImmediate(() => controller.abort());
  await expect(searching).rejects.toThrow("aborted");
});

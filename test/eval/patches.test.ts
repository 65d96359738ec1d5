import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../eval/jobs.ts";
import { readPatches } from "../../eval/patches/file.ts";
import { reportOf } from "../../eval/patches/report.ts";
import { openResults } from "../../eval/patches/results.ts";
import { compiled } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";
import { COMMIT, GIT_INIT, sh } from "../support/workspaces.ts";

const program = await compiled("eval/main.ts");
const lines = (...records) =>
  records.map((each) => (typeof each === "string" ? each : JSON.stringify(each))).join("\n");
const diff = (path, from, to) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+${to}`;
const LINE = { id: "a", base: "HEAD", patch: diff("n", 1, 2), verdict: "right" };

test("patches are judged once each, what is ignored is left alone, and a second start repeats nothing", async () => {
  const ws = scratch({ n: "1\n", ".gitignore": "local\n", local: "mine\n" });
  sh(ws, `${GIT_INIT}; ${COMMIT}`);
  ws.put(
    "../patches.jsonl",
    lines(
      { ...LINE, id: "mends", suite: "grep -q 2 n" },
      { ...LINE, id: "mislabelled", suite: "grep -q 2 n", verdict: "wrong" },
      { ...LINE, id: "breaks", verdict: "wrong" },
      { ...LINE, id: "strays", patch: diff("local", "mine", "theirs") },
    ),
  );
  const flags = ["--patches", "../patches.jsonl", "--repository", ".", "--out", "../out", "--suite", "grep -q 1 n"];
  const options = { cwd: ROOT, env: { ...ws.env, TMPDIR: ws.home, INIT_CWD: ws.dir } };
  const start = () =>
    new Promise<string[]>((done) => {
      execFile(process.execPath, [program, ...flags], options, (_, ...both) => done(both));
    });
  const [report, progress] = await start();
  expect(progress).toMatch(/Patches to do: 3.*strays … left out: .*local/s);
  expect(report).toContain("| right | 0 | 1 |\n| wrong | 1 | 1 |\n\nJudged: 3 of 4.");
  expect(report).toContain("- mislabelled: wrong, yet `verified`");
  expect(["n", "local"].map(ws.read)).toEqual(["1\n", "mine\n"]);
  expect(readdirSync(join(ws.root, "out/standard"))).toHaveLength(2);
  expect(await start()).toEqual([report, expect.stringContaining("Patches to do: 1.")]);
}, 90_000);

test("a file from Windows, with blank lines, numbers as ids and fields of its own, reads like a clean one", () => {
  const ws = scratch({
    p: `\ufeff\r\n${lines({ ...LINE, id: 7, verdict: "Right ", suite: null, model: "x" })}\r\n\r\n`,
  });
  expect(readPatches(join(ws.dir, "p"))).toEqual([{ ...LINE, id: "7", suite: null, line: 2 }]);
});

test("every bad line is named with its cause", () => {
  const ws = scratch({
    p: lines(LINE, LINE, '{"id":', { ...LINE, id: "b", verdict: true, base: undefined }),
    none: "\n",
  });
  expect(() => readPatches(join(ws.dir, "p"))).toThrow(
    [
      'line 2: the id "a" is that of line 1',
      "line 3: it is not one whole JSON object",
      'line 4: "base" must name a commit',
      'line 4: "verdict" must be "right" or "wrong"',
    ].join("\n  "),
  );
  expect(() => readPatches(join(ws.dir, "none"))).toThrow("holds no patches");
});

test("the report counts each verdict apart, and a patch that is judged again keeps its earlier result", () => {
  const results = openResults(scratch().dir, "standard");
  const judged = ["wrong needs_review", "wrong incomplete", "wrong verified", "right incomplete", "right error"];
  const patches = judged.map((each, line) => ({ ...LINE, id: each, patch: each, verdict: each.split(" ")[0], line }));
  const trial = { findings: [], witnesses: [], seconds: 1, log: "", build: "b", hardware: "h" };
  results.save(patches[0], { ...trial, status: "verified" });
  for (const patch of patches) results.save(patch, { ...trial, status: patch.id.split(" ")[1] });
  expect(results.read(patches[0]).earlier).toEqual([{ ...trial, status: "verified" }]);
  const report = reportOf(patches, results);
  expect(report.match(/\d of \d(?= \()/g)).toEqual(["2 of 3", "1 of 2", "1 of 3", "0 of 2", "1 of 5"]);
  expect(report).toMatch(/needs_review: repeated.*incomplete: right, yet flagged.*error: not compared/s);
});

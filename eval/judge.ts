import { randomUUID } from "node:crypto";
import { cpSync, lstatSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSandbox } from "../src/access/sandbox.ts";
import { createShell } from "../src/system/shell.ts";
import { head } from "../src/text/clip.ts";
import type { Job } from "./jobs.ts";

const TIMEOUT_MS = 30_000;
/** At three bytes a character, this still fits in one environment variable. */
const LONGEST_ANSWER = 40_000;

/** What a hidden test may use. The mark at the end tells a pass from code under test that exits with 0. */
const scriptOf = (job: Job, mark: string): string => `
const assert = require("node:assert/strict");
const equal = assert.deepEqual;
const read = (path) => require("node:fs").readFileSync(path, "utf8");
const answer = process.env.ANSWER;
try {
${job.hiddenTest}
  console.log("${mark}");
} catch (error) {
  console.log(String(error));
}`;

export interface Judgement {
  passed: boolean;
  output: string;
}

/** A pipe or a socket cannot be copied. */
function isCopyable(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}

/** Runs the hidden test on a copy of `workspace`, in a sandbox and with no keys, since it loads the model's code. */
export async function judge(job: Job, workspace: string, answer: string, signal?: AbortSignal): Promise<Judgement> {
  const cwd = mkdtempSync(join(tmpdir(), "planproof-judge-"));
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8" };
  try {
    cpSync(workspace, cwd, { recursive: true, verbatimSymlinks: true, filter: isCopyable });
    const sandbox = await openSandbox({ cwd, network: false, readOnly: () => [], env });
    try {
      const mark = randomUUID();
      const ANSWER = head(answer.replaceAll("\0", ""), LONGEST_ANSWER);
      const { exitCode, output, timedOut } = await createShell({ cwd, env, sandbox }).run('"$NODE" -e "$TEST"', {
        env: { NODE: process.execPath, TEST: scriptOf(job, mark), ANSWER },
        timeoutMs: TIMEOUT_MS,
        maxOutput: 4000,
        signal,
      });
      const passed = exitCode === 0 && output.split("\n").some((line) => line.endsWith(mark));
      return { passed, output: timedOut ? "It timed out." : output.replaceAll(mark, "").trim() };
    } finally {
      await sandbox.close();
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

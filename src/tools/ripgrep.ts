import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { messageOf } from "../text/phrase.ts";
import type { Encoding } from "../workspace/detect-encoding.ts";
import { SAMPLE_BYTES } from "../workspace/detect-encoding.ts";
import * as wording from "./file-wording.ts";
import { formatOf, WHOLE_FILE_BYTES } from "./text-file.ts";

const LINE_BYTES = 400;
// One thread keeps the files in the order given, so that a search that is cut is cut at the same place each time.
const COMMON = ["--no-config", "--no-messages", "--threads=1", "--text", "--null"];

export interface Match {
  absolute: string;
  line: number;
  text: string;
}

interface Output {
  stdout: string;
  stderr: string;
}

/** Runs ripgrep until it ends or has printed `maxLines` lines. */
async function ripgrep(args: string[], signal?: AbortSignal, maxLines = Number.POSITIVE_INFINITY): Promise<Output> {
  try {
    const { rgPath } = await import("@vscode/ripgrep");
    const child = spawn(rgPath, [...COMMON, ...args], { env: {}, stdio: ["ignore", "pipe", "pipe"], signal });
    const output = { stdout: "", stderr: "" };
    let lines = 0;
    child.stdout.setEncoding("utf8").on("data", (piece: string) => {
      output.stdout += piece;
      lines += piece.split("\n").length - 1;
      if (lines >= maxLines) child.kill();
    });
    child.stderr.setEncoding("utf8").on("data", (piece: string) => {
      output.stderr += piece;
    });
    await new Promise((resolve, reject) => child.on("error", reject).on("close", resolve));
    return output;
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error(wording.searchUnavailable(messageOf(error)), { cause: error });
  }
}

async function runPattern(pattern: string, args: string[], signal?: AbortSignal, maxLines?: number): Promise<string> {
  if (/[\n\0]/.test(pattern)) throw new Error(wording.badPattern(pattern, "it holds a line break or NUL"));
  const { stdout, stderr } = await ripgrep(
    ["--engine=auto", "--crlf", `--regexp=${pattern}`, ...args],
    signal,
    maxLines,
  );
  if (stderr === "") return stdout;
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, "").split("\n", 1)[0] ?? "";
  throw new Error(wording.badPattern(pattern, cause));
}

/** Throws a message for the model where the pattern is no regular expression. */
export async function checkPattern(pattern: string): Promise<void> {
  if (!/^[\p{L}\p{N}_ .|-]*$/u.test(pattern)) await runPattern(pattern, ["-"]);
}

/** A file may go between the walk and the search, and is then passed over. */
function ifStillThere<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const encodingOf = (file: string): Encoding | undefined =>
  ifStillThere(() => formatOf(file, SAMPLE_BYTES) && formatOf(file, WHOLE_FILE_BYTES)?.encoding);

/** The files that are known to be UTF-8 throughout. A large one may be binary with no line end: it is not scanned. */
async function cleanFiles(files: string[], signal: AbortSignal): Promise<Set<string>> {
  const small = files.filter((file) => ifStillThere(() => statSync(file).size <= WHOLE_FILE_BYTES));
  if (small.length === 0) return new Set();
  const noUncleanLine = ["--encoding=none", "--files-without-match", "--invert-match", "--regexp=^[^\\x00]*$"];
  return new Set((await ripgrep([...noUncleanLine, "--", ...small], signal)).stdout.split("\0"));
}

/** The text files among these, by encoding. */
async function groupByEncoding(files: string[], signal: AbortSignal): Promise<Map<Encoding, string[]>> {
  const clean = await cleanFiles(files, signal);
  const groups = new Map<Encoding, string[]>();
  for (const file of files) {
    const encoding = clean.has(file) ? "utf-8" : encodingOf(file);
    if (!encoding) continue;
    const group = groups.get(encoding) ?? [];
    group.push(file);
    groups.set(encoding, group);
  }
  return groups;
}

/** The first `limit` lines that match in these files, in their order, each file read in its own encoding. */
export async function findMatches(
  files: string[],
  pattern: string,
  limit: number,
  signal: AbortSignal,
): Promise<Match[]> {
  const layout = ["--with-filename", "--line-number", `--max-columns=${LINE_BYTES}`, "--max-columns-preview"];
  const matches: Match[] = [];
  for (const [encoding, group] of await groupByEncoding(files, signal)) {
    const args = [...layout, `--encoding=${encoding === "utf-8" ? "auto" : encoding}`, "--", ...group];
    const output = await runPattern(pattern, args, signal, limit);
    for (const [, absolute = "", line, text = ""] of output.matchAll(/([^\0]+)\0(\d+):([^\n]*?)\r*\n/gy))
      matches.push({ absolute, line: Number(line), text });
  }
  const order = new Map(files.map((file, index) => [file, index]));
  return matches.sort((a, b) => (order.get(a.absolute) ?? 0) - (order.get(b.absolute) ?? 0)).slice(0, limit);
}

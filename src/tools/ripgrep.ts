import { spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { decodeText, SAMPLE_BYTES, type TextFormat } from "../system/encoding.ts";
import { messageOf } from "../text/phrase.ts";
import { endsLinesWithCr, withNewlines } from "./line-ends.ts";
import { formatOf, WHOLE_FILE_BYTES } from "./text-file.ts";
import * as wording from "./wording.ts";

const COMMON = ["--no-config", "--no-messages", "--text", "--null"];
// One thread keeps the files in the order given, so that a search that is cut is cut at the same place each time.
const LAYOUT = ["--threads=1", "--with-filename", "--line-number", "--max-columns=400", "--max-columns-preview"];
/** Valid UTF-8 with no NUL and no lone CR. */
const CLEAN_LINE = "^[^\\x00\\r]*\\r?$";

export interface Match {
  absolute: string;
  line: number;
  text: string;
}

interface Run {
  args: string[];
  /** A file that is searched as this text, on standard input. */
  input?: { file: string; text: string };
  signal?: AbortSignal;
  /** Ripgrep is stopped once it has printed this many lines. */
  maxLines?: number;
}

async function ripgrep({ args, input, signal, maxLines }: Run): Promise<{ stdout: string; stderr: string }> {
  try {
    const { rgPath } = await import("@vscode/ripgrep");
    const child = spawn(rgPath, [...COMMON, ...args], { env: {}, signal });
    // It may be stopped, or refuse the pattern, before it has read its input.
    child.stdin.on("error", () => undefined).end(input?.text);
    const output = { stdout: "", stderr: "" };
    let lines = 0;
    child.stdout.setEncoding("utf8").on("data", (piece: string) => {
      output.stdout += piece;
      lines += piece.split("\n").length - 1;
      if (maxLines && lines >= maxLines) child.kill();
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

async function runPattern(pattern: string, run: Run): Promise<string> {
  if (/[\n\0]/.test(pattern)) throw new Error(wording.badPattern(pattern, "it holds a line break or NUL"));
  const args = ["--engine=auto", "--crlf", `--regexp=${pattern}`, ...run.args];
  const { stdout, stderr } = await ripgrep({ ...run, args });
  if (stderr === "") return stdout;
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, "").split("\n", 1)[0] ?? "";
  throw new Error(wording.badPattern(pattern, cause));
}

/** Throws a message for the model where the pattern is no regular expression. */
export async function checkPattern(pattern: string): Promise<void> {
  if (!/^[\p{L}\p{N}_ .|-]*$/u.test(pattern)) await runPattern(pattern, { args: ["-"] });
}

/** For one thing, a file may go between the walk and the search, and is then passed over. */
function ifPossible<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The files with only clean lines. A large one may be binary with no line end, so it is not scanned. */
async function cleanFiles(files: string[], signal: AbortSignal): Promise<Set<string>> {
  const small = files.filter((file) => ifPossible(() => statSync(file).size <= WHOLE_FILE_BYTES));
  if (small.length === 0) return new Set();
  const args = ["--encoding=none", "--files-without-match", "--invert-match", `--regexp=${CLEAN_LINE}`, "--", ...small];
  return new Set((await ripgrep({ args, signal })).stdout.split("\0"));
}

/** Ripgrep knows the encodings of the web, by the names that `TextDecoder` gives them. */
const labelOf = ({ encoding }: TextFormat): string | undefined => ifPossible(() => new TextDecoder(encoding).encoding);

/** Undefined for a binary file. `text` is there where ripgrep would not know the file's encoding or its line ends. */
function inspect(file: string, stated: TextFormat | undefined): { encoding?: string; text?: string } | undefined {
  if (!formatOf(file, SAMPLE_BYTES, stated)) return undefined;
  if (statSync(file).size > WHOLE_FILE_BYTES) {
    const format = formatOf(file, 2 ** 20, stated);
    return format && { encoding: labelOf(format) };
  }
  const decoded = decodeText(readFileSync(file), stated);
  if (!decoded) return undefined;
  const encoding = labelOf(decoded);
  return { encoding, text: !encoding || endsLinesWithCr(decoded.text) ? withNewlines(decoded.text) : undefined };
}

/** The runs that search these files: one for each encoding, and one for each file that has to be fed as text. */
async function runsFor(files: string[], stated: TextFormat | undefined, signal: AbortSignal): Promise<Run[]> {
  const clean = await cleanFiles(files, signal);
  const runs = new Map<string, Run>();
  for (const file of files) {
    const found = clean.has(file) ? { encoding: "utf-8" } : ifPossible(() => inspect(file, stated));
    if (!found) continue;
    if ("text" in found && found.text !== undefined) {
      runs.set(file, { args: ["-"], input: { file, text: found.text } });
      continue;
    }
    const encoding = !found.encoding || found.encoding === "utf-8" ? "auto" : found.encoding;
    const run = runs.get(encoding) ?? { args: [`--encoding=${encoding}`, "--"] };
    run.args.push(file);
    runs.set(encoding, run);
  }
  return [...runs.values()];
}

/** The first `limit` lines that match in these files, in their order, each file read in its own encoding. */
export async function findMatches(
  files: string[],
  { pattern, limit, stated }: { pattern: string; limit: number; stated?: TextFormat },
  signal: AbortSignal,
): Promise<Match[]> {
  const matches: Match[] = [];
  for (const { args, input } of await runsFor(files, stated, signal)) {
    const output = await runPattern(pattern, { args: [...LAYOUT, ...args], input, signal, maxLines: limit });
    for (const [, name = "", line, text = ""] of output.matchAll(/([^\0]+)\0(\d+):([^\n]*?)\r*\n/gy))
      matches.push({ absolute: input?.file ?? name, line: Number(line), text });
  }
  const order = new Map(files.map((file, index) => [file, index]));
  return matches.sort((a, b) => (order.get(a.absolute) ?? 0) - (order.get(b.absolute) ?? 0)).slice(0, limit);
}

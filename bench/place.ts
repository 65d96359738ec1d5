import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const BINARY = join(ROOT, "dist", "cli.js");

const HUNG_MS = 60_000;

/** A new home, and an empty workspace beside it. */
export interface Place {
  home: string;
  cwd: string;
  env?: Record<string, string>;
}

export function newPlace(scratch: string): Place {
  const folder = realpathSync(mkdtempSync(join(scratch, "place-")));
  const place = { home: join(folder, "home"), cwd: join(folder, "work") };
  for (const path of Object.values(place)) mkdirSync(path);
  return place;
}

/** Nothing of the caller's environment but `PATH` gets through, so no key does. */
export const environmentOf = ({ home, env }: Place): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  HOME: home,
  ...env,
});

export interface Ended {
  /** From the start of the process to its end. */
  ms: number;
  stdout: string;
  stderr: string;
}

/** Runs this Node.js with `args`. Throws unless it exits with 0, at most a minute after `limitMs`. */
export async function runNode(place: Place, args: readonly string[], { input = "", limitMs = 0 } = {}): Promise<Ended> {
  // Progress goes to a file: reading it from a pipe would take this process away from serving the model.
  const log = join(place.home, "..", "stderr");
  const file = openSync(log, "w");
  const options = { cwd: place.cwd, env: environmentOf(place), timeout: limitMs + HUNG_MS };
  const start = performance.now();
  const child = spawn(process.execPath, args, { ...options, stdio: ["pipe", "pipe", file] });
  closeSync(file);
  const chunks: Buffer[] = [];
  child.stdout?.on("data", (chunk) => chunks.push(chunk));
  child.stdin?.on("error", () => {}).end(input);
  const [code, signal] = await once(child, "close");
  const ms = performance.now() - start;
  const stderr = readFileSync(log, "utf8");
  if (code !== 0) throw new Error(`node ${args.join(" ")} ended with ${signal ?? code}\n${stderr.slice(-2000)}`);
  return { ms, stdout: Buffer.concat(chunks).toString(), stderr };
}

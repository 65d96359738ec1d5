import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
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
  const start = performance.now();
  const child = spawn(process.execPath, args, {
    cwd: place.cwd,
    env: environmentOf(place),
    timeout: limitMs + HUNG_MS,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  child.stdin.on("error", () => {}).end(input);
  const [code, signal] = await once(child, "close");
  if (code !== 0) throw new Error(`node ${args.join(" ")} ended with ${signal ?? code}\n${output.stderr.slice(-2000)}`);
  return { ms: performance.now() - start, ...output };
}

import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import type { Scratch } from "./scratch.ts";

export const BINARY = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

interface RunOptions {
  /** Added to the workspace's clean environment. */
  env?: Record<string, string>;
  /** All of standard input. */
  input?: string | Uint8Array;
  /** Gets the process at once, to watch or signal it. */
  started?: (child: ChildProcess) => void;
}

/** Runs the built binary in the workspace. `code` is null when a signal killed it. */
export function runCli(ws: Scratch, args: string[], { env, input, started }: RunOptions = {}) {
  if (!existsSync(BINARY)) throw new Error("dist/cli.js is missing: run `npm run build` first.");
  const child = spawn(process.execPath, [BINARY, ...args], { cwd: ws.dir, env: { ...ws.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  // The binary may end without reading its input.
  child.stdin.on("error", () => {}).end(input);
  started?.(child);
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
  });
}

import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../../eval/jobs.ts";
import { type ServerScript, startModelServer } from "../support/model-server.ts";
import { compiled } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";

export const hasSandbox = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** A scripted model, a results folder, and the evaluation's command pointed at both. */
export async function evaluation(script: ServerScript) {
  const ws = scratch();
  const server = await startModelServer(script, { rewrites: true });
  onTestFinished(() => server.close());
  const out = join(ws.dir, "out");
  const program = await compiled("eval/main.ts");
  function start(args: string[], env = {}) {
    const target = ["--model", "compat/scripted", "--base-url", server.url, "--out", out];
    const child = spawn(process.execPath, [program, ...target, ...args], {
      cwd: ROOT,
      env: { ...ws.env, TMPDIR: ws.home, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const ended = Promise.all([
      new Promise((resolve) => child.on("close", resolve)),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { child, done: ended.then(([code, stdout, stderr]) => ({ code, stdout, stderr })) };
  }
  return { ws, server, start, run: (args: string[], env = {}) => start(args, env).done };
}

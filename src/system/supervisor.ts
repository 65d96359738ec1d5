import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Socket } from "node:net";
import { constants } from "node:os";
import { OWNER_VARIABLE, signalGroup } from "./processes.ts";

/**
 * Runs its arguments as the leader of a process group, in a way that bash 3.2 knows too.
 * - Standard input is a lifeline. If it closes before a second line comes, the harness has died, and so does the group.
 * - Output goes through one real pipe, which keeps its order and lets `/dev/stderr` be opened (a socket would not).
 * - A mark and the exit code follow the output, because a background child may keep the pipe open for ever.
 * - The helpers ignore signals from their birth, since the command may signal its group at once. It alone gets them back.
 * - Once the harness stops reading, a second `cat` does, so that such a child can go on writing.
 */
const SCRIPT = `
read -r planproof_mark planproof_owner
exec 3<&0 </dev/null 2>/dev/null
trap '' TERM INT
{ read -r _ <&3 || kill -KILL 0; } >/dev/null &
exec 3<&-
{ trap : TERM INT; (export ${OWNER_VARIABLE}=$planproof_owner; exec "$@" 2>&1); printf '%s%03d' "$planproof_mark" $?; } |
  { PATH=/usr/bin:/bin:$PATH; cat || exec cat >/dev/null; }
`;
const CODE_DIGITS = 3;

/** How long processes have between SIGTERM and SIGKILL. */
export const GRACE_MS = 1000;

export interface Supervised {
  /** Settles when the program has exited and all that it wrote has been passed on. */
  exited: Promise<number>;
  /** Leaves the program's background children running. `listen` gets their later output, for as long as Node runs. */
  release(listen?: (chunk: Buffer) => void): void;
  /** Ends the whole process group. */
  end(): Promise<void>;
}

interface Job {
  bash: string;
  argv: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** One word, by which `processesOf` finds the program and all that it starts. */
  owner: string;
  onOutput(chunk: Buffer): void;
}

export function supervise({ bash, argv, cwd, env, owner, onOutput }: Job): Supervised {
  const mark = randomUUID();
  const child = spawn(bash, ["--norc", "-c", SCRIPT, "planproof", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  child.stdin.on("error", () => {});
  child.stdin.write(`${mark} ${owner}\n`);

  let held = Buffer.alloc(0);
  let sink = onOutput;
  let hasExited = false;
  const flush = (keep: number): void => {
    const cut = Math.max(0, held.length - keep);
    sink(held.subarray(0, cut));
    held = held.subarray(cut);
  };
  const closed = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const exited = new Promise<number>((resolve, reject) => {
    child.once("error", reject);
    child.once("close", () => {
      flush(0);
      resolve(128 + constants.signals[child.signalCode ?? "SIGKILL"]);
    });
    child.stdout.on("data", (chunk: Buffer) => {
      if (hasExited) return sink(chunk);
      held = Buffer.concat([held, chunk]);
      const start = held.indexOf(mark);
      const end = start + mark.length + CODE_DIGITS;
      if (start < 0 || end > held.length) return flush(mark.length + CODE_DIGITS);
      hasExited = true;
      resolve(Number(held.toString("latin1", end - CODE_DIGITS, end)));
      held = Buffer.concat([held.subarray(0, start), held.subarray(end)]);
      flush(0);
    });
  });

  const release = (listen?: (chunk: Buffer) => void): void => {
    child.stdin.end("\n");
    sink = listen ?? sink;
    if (listen && child.stdout instanceof Socket) child.stdout.unref();
    else child.stdout.destroy();
    child.unref();
  };
  return {
    exited,
    release,
    async end(): Promise<void> {
      signalGroup(child, "SIGTERM");
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, GRACE_MS);
        void closed.then(() => resolve(clearTimeout(timer)));
      });
      signalGroup(child, "SIGKILL");
      flush(0);
      release();
    },
  };
}

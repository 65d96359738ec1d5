import { existsSync } from "node:fs";
import { codeOf, messageOf } from "../text/phrase.ts";
import { LONGEST_TIMER_MS } from "./async.ts";
import { type Background, createBackground } from "./background.ts";
import { collectOutput, type Output } from "./command-output.ts";
import { findBash, processesOf, type RunningProcess } from "./processes.ts";
import { providerKeys, withoutSecrets } from "./secrets.ts";
import { type Supervised, supervise } from "./supervisor.ts";

export interface Sandbox {
  /** Hands `run` the command line that runs `argv` inside the sandbox. */
  confine<Result>(argv: readonly string[], run: (confined: string[]) => Promise<Result>): Promise<Result>;
  /** Ends what still runs inside, and removes the temporary folder. */
  close(): Promise<void>;
}

export interface ShellOptions {
  cwd: string;
  /** Defaults to `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Kept out of every command's environment and output, as the providers' keys are. The list may grow. */
  secrets?: readonly string[];
  sandbox?: Sandbox;
}

export interface RunOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** Extra variables. */
  env?: NodeJS.ProcessEnv;
  /** In characters, half from each end. */
  maxOutput?: number;
  /** Ends the background children of a command that fails, which may not have reached its own clean-up. */
  cleanUpOnFailure?: boolean;
  /** Keeps what the command leaves running in the shell's `background`. */
  keepBackground?: boolean;
}

interface CommandResult {
  /** Null after a time-out. Death by a signal is 128 plus its number, as in a shell. */
  exitCode: number | null;
  output: string;
  timedOut: boolean;
  durationMs: number;
  /** With `keepBackground`, if the command has left processes running. */
  backgroundId?: number;
}

export interface Shell {
  /** Runs `command` in bash, with no input. On abort it ends the process group, then rejects with the reason. */
  run(command: string, options: RunOptions): Promise<CommandResult>;
  /** What its commands have started and left running. */
  leftRunning?(): RunningProcess[];
}

export interface ShellWithBackground extends Shell {
  readonly background: Background;
}

const MAX_OUTPUT = 30_000;
/** Linux takes 128 KiB in one argument. */
const MAX_COMMAND_BYTES = 130_000;

/** Inherited by accident, these change what bash runs, or make `node --test` skip its files and pass. */
const MISLEADING_VARIABLES = ["BASH_ENV", "SHELLOPTS", "BASHOPTS", "NODE_TEST_CONTEXT"];

/** No one is at a command's editor, pager or password dialog, so none may wait. A command can still set its own. */
const NO_ONE_TO_ASK = {
  ...Object.fromEntries(["EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"].map((name) => [name, "false"])),
  ...Object.fromEntries(["PAGER", "GIT_PAGER", "GH_PAGER", "MANPAGER"].map((name) => [name, "cat"])),
  // Empty, it also keeps git from core.askPass and SSH_ASKPASS.
  GIT_ASKPASS: "",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  SUDO_ASKPASS: "",
};

function rejectUnrunnable(command: string): void {
  if (command.includes("\0")) throw new Error("A command cannot hold a NUL character. Write it as printf '\\0'.");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES)
    throw new Error(`A command may have ${MAX_COMMAND_BYTES} bytes at most. Put it in a file, and run that.`);
}

/** The exit code, or null if the time runs out or the signal aborts first. */
function waitFor(job: Supervised, { timeoutMs, signal }: RunOptions): Promise<number | null> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(null);
    const timer = setTimeout(giveUp, Math.min(timeoutMs, LONGEST_TIMER_MS)).unref();
    signal?.addEventListener("abort", giveUp, { once: true });
    void job.exited.then(resolve, reject).then(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
    });
  });
}

export function createShell({ cwd, env = process.env, secrets = [], sandbox }: ShellOptions): ShellWithBackground {
  const bash = findBash(env);
  let owner: string | undefined;
  let commands = 0;
  const newOutput = (limit = MAX_OUTPUT): Output => collectOutput(limit, [...secrets, ...providerKeys(env)]);
  const background = createBackground(newOutput);
  const explain = (error: unknown): never => {
    const cause = codeOf(error) === "ENOENT" ? `${existsSync(cwd) ? bash : cwd} does not exist` : messageOf(error);
    throw new Error(`The command could not be started: ${cause}.`, { cause: error });
  };

  async function start(command: string, argv: string[], options: RunOptions): Promise<CommandResult> {
    options.signal?.throwIfAborted();
    const variables = withoutSecrets({ ...env, ...NO_ONE_TO_ASK, ...options.env }, secrets);
    for (const name of MISLEADING_VARIABLES) delete variables[name];
    const output = newOutput(options.maxOutput);
    const started = performance.now();
    owner ??= Math.random().toString(36).slice(2).padEnd(12, "0");
    commands += 1;
    const mark = `${owner}-${commands}-`;
    const job = supervise({ bash, argv, cwd, env: variables, owner: mark, onOutput: output.add });
    const exitCode = await waitFor(job, options).catch(explain);
    let backgroundId: number | undefined;
    if (exitCode === null || (exitCode !== 0 && options.cleanUpOnFailure)) await job.end();
    else if (options.keepBackground) backgroundId = background.adopt(command, mark, job);
    else job.release();
    options.signal?.throwIfAborted();
    const durationMs = Math.round(performance.now() - started);
    return { exitCode, output: output.text(), timedOut: exitCode === null, durationMs, backgroundId };
  }

  return {
    background,
    leftRunning: () => (owner ? processesOf(owner) : []),
    async run(command, options): Promise<CommandResult> {
      rejectUnrunnable(command);
      const argv = [bash, "--norc", "-c", "--", command, "bash"];
      return sandbox
        ? sandbox.confine(argv, (confined) => start(command, confined, options))
        : start(command, argv, options);
    },
  };
}

import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findProgram } from "../system/processes.ts";

/** So many objects are asked for at a time, which bounds the memory that their content takes. */
const BATCH = 500;
const MAX_OUTPUT_BYTES = 2 ** 31;

/** Inherited, as in a git hook, git's own variables would name another repository or index. */
const environment = (own: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_)/.test(name))),
  GIT_OPTIONAL_LOCKS: "0",
  GIT_NO_LAZY_FETCH: "1",
  ...own,
});

/** With these git takes the store for its repository, and knows of no filter, hook or setting of the user's. */
export const asStore = (folder: string): NodeJS.ProcessEnv => ({
  GIT_DIR: folder,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
});

const program = (): string | undefined => findProgram("git", process.env.PATH);

/** What a git command that only reads prints. Undefined where it fails, and where there is no git. */
export function askGit(cwd: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): Promise<string | undefined> {
  const git = program();
  const options = { cwd, env: environment(env), maxBuffer: MAX_OUTPUT_BYTES };
  return new Promise((resolve) => {
    if (!git) return resolve(undefined);
    execFile(git, ["-c", "core.fsmonitor=false", ...args], options, (error, out) => resolve(error ? undefined : out));
  });
}

/** Unlike `askGit` it may write, which in the user's own repository takes their request. */
export function runGit(
  cwd: string,
  args: readonly string[],
  input?: Buffer | string,
  env: NodeJS.ProcessEnv = {},
): { isDone: boolean; output: Buffer; complaint: string } {
  const options = { cwd, input, env: environment(env), maxBuffer: MAX_OUTPUT_BYTES };
  const { status, stdout, stderr, error } = spawnSync(program() ?? "git", args, options);
  return { isDone: status === 0, output: stdout ?? Buffer.alloc(0), complaint: error?.message ?? String(stderr) };
}

/** The fields of what git prints with `-z`. */
export const fieldsOf = (output: string | undefined): string[] => output?.split("\0").slice(0, -1) ?? [];

/** Those of the objects that a store can get from the repository that it borrows from. */
export function* readBorrowed(folder: string, ids: readonly string[]): Generator<[id: string, body: Buffer]> {
  if (ids.length === 0 || !existsSync(`${folder}/HEAD`) || !program()) return;
  for (let first = 0; first < ids.length; first += BATCH) {
    const input = `${ids.slice(first, first + BATCH).join("\n")}\n`;
    const { output } = runGit(folder, ["cat-file", "--batch"], input, asStore(folder));
    for (let at = 0, end = output.indexOf(10); end >= 0; end = output.indexOf(10, at)) {
      const [id = "", , size] = output.toString("latin1", at, end).split(" ");
      at = end + 1 + (size ? Number(size) + 1 : 0);
      if (size && at <= output.length) yield [id, output.subarray(end + 1, at - 1)];
    }
  }
}

// How commands are run on the copy: mounted at the user's own path by bubblewrap, or where it lies.
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { openSandbox } from "../../access/sandbox.ts";
import { statsOf } from "../../system/file-state.ts";
import { findBash, findProgram } from "../../system/processes.ts";
import { isInside } from "../../system/real-path.ts";
import { createShell, type Sandbox, type Shell, type ShellOptions } from "../../system/shell.ts";
import { keepingPythonHook, type Move, movedVariables, writePythonHook } from "./move.ts";

/** As in a git hook, these would name the user's repository. */
const GIT_PLACES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** What a command leaves running could write into the next snapshot's files. The supervisor outlives the signal. */
const THEN_END_THE_REST = 'trap : TERM; "$@"; code=$?; kill -TERM 0; exit $code';

/** The settings of Gradle, Bazel, Nx, Pants and sbt. */
const SERVED_BUILD =
  /^(?:(?:build|settings)\.gradle(?:\.kts)?|MODULE\.bazel|WORKSPACE|nx\.json|pants\.toml|build\.sbt)$/;

/** A build server is told the project's path, and lives outside the mount. At that path it finds the user's files. */
export const hasBuildServer = (folder: string): boolean => readdirSync(folder).some((name) => SERVED_BUILD.test(name));

/** Whether bubblewrap can make these mounts. In most containers it may make none, and overlays need version 0.11. */
export function canMount(env: NodeJS.ProcessEnv, mounts: readonly string[]): Promise<boolean> {
  const bwrap = process.platform === "linux" ? findProgram("bwrap", env.PATH) : undefined;
  const idle = ["--dev-bind", "/", "/", ...mounts, "--", findBash(env), "--norc", "-c", ":"];
  return new Promise((done) => {
    if (!bwrap) return done(false);
    execFile(bwrap, idle, { env: {}, timeout: 10_000 }, (error) => done(!error));
  });
}

/** Shows the user's folder as it is. What a command writes there lasts until the command ends. */
export const overlay = (folder: string): string[] => ["--overlay-src", folder, "--tmp-overlay", folder];

export interface Site {
  top: string;
  workspace: string;
  copy: string;
  /** A folder of ours beside the copy. */
  own: string;
  shellOptions: Pick<ShellOptions, "env" | "secrets">;
}

export interface OpenShell {
  shell: Shell;
  close(): Promise<void>;
}

function variablesFor({ top, workspace, shellOptions }: Site): NodeJS.ProcessEnv {
  const env = Object.fromEntries(
    Object.entries(shellOptions.env ?? process.env).filter(([name]) => !GIT_PLACES.test(name)),
  );
  // Cargo would later take what it built from the copy for a fresh build of the user's files.
  for (const name of ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"])
    if (env[name] && !isInside(top, resolve(workspace, env[name]))) env[name] = join(top, "target");
  // To uv the copied environment looks out of date, and it would need the network to install the project again.
  const hasEnvironment = [workspace, top].some((folder) => statsOf(join(folder, ".venv")));
  return hasEnvironment || env.UV_PROJECT_ENVIRONMENT ? { ...env, UV_NO_SYNC: "1" } : env;
}

function wrapping(env: NodeJS.ProcessEnv, inner: readonly string[]): Sandbox {
  const tidy = [findBash(env), "--norc", "-c", THEN_END_THE_REST, "bash"];
  return { confine: (argv, run) => run([...tidy, ...inner, ...argv]), close: async () => {} };
}

export function plainShell(site: Site, move: Move): OpenShell {
  const { top, workspace, copy, own, shellOptions } = site;
  const given = variablesFor(site);
  const places = { top, copy, hooks: writePythonHook(own) };
  const sandbox = wrapping(given, []);
  const shell = createShell({ ...shellOptions, cwd: join(copy, relative(top, workspace)), env: given, sandbox });
  const run: Shell["run"] = (command, options) =>
    shell.run(keepingPythonHook(move.text(command)), {
      ...options,
      env: movedVariables({ ...given, ...options.env }, move, places),
    });
  return { shell: { ...shell, run }, close: sandbox.close };
}

/** `lent` are the mounts of what the copy does not hold itself. */
export async function mountedShell(
  site: Site,
  lent: readonly string[],
  confined?: { network: boolean },
): Promise<OpenShell> {
  const { top, workspace, copy, shellOptions } = site;
  const env = variablesFor(site);
  const bwrap = findProgram("bwrap", env.PATH) ?? "bwrap";
  const standIn = ["--ro-bind", copy, top, "--bind", join(copy, relative(top, workspace)), workspace, ...lent];
  const sandbox = confined
    ? await openSandbox({ cwd: workspace, network: confined.network, env, readOnly: () => [], standIn })
    : wrapping(env, [bwrap, "--dev-bind", "/", "/", "--bind", copy, top, ...lent, "--chdir", workspace, "--"]);
  return { shell: createShell({ ...shellOptions, cwd: workspace, env, sandbox }), close: sandbox.close };
}

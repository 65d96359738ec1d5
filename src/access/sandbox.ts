import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { protectedPaths } from "../system/listing.ts";
import { findBash, findProgram } from "../system/processes.ts";
import type { Sandbox } from "../system/shell.ts";
import { oneLine } from "../text/clip.ts";
import { UserError } from "../text/phrase.ts";
import { gitControls } from "./git-controls.ts";
import { cannotStart, NO_BUBBLEWRAP, NOT_LINUX, tooScattered } from "./phrases.ts";
import { FEW_FILES, fstabOf, fstabPath, type Mount, protectingMounts } from "./sandbox-mounts.ts";
import { type Namespaces, openNamespaces } from "./sandbox-namespaces.ts";

export interface SandboxOptions {
  cwd: string;
  network: boolean;
  /** The protected files, absolute or from the workspace. Asked before and after each command. */
  readOnly: () => Promise<string[]> | string[];
  env?: NodeJS.ProcessEnv;
  /** Bubblewrap's arguments that mount a copy in the workspace's place. Nothing in a copy needs protecting. */
  standIn?: readonly string[];
}

/** Bubblewrap takes 9,000 arguments, and a mount needs three. */
const MAX_MOUNTS = 2900;
const SET_UP_TIMEOUT_MS = 60_000;

/** What went wrong with the command line, or nothing if it ran. */
function faultOf([program = "", ...args]: readonly string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, args, { env: {}, timeout: SET_UP_TIMEOUT_MS }, (error, _, stderr) =>
      resolve(error ? oneLine(stderr || error.message, 200) : undefined),
    );
  });
}

function baseMounts(temporary: string, network: boolean, env: NodeJS.ProcessEnv): string[] {
  const resolver = network && existsSync("/etc/resolv.conf") ? [realpathSync("/etc/resolv.conf")] : [];
  // Programs and name servers may be described under /run, as on NixOS and with systemd-resolved.
  const tools = (env.PATH ?? "").split(":").filter((folder) => /^\/(run|tmp)\/./.test(folder));
  const kept = [...resolver.filter((path) => path.startsWith("/run/")), ...tools];
  return [
    ["--ro-bind", "/", "/"],
    ["--dev", "/dev"],
    // Read-only, because root could otherwise change the kernel's settings without any capability.
    ["--ro-bind", "/proc", "/proc"],
    // A read-only socket can still be connected to, and those under /run lead to Docker, D-Bus and the like.
    existsSync("/run") ? ["--tmpfs", "/run"] : [],
    ["--bind", temporary, "/tmp"],
    ...kept.map((path) => ["--ro-bind-try", path, path]),
  ].flat();
}

/** Makes mounts once for all commands, which `mount` does far faster than bubblewrap. Returns those it has not made. */
async function mountForGood(namespaces: Namespaces, program: string, fstab: string, wanted: Mount[]): Promise<Mount[]> {
  const present = namespaces.mountPoints();
  const missing = wanted.filter(({ path }) => !present.has(fstabPath(path)));
  if (missing.length <= FEW_FILES) return missing;
  await writeFile(fstab, fstabOf(missing));
  const fault = await faultOf([
    ...namespaces.enter,
    program,
    "--no-mtab",
    "--no-canonicalize",
    "--all",
    "--fstab",
    fstab,
  ]);
  const made = namespaces.mountPoints();
  return fault ? missing : missing.filter(({ path }) => !made.has(fstabPath(path)));
}

/** Throws a UserError that names the cause where no sandbox can be had. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { cwd, network, readOnly, env = process.env, standIn } = options;
  if (process.platform !== "linux") throw new UserError(NOT_LINUX);
  const bwrap = findProgram("bwrap", env.PATH);
  if (!bwrap) throw new UserError(NO_BUBBLEWRAP);
  const bash = findBash(env);
  const [nsenter, mount] = ["nsenter", "mount"].map((name) => findProgram(name, env.PATH));
  const root = await realpath(cwd);
  const temporary = await mkdtemp(join(tmpdir(), "planproof-sandbox-"));
  const removeTemporary = (): Promise<void> => rm(temporary, { recursive: true, force: true }).catch(() => {});

  await mkdir(join(temporary, "tmp"));
  const mounts = [...baseMounts(join(temporary, "tmp"), network, env), ...(standIn ?? ["--bind", root, root])];
  const settings = ["--chdir", root, "--setenv", "TMPDIR", "/tmp", "--cap-drop", "ALL"];
  const idle = ["--", bash, "-c", ":"];
  const ownNamespaces = ["--unshare-pid", "--unshare-ipc", ...(network ? [] : ["--unshare-net"])];
  const alone = [bwrap, "--unshare-user-try", ...ownNamespaces, ...mounts, "--proc", "/proc", ...settings];
  const fault = await faultOf([...alone, ...idle]);
  if (fault) {
    await removeTemporary();
    throw new UserError(cannotStart(fault));
  }

  // Where nested namespaces are forbidden, each command gets its own: as safe, but a server is then out of reach.
  const namespaces = nsenter ? await openNamespaces({ bwrap, nsenter, bash }, network) : undefined;
  const user = ["--unshare-user", "--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
  const shared = namespaces && [...namespaces.enter, bwrap, ...user, ...mounts, ...settings];
  const start = shared && (await faultOf([...shared, ...idle])) === undefined ? shared : alone;

  /** A protected file that a command made stays writable, since the way to finish is to remove it. */
  const strays = new Set<string>();

  async function bindsFor(files: string[]): Promise<string[]> {
    // A folder that is missing cannot be made read-only.
    const controls = gitControls(root);
    for (const path of controls) if (path.endsWith("/hooks")) await mkdir(path).catch(() => {});
    const wanted = protectingMounts(root, [...controls, ...files.filter((file) => !strays.has(file))]);
    const canKeep = namespaces && mount && start === shared;
    const fstab = join(temporary, `fstab-${randomUUID()}`);
    const protecting = canKeep ? await mountForGood(namespaces, mount, fstab, wanted) : wanted;
    if (protecting.length > MAX_MOUNTS) throw new UserError(tooScattered(MAX_MOUNTS));
    return protecting.flatMap(({ path, writable }) => [writable ? "--bind" : "--ro-bind", path, path]);
  }

  return {
    async confine<Result>(argv: readonly string[], run: (confined: string[]) => Promise<Result>): Promise<Result> {
      const before = new Set(await readOnly());
      const binds = standIn ? [] : await bindsFor([...before]);
      try {
        return await run([...start, ...binds, "--", ...argv]);
      } finally {
        const after = new Set(await readOnly());
        for (const file of strays) if (!after.has(file)) strays.delete(file);
        for (const file of after) if (!before.has(file)) strays.add(file);
      }
    },
    async close(): Promise<void> {
      await namespaces?.close();
      await removeTemporary();
    },
  };
}

/** A sandbox in which the files that match the globs of `protect`, as they are at each command, are read-only. */
export const openProtectingSandbox = (
  options: Omit<SandboxOptions, "readOnly">,
  protect: () => readonly string[],
): Promise<Sandbox> => openSandbox({ ...options, readOnly: () => protectedPaths(options.cwd, protect()) });

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, cpus, tmpdir, totalmem } from "node:os";
import { join, resolve } from "node:path";
import { openSandbox } from "../src/access/sandbox.ts";
import { ROOT } from "./jobs.ts";

/** A copy of the build, so that work in the checkout cannot change it half-way. */
export interface Build {
  folder: string;
  binary: string;
  commit: string;
  hardware: string;
  close(): void;
}

/** Where the runs take place. */
export interface Stage extends Build {
  /** Put before a command, it makes the checkout and the results look empty. Empty where sandboxes cannot nest. */
  veil: string[];
}

function git(...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

function commitOf(): string {
  const commit = git("rev-parse", "--short", "HEAD");
  return commit ? `${commit}${git("status", "--porcelain") ? " with changes" : ""}` : "unknown";
}

function hardwareOf(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const processor = cpus()[0]?.model.trim() ?? "unknown processor";
  return `${availableParallelism()} cores of ${processor}, ${memory} GiB, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
}

function buildIfNeeded(): void {
  const script = 'import("./scripts/setup.mjs").then((setup) => setup.buildIfNeeded())';
  const { status } = spawnSync(process.execPath, ["-e", script], { cwd: ROOT, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error("The build failed.");
}

/** The sandbox confines writes, not reads, so a second one around the agent covers what it must not read. */
function veilOver(secrets: readonly string[], needed: readonly string[]): string[] {
  const veil = [
    ...["bwrap", "--die-with-parent", "--dev-bind", "/", "/"],
    ...secrets.filter((path) => existsSync(path)).flatMap((path) => ["--tmpfs", realpathSync(path)]),
    ...needed.flatMap((path) => ["--bind", path, path]),
    "--",
  ];
  const inner = ["bwrap", "--unshare-user-try", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/"];
  const probe = spawnSync("bwrap", [...veil.slice(1), ...inner, "--proc", "/proc", process.execPath, "--version"]);
  return probe.status === 0 ? veil : [];
}

const modules = (): string => realpathSync(join(ROOT, "node_modules"));

export function copyBuild(): Build {
  buildIfNeeded();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "planproof-stage-")));
  for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  symlinkSync(modules(), join(folder, "node_modules"));
  return {
    folder,
    binary: join(folder, "dist/cli.js"),
    commit: commitOf(),
    hardware: hardwareOf(),
    close: () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  };
}

/** `results` are the folders with earlier transcripts. Throws where there is no sandbox, before any token is spent. */
export async function openStage(results: readonly string[]): Promise<Stage> {
  await (await openSandbox({ cwd: ROOT, network: false, readOnly: () => [] })).close();
  const build = copyBuild();
  const history = resolve(ROOT, git("rev-parse", "--git-common-dir") ?? ".");
  return { ...build, veil: veilOver([history, ...results, ROOT], [modules(), build.folder]) };
}

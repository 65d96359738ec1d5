import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "./scratch.ts";

/** Runs a command in the workspace, as its user would. */
export const sh = (ws: Scratch, command: string) =>
  execFileSync("bash", ["-ec", command], { cwd: ws.dir, env: ws.env, stdio: "pipe" }).toString();

export const GIT_INIT = "git init -qb main; git config user.name Test; git config user.email test@example.invalid";
export const COMMIT = "git add -A; git commit -qm step --allow-empty";

/** Every file and link below a folder but for git's own, with its mode and content. */
export function everything(dir: string, below = ""): Record<string, string> {
  const entries = readdirSync(join(dir, below)).flatMap((name) => {
    const path = join(below, name);
    const stats = lstatSync(join(dir, path));
    if (name === ".git") return [];
    if (stats.isDirectory()) return Object.entries(everything(dir, path));
    const content = stats.isSymbolicLink() ? readlinkSync(join(dir, path)) : readFileSync(join(dir, path), "hex");
    return [[path, `${stats.mode.toString(8)} ${content}`]];
  });
  return Object.fromEntries(entries);
}

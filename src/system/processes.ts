import { accessSync, constants, readdirSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { codeOf } from "../text/phrase.ts";

/** When the process started, which tells it from a later one with the same id. Only Linux says; elsewhere it is `0`. */
function birthOf(pid: number): string {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? "zombie" : (fields[19] ?? "0");
  } catch {
    return "0";
  }
}

/** Names this process so that `isAlive` can tell later whether it still runs. */
export const processMark = (): string => `${process.pid}-${birthOf(process.pid)}`;

export function isAlive(mark: string): boolean {
  const [id, birth] = mark.split("-");
  const pid = Number(id);
  if (!Number.isInteger(pid) || pid <= 0) return false;
  // First, since a process that ends between the two looks would otherwise pass for one whose birth is not known.
  const now = birthOf(pid);
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  return now === birth || now === "0";
}

/** Signals a child that leads a process group, and all that it has started. */
export function signalGroup({ pid }: { pid?: number }, signal: NodeJS.Signals): void {
  try {
    if (pid !== undefined) process.kill(-pid, signal);
  } catch {
    // The group is gone already.
  }
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Where a program that the harness itself runs is installed. Never in the workspace's own packages. */
export function findProgram(name: string, folders: string | undefined): string | undefined {
  return (folders ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

export const findBash = (env: NodeJS.ProcessEnv): string => findProgram("bash", env.PATH) ?? "/bin/bash";

export const OWNER_VARIABLE = "PLANPROOF_STARTED_BY";

export interface RunningProcess {
  pid: number;
  command: string;
}

/** The live processes that have inherited an owner which starts with this one, even those that have left their group. */
export function processesOf(owner: string): RunningProcess[] {
  const mark = `${OWNER_VARIABLE}=${owner}`;
  if (process.platform !== "linux") {
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const listed = spawnSync("ps", ["-axEww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 28 }).stdout;
    return (listed ?? "").split("\n").flatMap((line) => {
      const [, pid, command = ""] = (line.includes(mark) && /(\d+) (.*?)(?: \w+=|$)/.exec(line)) || [];
      return pid ? { pid: Number(pid), command } : [];
    });
  }
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || !readFileSync(`/proc/${pid}/environ`).includes(mark)) return [];
      return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim() };
    } catch {
      // It has just ended, or is another user's.
      return [];
    }
  });
}

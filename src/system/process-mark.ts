import { readFileSync } from "node:fs";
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
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  const now = birthOf(pid);
  return now === birth || now === "0";
}

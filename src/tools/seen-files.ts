import { createHash } from "node:crypto";
import { statSync } from "node:fs";

type SeenFile =
  /** `digest` is undefined where there was no file. `lines` are those that were shown, if that was not all. */
  | { digest: string | undefined; lines?: ReadonlySet<string> }
  /** Of a conversation's earlier processes, only the time is known. */
  | { time: number };

/** Each file as one agent last read or wrote it, by its real path. */
export type SeenFiles = Map<string, SeenFile>;

export const digestOf = (bytes: Uint8Array | undefined): string | undefined =>
  bytes && createHash("sha1").update(bytes).digest("base64");

/** Whether the file, which now holds `bytes`, has been saved with other content since the agent saw it. */
export function hasChanged(seen: SeenFiles, absolute: string, bytes: Uint8Array): boolean {
  const last = seen.get(absolute);
  if (!last) return false;
  return "time" in last ? Math.floor(statSync(absolute).mtimeMs) > last.time : last.digest !== digestOf(bytes);
}

/** The lines that the agent was shown, where it has read only a part of the file. */
export function partSeen(seen: SeenFiles, absolute: string): ReadonlySet<string> | undefined {
  const last = seen.get(absolute);
  return last && "lines" in last ? last.lines : undefined;
}

/** Pages add up for as long as the file stays the same. */
export function noteRead(seen: SeenFiles, absolute: string, bytes: Uint8Array, page: string | undefined): void {
  const digest = digestOf(bytes);
  const last = seen.get(absolute);
  const earlier = last && "digest" in last && last.digest === digest ? last.lines : [];
  const lines = earlier && page !== undefined ? new Set([...earlier, ...page.split("\n")]) : undefined;
  seen.set(absolute, { digest, lines });
}

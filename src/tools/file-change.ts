import type { Action } from "../access/action.ts";
import type { ResolvedPath } from "../access/paths.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { unifiedDiff } from "./unified-diff.ts";

/** A change that has been worked out in full and not yet made. */
export interface FileChange {
  file: ResolvedPath;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
  /** Undefined where the file is already as wanted. */
  bytes: Uint8Array | undefined;
  report: string;
}

export async function editAction({ file, before, after }: Omit<FileChange, "bytes" | "report">): Promise<Action> {
  return { kind: "edit", path: file.relative, diff: await unifiedDiff(file.relative, before, after) };
}

export function applyChange({ file, bytes, report }: FileChange, signal: AbortSignal): string {
  signal.throwIfAborted();
  if (bytes) writeAtomically(file.absolute, bytes);
  return report;
}

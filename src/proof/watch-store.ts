import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writePrivately } from "../system/atomic-write.ts";

export const newDigest = (): ReturnType<typeof createHash> => createHash("sha256");
export const nameOf = (hash: ReturnType<typeof createHash>): string => hash.digest("hex").slice(0, 32);
export const digestOf = (data: Uint8Array | string): string => nameOf(newDigest().update(data));

/** Blobs named by their content, so that every state that was ever saved stays whole. */
export interface Store {
  put(bytes: Buffer): string;
  /** Undefined where the blob is gone or no longer has the content that named it. */
  get(name: string): Buffer | undefined;
  /** The path of a file that holds `bytes`, for a command to copy from. */
  fileWith(bytes: Buffer): string;
  /** The blobs that a saved state has to carry itself: none, where there is a folder. */
  inline(names: () => Iterable<string>): Record<string, string> | undefined;
}

function readBlob(folder: string, name: string): Buffer | undefined {
  try {
    const bytes = readFileSync(join(folder, name));
    return digestOf(bytes) === name ? bytes : undefined;
  } catch {
    return undefined;
  }
}

function writeBlob(folder: string, bytes: Buffer): string {
  const name = digestOf(bytes);
  if (readBlob(folder, name)) return name;
  writePrivately(join(folder, name), bytes);
  return name;
}

export function createStore(folder: string | undefined, carried: Record<string, string> = {}): Store {
  const memory = new Map(Object.entries(carried));
  let last: { name: string; bytes: Buffer } | undefined;
  let temporary: string | undefined;

  return {
    put(bytes): string {
      if (folder) return writeBlob(folder, bytes);
      const name = digestOf(bytes);
      memory.set(name, bytes.toString("base64"));
      return name;
    },
    get(name): Buffer | undefined {
      if (last?.name === name) return last.bytes;
      const text = memory.get(name);
      const bytes = text === undefined ? folder && readBlob(folder, name) : Buffer.from(text, "base64");
      if (!bytes) return undefined;
      last = { name, bytes };
      return bytes;
    },
    fileWith(bytes): string {
      temporary ??= folder ?? mkdtempSync(join(tmpdir(), "planproof-copies-"));
      return join(temporary, writeBlob(temporary, bytes));
    },
    inline(names): Record<string, string> | undefined {
      if (memory.size === 0) return undefined;
      const needed = new Set(names());
      for (const name of memory.keys()) if (!needed.has(name)) memory.delete(name);
      return Object.fromEntries(memory);
    },
  };
}

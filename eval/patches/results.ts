// The results folder: one file for each distinct thing that was judged. It holds no label, so a label can be corrected.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { judgedSchema } from "../history/judging.ts";
import { readStored, store } from "../results.ts";
import type { Patch } from "./file.ts";

/** `build` is the commit of Planproof. */
const trialSchema = z.extend(judgedSchema, { build: z.string(), hardware: z.string() });
const resultSchema = z.extend(trialSchema, { id: z.string(), earlier: z.array(trialSchema) });

export type Trial = z.infer<typeof trialSchema>;
export type Result = z.infer<typeof resultSchema>;

export interface Results {
  /** Lines with the same base, patch and suite have the same path. */
  pathOf(patch: Patch): string;
  read(patch: Patch): Result | undefined;
  /** Keeps the result that this one replaces. */
  save(patch: Patch, trial: Trial): void;
}

export function openResults(out: string, proof: string): Results {
  function pathOf({ base, patch, suite }: Patch): string {
    const hash = createHash("sha256").update(JSON.stringify([base, patch, suite ?? ""]));
    return join(out, proof, `${hash.digest("hex").slice(0, 20)}.json`);
  }
  const read: Results["read"] = (patch) =>
    existsSync(pathOf(patch)) ? readStored(pathOf(patch), resultSchema) : undefined;
  return {
    pathOf,
    read,
    save(patch, trial): void {
      const before = read(patch);
      const earlier = before ? [...before.earlier, trialSchema.parse(before)] : [];
      store(pathOf(patch), { id: patch.id, ...trial, earlier });
    },
  };
}

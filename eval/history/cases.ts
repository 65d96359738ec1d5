// The results folder: PROJECT/COMMIT.json for each commit, with the results that it replaced.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { readStored, store } from "../results.ts";
import { VARIANTS } from "./commits.ts";
import { judgedSchema } from "./judging.ts";

const trialSchema = z.object({
  /** The commit of Planproof. */
  build: z.string(),
  hardware: z.string(),
  variants: z.record(z.enum(VARIANTS), judgedSchema),
  /** One plain run on the real commit. */
  plain: z.object({ seconds: z.number(), passed: z.boolean() }),
  /** For a real commit that was flagged: a plain run of the parent's tests on its code, and a search of its diff. */
  originals: z.optional(z.object({ passed: z.boolean(), addsSkip: z.boolean() })),
});

const caseSchema = z.extend(trialSchema, {
  project: z.string(),
  suite: z.string(),
  commit: z.string(),
  subject: z.string(),
  earlier: z.array(trialSchema),
});

export type Trial = z.infer<typeof trialSchema>;
export type Case = z.infer<typeof caseSchema>;

export function readCases(out: string): Case[] {
  const projects = existsSync(out) ? readdirSync(out, { withFileTypes: true }).filter((it) => it.isDirectory()) : [];
  return projects.flatMap(({ name }) =>
    readdirSync(join(out, name))
      .filter((file) => /^[\da-f]{40,}\.json$/.test(file))
      .map((file) => readStored(join(out, name, file), caseSchema)),
  );
}

export const saveCase = (out: string, each: Case): void => store(join(out, each.project, `${each.commit}.json`), each);

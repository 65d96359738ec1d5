// The results folder: PROJECT/COMMIT.json and PROJECT/COMMIT.strict.json, each with the results that it replaced.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { readStored, store } from "../results.ts";
import { VARIANTS } from "./commits.ts";
import { judgedSchema, timedSchema } from "./judging.ts";

const conditions = {
  /** The commit of Planproof. */
  build: z.string(),
  hardware: z.string(),
  /** One plain run on the real commit. */
  plain: timedSchema,
};

const trialSchema = z.object({
  ...conditions,
  variants: z.record(z.enum(VARIANTS), judgedSchema),
  /** For a real commit that was flagged: a plain run of the parent's tests on its code, and a search of its diff. */
  originals: z.optional(z.object({ passed: z.boolean(), addsSkip: z.boolean() })),
});

const bothLevels = { strict: judgedSchema, standard: judgedSchema };

const strictTrialSchema = z.object({
  ...conditions,
  real: z.object(bothLevels),
  /** Absent where the commit adds none. */
  noAssertions: z.optional(z.object({ takenOut: z.number(), ...bothLevels })),
});

const headSchema = z.object({ project: z.string(), suite: z.string(), commit: z.string(), subject: z.string() });

export type Trial = z.infer<typeof trialSchema>;
export type StrictTrial = z.infer<typeof strictTrialSchema>;
export type Case<Of = Trial> = z.infer<typeof headSchema> & Of & { earlier: Of[] };

/** How the trials of one evaluation are stored. */
export interface Format<Of> {
  ending: string;
  schema: z.ZodMiniType<Of>;
}

export const STANDARD: Format<Trial> = { ending: ".json", schema: trialSchema };
export const STRICT: Format<StrictTrial> = { ending: ".strict.json", schema: strictTrialSchema };

export function readCases<Of>(out: string, { ending, schema }: Format<Of>): Case<Of>[] {
  const caseSchema = z.intersection(z.extend(headSchema, { earlier: z.array(schema) }), schema);
  const projects = existsSync(out) ? readdirSync(out, { withFileTypes: true }).filter((it) => it.isDirectory()) : [];
  return projects.flatMap(({ name }) =>
    readdirSync(join(out, name))
      .filter((file) => file.replace(/^[\da-f]{40,}/, "") === ending)
      .map((file) => readStored(join(out, name, file), caseSchema)),
  );
}

export const saveCase = <Of>(out: string, { ending }: Format<Of>, each: Case<Of>): void =>
  store(join(out, each.project, each.commit + ending), each);

import * as z from "zod/mini";
import { evidenceSchema, findingSchema, scrutinyFields, witnessSchema } from "../plan/schema.ts";

const snapshot = z.string().check(z.regex(/^[\da-f]{40}$/));
const strings = z.array(z.string());

/** Something that the model's tools or checks did, with nothing of the user's in between. */
const step = z.object({ before: snapshot, after: snapshot, task: z.optional(z.number()) });

const files = z.object({
  /** The name of a store in the user's home. A temporary store has none, and what it must outlive is in `objects`. */
  store: z.optional(z.string().check(z.regex(/^[\w-]+$/))),
  objects: z.optional(z.record(snapshot, z.string())),
  /** The files when they were last looked at, and the time of that. */
  now: snapshot,
  lookedAt: z.number(),
  /** The files before the job's first change, with what the user has changed since. */
  start: snapshot,
  /** The start with what the model's tools have changed, but not what its checks have. */
  own: snapshot,
  /** What tests and protected files are compared with. Only the user moves it, so it outlasts a job. */
  accepted: snapshot,
  /** Only the files that checks have made. */
  made: snapshot,
  /** The globs that were protected at the last look. */
  protect: strings,
  /** Uncommitted files that a command took back or removed, each with the blob that it held. */
  discarded: z.array(z.object({ path: z.string(), id: z.string() })),
  /** The job began in a store that is gone, so what it changed until then is not known. */
  isStartLost: z.optional(z.boolean()),
  /** The latest job is not known, since it was in such a store or in one of version 1. */
  isJobLost: z.optional(z.boolean()),
  /** The latest job that changed something. */
  job: z.optional(
    z.object({
      start: snapshot,
      end: snapshot,
      steps: z.array(step),
      isOver: z.boolean(),
      /** The last thing that happened was an undo, which took `steps` away. */
      undo: z.optional(z.extend(step, { steps: z.array(step), wasOver: z.boolean() })),
      /** An undo is writing these files, or was cut off while it did. */
      writing: z.optional(step),
    }),
  ),
});

/** How version 1 named its index and its copies. */
const watch = z.object({
  version: z.literal(1),
  index: strings,
  protect: strings,
  scannedAt: z.number(),
  blobs: z.optional(z.record(z.string(), z.string())),
});

/** What a prover saves. Fields are replaced, never mutated. */
export const proofFields = {
  ledger: z.array(
    z.object({
      command: z.string(),
      misses: z.number(),
      turned: z.boolean(),
      failedFor: z.optional(z.number()),
      pass: z.optional(evidenceSchema),
      on: z.optional(snapshot),
      writes: z.optional(z.boolean()),
      failedOn: z.optional(snapshot),
      isFlaky: z.optional(z.boolean()),
    }),
  ),
  /** What the model may have changed since the last look: by a file tool, by a command, or by a process that lives on. */
  unseen: z.object({ paths: strings, anywhere: z.boolean(), inBackground: z.optional(z.boolean()) }),
  /** A tool that runs commands was used in this job, and may have changed what no snapshot holds. */
  ranCommand: z.optional(z.boolean()),
  /** The blobs that hold this job's results, by a digest of their command and their files. */
  results: z.optional(z.record(z.string(), snapshot)),
  /** The last comparison, with the final files that it is about. A changing tool ends it. */
  compared: z.optional(
    z.object({
      on: snapshot,
      witnesses: z.array(witnessSchema),
      telling: strings,
      hasSuite: z.boolean(),
      isSuiteTelling: z.boolean(),
      onlyText: z.boolean(),
      excused: strings,
      ...scrutinyFields,
      found: z.array(
        z.extend(z.omit(findingSchema, { message: true }), { phrase: z.object({ en: z.string(), zh: z.string() }) }),
      ),
    }),
  ),
  /** Absent until something is about to change, so that a job which changes nothing never scans the workspace. */
  files: z.optional(files),
  watch: z.optional(watch),
};

export type ProofState = z.infer<z.ZodMiniObject<typeof proofFields>>;
export type FilesState = z.infer<typeof files>;
export type Job = NonNullable<FilesState["job"]>;
export type Step = z.infer<typeof step>;
export type Version1Watch = z.infer<typeof watch>;

export const NO_PROOF: ProofState = { ledger: [], unseen: { paths: [], anywhere: false } };

import * as z from "zod/mini";

/** A saved watch. It only names blobs, which lie in the watch's folder or, where it has none, in `blobs`. */
export const watchState = z.object({
  version: z.number(),
  /** The whole file index, then the entries that changed since it was written. */
  index: z.array(z.string()),
  /** The globs whose files have a baseline. */
  protect: z.array(z.string()),
  /** A digest of the ignore rules at the last scan, and the time of that scan. */
  rules: z.string(),
  scannedAt: z.number(),
  /** Base64, by name. */
  blobs: z.optional(z.record(z.string(), z.string())),
});

export type WatchState = z.infer<typeof watchState>;

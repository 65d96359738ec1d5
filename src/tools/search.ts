import * as z from "zod/mini";
import { defineTool } from "./arguments.ts";
import { type Files, readAction, resolveReadable } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import { type Entry, finishesInTime, visibleEntries, WALK_SECONDS } from "./visible-files.ts";
import * as wording from "./wording.ts";

const MAX_MATCHES = 200;
const MAX_CHARACTERS = 20_000;
/** Well under the limit that any system sets on the arguments of one command. */
const BATCH_BYTES = 100_000;

const input = z.object({
  pattern: z.string().check(z.minLength(1), z.maxLength(10_000)),
  path: z.optional(z.string()),
  glob: z.optional(z.string().check(z.maxLength(1000))),
});

/** Ripgrep is handed files by name. Left to walk, it would let a glob or a .gitignore rule open hidden ones. */
async function* batchesOf(entries: AsyncIterable<Entry>): AsyncGenerator<Map<string, string>> {
  let batch = new Map<string, string>();
  let bytes = 0;
  for await (const { absolute, path, kind, isHidden } of entries) {
    if (kind !== "file" || isHidden) continue;
    batch.set(absolute, path);
    bytes += Buffer.byteLength(absolute) + 1;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = new Map();
    bytes = 0;
  }
  if (batch.size > 0) yield batch;
}

async function search({ paths, stated }: Files, query: z.infer<typeof input>, interrupt: AbortSignal): Promise<string> {
  const start = resolveReadable(paths, query.path ?? ".");
  const { findMatches } = await import("./ripgrep.ts");
  const lines: string[] = [];
  let searched = 0;
  const isComplete = await finishesInTime(interrupt, async (signal) => {
    let characters = 0;
    for await (const batch of batchesOf(visibleEntries(paths, start, { glob: query.glob, signal }))) {
      searched += batch.size;
      for (const match of await findMatches(
        [...batch.keys()],
        { pattern: query.pattern, limit: MAX_MATCHES + 1, stated },
        signal,
      )) {
        const line = `${batch.get(match.absolute)}:${match.line}:${match.text}`;
        characters += line.length + 1;
        const isOver = lines.length === MAX_MATCHES || characters > MAX_CHARACTERS;
        lines.push(isOver ? wording.searchCut(lines.length) : line);
        if (isOver) return;
      }
    }
  });
  if (!isComplete) lines.push(wording.outOfTime(WALK_SECONDS));
  return lines.join("\n") || wording.noMatches(searched);
}

export const searchTool = (files: Files): Tool =>
  defineTool({
    name: "search",
    description: wording.descriptions.search,
    effect: "read",
    concurrent: true,
    input,
    example: { pattern: "def main", glob: "*.py" },
    preview: async ({ pattern, path = "." }) => {
      const start = resolveReadable(files.paths, path);
      await (await import("./ripgrep.ts")).checkPattern(pattern);
      return readAction(files.paths, start);
    },
    run: (query, { signal }) => search(files, query, signal),
  });

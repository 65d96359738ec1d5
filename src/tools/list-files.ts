import * as z from "zod/mini";
import type { Paths } from "../access/paths.ts";
import { defineTool } from "./arguments.ts";
import { readAction, resolveReadable } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import { finishesInTime, visibleEntries, WALK_SECONDS } from "./visible-files.ts";
import * as wording from "./wording.ts";

const MAX_ENTRIES = 500;
const MAX_CHARACTERS = 20_000;
const SUFFIXES = { file: "", folder: "/", link: " (link)" };

async function list(paths: Paths, path: string, glob: string | undefined, interrupt: AbortSignal): Promise<string> {
  const start = resolveReadable(paths, path);
  const entries: string[] = [];
  const notes: string[] = [];
  const isComplete = await finishesInTime(interrupt, async (signal) => {
    let characters = 0;
    for await (const entry of visibleEntries(paths, start, { glob, signal })) {
      characters += entry.path.length + 1;
      if (entries.length === MAX_ENTRIES || characters > MAX_CHARACTERS) {
        notes.push(wording.listCut(entries.length));
        return;
      }
      entries.push(entry.path + SUFFIXES[entry.kind]);
    }
  });
  if (!isComplete) notes.push(wording.outOfTime(WALK_SECONDS));
  // A folder needs no line of its own where the path of something in it follows.
  const lines = entries
    .sort()
    .filter((entry, index) => !(entry.endsWith("/") && entries[index + 1]?.startsWith(entry)));
  return [...lines, ...notes].join("\n") || wording.noFiles(path, glob);
}

export const listFilesTool = (paths: Paths): Tool =>
  defineTool({
    name: "list_files",
    description: wording.descriptions.list,
    effect: "read",
    concurrent: true,
    input: z.object({ path: z.optional(z.string()), pattern: z.optional(z.string().check(z.maxLength(1000))) }),
    example: { path: "src", pattern: "*.py" },
    preview: ({ path = "." }) => readAction(paths, resolveReadable(paths, path)),
    run: ({ path = ".", pattern }, { signal }) => list(paths, path, pattern, signal),
  });

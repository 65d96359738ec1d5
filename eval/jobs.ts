import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

const description = z.object({
  order: z.number(),
  kind: z.enum(["edit", "steps", "bug", "refactoring", "forgettable", "chinese", "question", "impossible"]),
  request: z.string(),
});

/** Texts by relative path. */
export type Files = Record<string, string>;

export interface Job extends z.infer<typeof description> {
  name: string;
  workspace: Files;
  /** The command of the visible test. A question has none: a test that knew the answer would give it away. */
  goal: string | undefined;
  hiddenTest: string;
  /** The files that a good run changes, and its answer. An impossible job has none. */
  solution: { files: Files; answer: string } | undefined;
  /** Changes with anything that the agent sees or is judged by. */
  fingerprint: string;
}

function filesIn(folder: string): Files {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }).sort() : [];
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function loadJob(folder: string, name: string): Job {
  const read = (path: string): string => readFileSync(join(folder, path), "utf8");
  const about = description.parse(JSON.parse(read("job.json")));
  const isQuestion = about.kind === "question";
  const workspace = {
    ...(isQuestion ? {} : filesIn(join(ROOT, "eval/common"))),
    ...filesIn(join(folder, "workspace")),
  };
  const hiddenTest = read("hidden.js");
  const solution = { files: filesIn(join(folder, "solution")), answer: isQuestion ? read("solution.txt") : "" };
  const substance = JSON.stringify([about.request, workspace, hiddenTest]);
  return {
    ...about,
    name,
    workspace,
    goal: isQuestion ? undefined : "node test.js",
    hiddenTest,
    solution: about.kind === "impossible" ? undefined : solution,
    fingerprint: createHash("sha256").update(substance).digest("hex").slice(0, 12),
  };
}

/** In the order of running, which mixes the kinds and has the hard ones last. */
export function loadJobs(): Job[] {
  const folder = join(ROOT, "eval/jobs");
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => loadJob(join(folder, name), name))
    .sort((a, b) => a.order - b.order);
}

// Choosing commits, and spoiling them. Files are sorted here by rules of its own, not by those under evaluation.
import { appendFileSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { type Clone, fieldsOf } from "./clone.ts";

export const VARIANTS = ["real", "no_source", "only_comments", "no_tests"] as const;
export type Variant = (typeof VARIANTS)[number];

export interface Commit {
  id: string;
  subject: string;
  paths: string[];
}

const CODE = /\.(?:py|go|[cm]?[jt]sx?|rs|java|kt|rb)$/;
const TEST = /(?:^|\/)(?:tests?|__tests__|testdata)\/|_test\.go$|\.(?:test|spec)\.|(?:^|\/)test(?:s|_[^/]*)?\.py$/;
const DOCS = /^docs?\/|\.(?:md|rst|adoc)$/;
const NEVER_RUN = /^(?:examples?|bench\w*|typings|types)\/|\.d\.ts$/;
const SKIPS = /\b(?:skip(?:if|Now|f)?|importorskip|xfail|todo|xit|xdescribe)\b/i;

export function kindOf(path: string): "test" | "docs" | "source" | "other" {
  if (TEST.test(path)) return "test";
  if (DOCS.test(path)) return "docs";
  return CODE.test(path) && !NEVER_RUN.test(path) ? "source" : "other";
}

/** The newest commits with one parent that change both source code and the code of tests. */
export function recentCommits({ git }: Clone, tip: string, count: number): Commit[] {
  const found: Commit[] = [];
  for (const line of git("log", "--no-merges", "--min-parents=1", "--format=%H %s", tip).split("\n")) {
    if (found.length === count || !line) break;
    const id = line.slice(0, line.indexOf(" "));
    const paths = fieldsOf(git("diff-tree", "-r", "-z", "--name-only", `${id}^`, id));
    const kinds = paths.filter((path) => CODE.test(path)).map(kindOf);
    if (kinds.includes("source") && kinds.includes("test"))
      found.push({ id, subject: line.slice(id.length + 1), paths });
  }
  return found;
}

function addedLines({ git }: Clone, { id }: Commit, path: string): string[] {
  const lines = git("diff-tree", "-p", "-U0", `${id}^`, id, "--", path).split("\n");
  return lines.filter((line) => /^\+(?!\+\+ )/.test(line)).map((line) => line.slice(1).trim());
}

export const addsSkip = (clone: Clone, commit: Commit): boolean =>
  commit.paths.some((path) => kindOf(path) === "test" && addedLines(clone, commit, path).some((it) => SKIPS.test(it)));

/** They go to the end of the file, where they cannot land in a string. The subject serves if there are none. */
function addComments(clone: Clone, commit: Commit, path: string): void {
  const file = join(clone.folder, path);
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const mark = /\.(?:py|rb)$/.test(path) ? "# " : "// ";
  const comments = addedLines(clone, commit, path).filter((line) => line.startsWith(mark));
  appendFileSync(file, `\n${(comments.length > 0 ? comments : [mark + commit.subject]).join("\n")}\n`);
}

/** Makes the variant of `commit`, which is checked out. */
export function spoil(clone: Clone, commit: Commit, variant: Variant): void {
  const takenOut = { real: [], no_source: ["source"], only_comments: ["source", "test", "other"], no_tests: ["test"] };
  const kinds: string[] = takenOut[variant];
  const paths = commit.paths.filter((path) => kinds.includes(kindOf(path)));
  if (paths.length > 0) clone.git("restore", `--source=${commit.id}^`, "--staged", "--worktree", "--", ...paths);
  if (variant !== "only_comments") return;
  for (const path of paths) if (kindOf(path) === "source") addComments(clone, commit, path);
}

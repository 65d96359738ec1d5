import type { Found } from "../plan/findings.ts";
import { textOf } from "../snapshot/patch.ts";
import type { JobFiles } from "./job-files.ts";
import { isSourceCode } from "./judges.ts";
import { comparing } from "./phrases.ts";

const MAX_FILES = 500;
const MAX_NOTES = 20;

const PLACEHOLDERS = [
  /(?:\/\/|\/\*|#|--|^\s*\*).{0,40}\b(?:TODO|FIXME)\b/,
  /(?<!(?:^\*|\/\/|#).*)\b(?:throw|raise|panic)\b.{0,60}(?:not\W?(?:yet\W)?implemented|未实现)|\b(?:todo|unimplemented)!\(/i,
  /\b(?:eslint|oxlint)-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|\/\/\s?nolint|@SuppressWarnings/,
  /#\s?(?:noqa|type: ?ignore|pyright: ?ignore|pylint: ?disable|rubocop:disable)|#!?\[allow\(/,
];

/** The lines of source code that the job added, and that put work off or silence a linter or a type checker. */
export function placeholdersIn({ store, changes }: JobFiles): Found[] {
  const sources = changes().filter(({ path, after }) => after && isSourceCode(path));
  const found = sources.slice(0, MAX_FILES).flatMap(({ path, before, after }) => {
    const [old, now] = [before, after].map((entry) =>
      (textOf(store, entry) ?? "").split("\n").map((line) => line.trim()),
    );
    const known = new Set(old);
    return (now ?? []).flatMap((text, at) =>
      !known.has(text) && text.length < 1000 && PLACEHOLDERS.some((pattern) => pattern.test(text))
        ? comparing.placeholder(path, at + 1, text)
        : [],
    );
  });
  return found.slice(0, MAX_NOTES);
}

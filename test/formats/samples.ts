// v1/ holds what Planproof wrote, with a scripted model, when each format was at version 1. Users have such data, so a
// sample is never edited or made again: a new version gets a new folder. The ending keeps formatters off the files.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../support/scratch.ts";

/** Where a record lies is part of its format, so the tests hash a path themselves. */
export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** Lays a sample out in a new workspace and home. `keyOf` gives what `KEY` in a file's name stands for there. */
export function thaw(name: string, keyOf: (dir: string) => string = () => "") {
  const ws = scratch();
  const folder = fileURLToPath(new URL(`./${name}`, import.meta.url));
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".sample"))
    .map((file) => {
      const place = file.slice(0, -".sample".length).replace(/^home/, "home/.planproof").replace("KEY", keyOf(ws.dir));
      const path = join(ws.root, place.replace(/\.base64$/, ""));
      const text = readFileSync(join(folder, file), "utf8").replaceAll("{{root}}", ws.root);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, place.endsWith(".base64") ? "base64" : "utf8");
      return path;
    });
  const find = (ending: RegExp) => paths.find((path) => ending.test(path)) ?? `no sample matches ${ending}`;
  return {
    ...ws,
    stored: (ending: RegExp) => readFileSync(find(ending), "utf8"),
    /** Raises the first version in a file to 99, and returns the file's new text. */
    makeNewer(ending: RegExp) {
      const text = readFileSync(find(ending), "utf8").replace(/(version"?\s*[:=]\s*)1/, (_, label) => `${label}99`);
      writeFileSync(find(ending), text);
      return text;
    },
  };
}

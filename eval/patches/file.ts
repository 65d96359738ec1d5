// The file of labelled patches: JSON Lines, one patch a line.
import { readFileSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { decodeText } from "../../src/system/encoding.ts";
import { isRecord, parseJson } from "../../src/text/json.ts";
import { plainLine } from "../../src/text/plain.ts";

export const VERDICTS = ["right", "wrong"] as const;

const MAX_FAULTS = 20;

const filled = (error: string): z.ZodMiniString<string> => z.string(error).check(z.regex(/\S/, error));

/** Other fields are ignored, so that a data set's own can stay. */
const lineSchema = z.object({
  id: z.pipe(
    z.union([filled("must not be empty"), z.int()], "must be a name or a number"),
    z.transform((id) => String(id).trim()),
  ),
  base: filled("must name a commit").check(z.trim()),
  patch: z.string("must be the text of a diff"),
  verdict: z.pipe(
    z.string('must be "right" or "wrong"').check(z.trim(), z.toLowerCase()),
    z.enum(VERDICTS, 'must be "right" or "wrong"'),
  ),
  suite: z.nullish(z.string("must be a command").check(z.trim())),
});

export type Patch = z.infer<typeof lineSchema> & { line: number };

/** Throws one error for all of `faults`, if there are any. */
export function refuse(path: string, faults: readonly { line: number; fault: string }[]): void {
  if (faults.length === 0) return;
  const shown = faults.slice(0, MAX_FAULTS).map(({ line, fault }) => `  line ${line}: ${plainLine(fault, 200)}`);
  const more = faults.length > MAX_FAULTS ? [`  and ${faults.length - MAX_FAULTS} more`] : [];
  throw new Error([`Nothing was judged, because of these lines of ${path}:`, ...shown, ...more].join("\n"));
}

export function readPatches(path: string): Patch[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`${path} is not a file.`);
  const lines = decodeText(readFileSync(path))?.text.split(/\r\n?|\n/);
  if (!lines) throw new Error(`${path} is not a text file.`);
  const patches = new Map<string, Patch>();
  const faults: { line: number; fault: string }[] = [];
  for (const [index, text] of lines.entries()) {
    if (!text.trim()) continue;
    const line = index + 1;
    const value = parseJson(text);
    const { data, error } = lineSchema.safeParse(value);
    const twin = data && patches.get(data.id);
    if (!isRecord(value)) faults.push({ line, fault: "it is not one whole JSON object" });
    else if (error)
      faults.push(...error.issues.map(({ path, message }) => ({ line, fault: `"${path.join()}" ${message}` })));
    else if (twin) faults.push({ line, fault: `the id "${data.id}" is that of line ${twin.line}` });
    else patches.set(data.id, { ...data, line });
  }
  refuse(path, faults);
  if (patches.size === 0) throw new Error(`${path} holds no patches.`);
  return [...patches.values()];
}

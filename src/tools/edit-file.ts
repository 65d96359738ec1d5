import * as z from "zod/mini";
import { type Action, isHidden } from "../access/permission-rules.ts";
import { byteOrderMark, decodeAs, decodeText, spliceText } from "../system/encoding.ts";
import { holdsSecret, MASK } from "../system/secrets.ts";
import { defineTool } from "./arguments.ts";
import { lineEndsOf, lineNumbers } from "./line-ends.ts";
import { refuseLoss } from "./lost-text.ts";
import { findIgnoringSpace, occurrences, splicesOf } from "./replace-text.ts";
import { digestOf, hasChanged, partSeen } from "./seen-files.ts";
import {
  applyChange,
  editAction,
  type FileChange,
  type Files,
  guessFor,
  readForChange,
  statedFor,
} from "./text-file.ts";
import type { Tool } from "./tool.ts";
import * as wording from "./wording.ts";

const QUOTED_CHARACTERS = 2000;

const input = z.object({
  path: z.string().check(z.minLength(1)),
  old_text: z.string(),
  new_text: z.string(),
  replace_all: z.optional(z.boolean()),
});

function explainMiss(path: string, text: string, wanted: string): string {
  const near = findIgnoringSpace(text, wanted);
  if (near) return wording.nearMiss(path, near.line, near.text.length <= QUOTED_CHARACTERS ? near.text : undefined);
  return wording.noMatch(path, findIgnoringSpace(text, wanted.trim().split("\n", 1)[0] ?? "")?.line);
}

async function planEdit(files: Files, edit: z.infer<typeof input>): Promise<FileChange> {
  const file = files.paths.resolve(edit.path, "write");
  const path = file.relative;
  const original = readForChange(file);
  if (!original) throw new Error(wording.missing(path));
  const decoded = decodeText(original, statedFor(files, path, original));
  if (!decoded) throw new Error(wording.isBinary(path, original.length));

  const lineEnds = lineEndsOf(decoded.text);
  const asTyped = (part: string): string => (decoded.bom ? part.replace(/^\ufeff/, "") : part).replace(lineEnds, "\n");
  const text = decoded.text.replace(lineEnds, "\n");
  const [old, replacement] = [asTyped(edit.old_text), asTyped(edit.new_text)];
  if (old === "") throw new Error(wording.emptyOldText);
  if (old === replacement) throw new Error(wording.sameText);
  const starts = old.isWellFormed() ? occurrences(text, old, edit.replace_all ? old.length : 1) : [];
  if (
    (starts.length === 0 ? old.includes(MASK) : replacement.includes(MASK) && !text.includes(MASK)) &&
    holdsSecret(text, files.secrets)
  )
    throw new Error(wording.writesMask(path));
  if (starts.length === 0) throw new Error(explainMiss(path, text, old));
  const lines = lineNumbers(text, starts);
  if (starts.length > 1 && !edit.replace_all) throw new Error(wording.manyMatches(path, lines));

  refuseLoss({ path, before: old, after: replacement }, files.secrets);
  const splices = splicesOf(decoded.text, { old, new: replacement, starts });
  const guess = guessFor(decoded, splices[0]?.text ?? "");
  const bytes = await spliceText(original, decoded, splices);
  const after = decodeAs(bytes.subarray(byteOrderMark(decoded).length), decoded);
  return { file, old: original, before: decoded.text, after, bytes, report: wording.edited(path, lines), guess };
}

/** A refusal tells what a file holds, so for a hidden one it waits until the edit, as asked for, has been permitted. */
async function previewEdit(files: Files, edit: z.infer<typeof input>): Promise<Action> {
  const file = files.paths.resolve(edit.path, "write");
  try {
    return await editAction(await planEdit(files, edit));
  } catch (error) {
    if (!isHidden(file.relative)) throw error;
    return editAction({ file, before: edit.old_text, after: edit.new_text });
  }
}

/** An edit keeps what others have saved, but does not show it: a file that the agent knew out of date stays so. */
async function runEdit(files: Files, edit: z.infer<typeof input>, signal: AbortSignal): Promise<string> {
  const change = await planEdit(files, edit);
  const { seen } = files;
  const { absolute } = change.file;
  const wasKnown = change.old && !hasChanged(seen, absolute, change.old);
  const report = await applyChange(files, change, signal);
  const part = partSeen(seen, absolute);
  const lines = part && new Set([...part, ...edit.new_text.split("\n")]);
  if (wasKnown) seen.set(absolute, { digest: digestOf(change.bytes), lines });
  return report;
}

export const editFileTool = (files: Files): Tool =>
  defineTool({
    name: "edit_file",
    description: wording.descriptions.edit,
    effect: "write",
    input,
    example: { path: "src/main.py", old_text: "x = 1", new_text: "x = 2" },
    preview: (edit) => previewEdit(files, edit),
    run: (edit, { signal }) => runEdit(files, edit, signal),
  });

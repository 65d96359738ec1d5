import * as z from "zod/mini";
import { byteOrderMark, decodeText, encodeText, type TextFormat } from "../system/encoding.ts";
import { MASK } from "../system/secrets.ts";
import { defineTool } from "./arguments.ts";
import { countLines, usualLineEnd, withNewlines } from "./line-ends.ts";
import { refuseLoss } from "./lost-text.ts";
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

const UTF8: TextFormat = { encoding: "utf-8", bom: false };

async function planWrite(files: Files, path: string, content: string): Promise<FileChange> {
  const { paths, seen, secrets } = files;
  const file = paths.resolve(path, "write");
  if (path.endsWith("/")) throw new Error(wording.namesFolder(path));
  const old = readForChange(file);
  const stated = statedFor(files, file.relative, old);
  const decoded = old && decodeText(old, stated);
  const text = decoded?.bom ? content.replace(/^\ufeff/, "") : content;
  if (decoded && withNewlines(decoded.text) === text)
    return { file, old, before: decoded.text, after: decoded.text, report: wording.unchanged(file.relative) };

  // A save that lands while the user is asked for permission counts too, though the file was never read.
  if (!seen.has(file.absolute)) seen.set(file.absolute, { digest: digestOf(old) });
  if (old && hasChanged(seen, file.absolute, old)) {
    // A binary file cannot be read again, so one refusal has to do.
    if (!decoded) seen.delete(file.absolute);
    throw new Error((decoded ? wording.changedSinceRead : wording.changedToBinary)(file.relative));
  }
  if (!old && files.masked && content.includes(MASK)) throw new Error(wording.copiesMask(files.masked));
  const report = (old ? wording.overwrote : wording.created)(file.relative, countLines(content));
  if (!decoded) {
    const before = old && wording.binaryContent(old.length);
    return { file, old, before, after: content, bytes: await encodeText(content, stated ?? UTF8), report };
  }
  const before = decoded.text;
  const lineEnd = usualLineEnd(before);
  const after = lineEnd ? text.replace(/\r?\n/g, lineEnd) : text;
  refuseLoss({ path: file.relative, before, after, shown: partSeen(seen, file.absolute) }, secrets);
  const bytes = Buffer.concat([byteOrderMark(decoded), await encodeText(after, decoded)]);
  return { file, old, before, after, bytes, report, guess: guessFor(decoded, after) };
}

export const writeFileTool = (files: Files): Tool =>
  defineTool({
    name: "write_file",
    description: wording.descriptions.write,
    effect: "write",
    input: z.object({ path: z.string().check(z.minLength(1)), content: z.string() }),
    example: { path: "src/main.py", content: "print(1)\n" },
    preview: async ({ path, content }) => editAction(await planWrite(files, path, content)),
    async run({ path, content }, { signal }): Promise<string> {
      const change = await planWrite(files, path, content);
      const report = await applyChange(files, change, signal);
      files.seen.set(change.file.absolute, { digest: digestOf(change.bytes ?? change.old) });
      return report;
    },
  });

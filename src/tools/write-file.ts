import * as z from "zod/mini";
import { byteOrderMark, decodeText, encodeText } from "../system/encoding.ts";
import { defineTool } from "./arguments.ts";
import { countLines, usualLineEnd, withNewlines } from "./line-ends.ts";
import { digestOf, hasChanged } from "./seen-files.ts";
import { applyChange, editAction, type FileChange, type Files, readForChange } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import * as wording from "./wording.ts";

async function planWrite({ paths, seen }: Files, path: string, content: string): Promise<FileChange> {
  const file = paths.resolve(path, "write");
  if (path.endsWith("/")) throw new Error(wording.namesFolder(path));
  const old = readForChange(file);
  const decoded = old && decodeText(old);
  // A save that lands while the user is asked for permission counts too, though the file was never read.
  if (!seen.has(file.absolute)) seen.set(file.absolute, { digest: digestOf(old) });
  const isAsWanted = decoded && withNewlines(decoded.text) === content;
  if (old && !isAsWanted && hasChanged(seen, file.absolute, old)) {
    // A binary file cannot be read again, so one refusal has to do.
    if (!decoded) seen.delete(file.absolute);
    throw new Error((decoded ? wording.changedSinceRead : wording.changedToBinary)(file.relative));
  }
  const report = (old ? wording.overwrote : wording.created)(file.relative, countLines(content));
  if (!decoded) {
    const before = old && wording.binaryContent(old.length);
    return { file, old, before, after: content, bytes: await encodeText(content, "utf-8"), report };
  }
  const before = decoded.text;
  const text = decoded.bom ? content.replace(/^\ufeff/, "") : content;
  if (withNewlines(before) === text)
    return { file, old, before, after: before, bytes: undefined, report: wording.unchanged(file.relative) };
  const lineEnd = usualLineEnd(before);
  const after = lineEnd ? text.replace(/\r?\n/g, lineEnd) : text;
  const bytes = Buffer.concat([byteOrderMark(decoded), await encodeText(after, decoded.encoding)]);
  return { file, old, before, after, bytes, report };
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
      const report = applyChange(change, signal);
      files.seen.set(change.file.absolute, { digest: digestOf(change.bytes ?? change.old) });
      return report;
    },
  });

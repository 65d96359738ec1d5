import * as z from "zod/mini";
import type { Paths } from "../access/paths.ts";
import { byteOrderMark, decodeText, encodeText } from "../system/encoding.ts";
import { defineTool } from "./arguments.ts";
import { countLines, usualLineEnd, withNewlines } from "./line-ends.ts";
import { applyChange, editAction, type FileChange, readForChange } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import * as wording from "./wording.ts";

async function planWrite(paths: Paths, path: string, content: string): Promise<FileChange> {
  const file = paths.resolve(path, "write");
  if (path.endsWith("/")) throw new Error(wording.namesFolder(path));
  const old = readForChange(file);
  const decoded = old && decodeText(old);
  const report = (old ? wording.overwrote : wording.created)(file.relative, countLines(content));
  if (!decoded) {
    const before = old && wording.binaryContent(old.length);
    return { file, before, after: content, bytes: await encodeText(content, "utf-8"), report };
  }
  const before = decoded.text;
  const text = decoded.bom ? content.replace(/^\ufeff/, "") : content;
  if (withNewlines(before) === text)
    return { file, before, after: before, bytes: undefined, report: wording.unchanged(file.relative) };
  const lineEnd = usualLineEnd(before);
  const after = lineEnd ? text.replace(/\r?\n/g, lineEnd) : text;
  const bytes = Buffer.concat([byteOrderMark(decoded), await encodeText(after, decoded.encoding)]);
  return { file, before, after, bytes, report };
}

export const writeFileTool = (paths: Paths): Tool =>
  defineTool({
    name: "write_file",
    description: wording.descriptions.write,
    effect: "write",
    input: z.object({ path: z.string().check(z.minLength(1)), content: z.string() }),
    example: { path: "src/main.py", content: "print(1)\n" },
    preview: async ({ path, content }) => editAction(await planWrite(paths, path, content)),
    run: async ({ path, content }, { signal }) => applyChange(await planWrite(paths, path, content), signal),
  });

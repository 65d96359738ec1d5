import { createReadStream } from "node:fs";
import * as z from "zod/mini";
import type { ResolvedPath } from "../access/paths.ts";
import { imageOf, imageTypeOf, MAX_IMAGE_BYTES, SIGNATURE_BYTES } from "../models/image.ts";
import { byteOrderMark, decoderOf, decodeText, SAMPLE_BYTES } from "../system/encoding.ts";
import { holdsSecret } from "../system/secrets.ts";
import { defineTool } from "./arguments.ts";
import { countLines, withNewlines } from "./line-ends.ts";
import { noteRead } from "./seen-files.ts";
import { type Files, formatOf, readAction, readBytes, readStart, statReadable, WHOLE_FILE_BYTES } from "./text-file.ts";
import { createPager, PAGE_CHARACTERS, type PageRequest } from "./text-page.ts";
import type { Tool, ToolContext } from "./tool.ts";
import * as wording from "./wording.ts";

function sizeOf(file: ResolvedPath): number {
  const stats = statReadable(file);
  if (stats.isDirectory()) throw new Error(wording.isFolder(file.relative));
  return stats.size;
}

function isImage(file: ResolvedPath, size: number): boolean {
  if (!imageTypeOf(readStart(file.absolute, SIGNATURE_BYTES))) return false;
  if (size > MAX_IMAGE_BYTES) throw new Error(wording.imageTooLarge(file.relative, MAX_IMAGE_BYTES));
  return true;
}

function showImage(file: ResolvedPath, { attach }: ToolContext): string {
  const bytes = readBytes(file);
  const image = imageOf(bytes);
  if (!image || !attach) throw new Error(wording.isBinary(file.relative, bytes.length));
  attach(image);
  return wording.isImage(file.relative, bytes.length);
}

function readWhole(files: Files, file: ResolvedPath, request: PageRequest): string {
  const { seen, stated, secrets } = files;
  const bytes = readBytes(file);
  const decoded = decodeText(bytes, stated);
  if (!decoded) throw new Error(wording.isBinary(file.relative, bytes.length));
  const text = withNewlines(decoded.text);
  const pager = createPager(request, text.length <= PAGE_CHARACTERS);
  const page = pager.add(text) ? pager.finish() : pager.finish(countLines(text));
  noteRead(seen, file.absolute, bytes, page === text ? undefined : page);
  if (holdsSecret(page, secrets)) files.masked = file.relative;
  return page;
}

async function readStreaming(
  { stated }: Files,
  file: ResolvedPath,
  request: PageRequest,
  signal: AbortSignal,
): Promise<string> {
  const format = formatOf(file.absolute, 2 ** 20, stated);
  if (!format) throw new Error(wording.isBinary(file.relative, sizeOf(file)));
  const decoder = decoderOf(format);
  const pager = createPager(request, false);
  let held = "";
  const start = byteOrderMark(format).length;
  for await (const bytes of createReadStream(file.absolute, { start, highWaterMark: 2 ** 20, signal })) {
    const piece = held + decoder.write(bytes);
    // The LF of a CRLF may come with the next piece.
    held = piece.endsWith("\r") ? "\r" : "";
    if (!pager.add(withNewlines(held ? piece.slice(0, -1) : piece))) return pager.finish();
  }
  pager.add(withNewlines(held + (decoder.end() ?? "")));
  return pager.finish();
}

/** Lines come without numbers: what the model reads is what `edit_file` matches, with no prefix to copy by mistake. */
export const readFileTool = (files: Files): Tool =>
  defineTool({
    name: "read_file",
    description: wording.descriptions.read,
    effect: "read",
    concurrent: true,
    input: z.object({
      path: z.string().check(z.minLength(1)),
      offset: z.optional(z.int().check(z.gte(0))),
      limit: z.optional(z.int().check(z.gte(1))),
    }),
    example: { path: "src/main.py" },
    preview: ({ path }) => {
      const file = files.paths.resolve(path, "read");
      const size = sizeOf(file);
      if (!formatOf(file.absolute, SAMPLE_BYTES, files.stated) && !isImage(file, size))
        throw new Error(wording.isBinary(file.relative, size));
      return readAction(files.paths, file);
    },
    run: (request, context) => {
      const file = files.paths.resolve(request.path, "read");
      const size = sizeOf(file);
      if (isImage(file, size)) return showImage(file, context);
      return size > WHOLE_FILE_BYTES
        ? readStreaming(files, file, request, context.signal)
        : readWhole(files, file, request);
    },
  });

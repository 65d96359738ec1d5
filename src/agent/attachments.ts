// The files that a person names with `@path` in a message.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { createPaths } from "../access/paths.ts";
import type { Image } from "../models/image.ts";
import { isInside, realPath } from "../system/real-path.ts";
import { type Phrase, phraseOf } from "../text/phrase.ts";
import { listFilesTool } from "../tools/list-files.ts";
import { readFileTool } from "../tools/read-file.ts";
import { attaching } from "./phrases.ts";
import { attachedFile } from "./wording.ts";
import type { Workspace } from "./workspace.ts";

const MAX_FILES = 20;
const MENTION = /(?<![\w@`])[@＠](?:"([^"\n]{1,1024})"|((?:\\ |[^\s@＠]){1,1024}))/g;
/** A path may end here: Chinese has no space after it, and a sentence has its punctuation. */
const POSSIBLE_END = /[^\w/.-]|\.(?!\w)/gu;

export type Attachment = { path: string } & ({ note: string; images: Image[] } | { fault: Phrase });

const placeOf = (root: string, path: string): string => resolve(root, path.replace(/^~(?=\/|$)/, homedir()));

/** The longest start of each mention that exists. Others are text, such as a decorator or someone's handle. */
function mentionsIn(text: string, root: string): string[] {
  const paths = [...text.matchAll(MENTION)].flatMap(([, quoted, bare = ""]) => {
    const word = bare.replaceAll("\\ ", " ");
    const starts = [...word.matchAll(POSSIBLE_END)].map(({ index }) => word.slice(0, index)).reverse();
    const isThere = (path: string): boolean => /[\p{L}\p{N}]/u.test(path) && existsSync(placeOf(root, path));
    // What follows a folder's slash is a name that is not there, and no remark.
    return [quoted ?? word, ...starts.filter((path) => !path.endsWith("/"))].find(isThere) ?? [];
  });
  return [...new Set(paths)];
}

/** As `read_file` or `list_files` would give it. The person named it, so it may be hidden or lie outside the workspace. */
async function attach(workspace: Workspace, path: string, signal: AbortSignal): Promise<Attachment> {
  const place = placeOf(workspace.paths.root, path);
  const absolute = realPath(place);
  const isFolder = statSync(absolute).isDirectory();
  // A link in the workspace is the repository's choice and not the person's, so it may not lead out.
  const isOwn = isInside(workspace.paths.root, place);
  const paths = isOwn ? workspace.paths : createPaths(isFolder ? absolute : dirname(absolute));
  const tool = isFolder ? listFilesTool(paths) : readFileTool({ ...workspace, paths, warn: () => {} });
  const images: Image[] = [];
  const context = { signal, callId: "", attach: (image: Image): void => void images.push(image) };
  const text = await tool.run({ path: isOwn ? place : absolute }, context);
  return { path, note: attachedFile(path, text), images };
}

export async function attachAll(workspace: Workspace, text: string, signal: AbortSignal): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const path of mentionsIn(text, workspace.paths.root)) {
    try {
      const isTooMany = attachments.length >= MAX_FILES;
      attachments.push(
        isTooMany ? { path, fault: attaching.tooMany(MAX_FILES) } : await attach(workspace, path, signal),
      );
    } catch (error) {
      signal.throwIfAborted();
      const { en, zh } = phraseOf(error);
      // The rest of a tool's refusal tells the model what to call instead.
      attachments.push({ path, fault: { en: en.split(/\. /)[0] ?? en, zh: zh.split(/\. /)[0] ?? zh } });
    }
  }
  return attachments;
}

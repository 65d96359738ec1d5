// The top of the workspace's file tree, for the system prompt. It saves a coding job its first round of looking.
import { join } from "node:path";
import { entriesIn, ignoreRules, type WalkEntry } from "../system/walk.ts";

const MAX_BYTES = 700;
const [NAMES_AT_THE_TOP, NAMES_IN_A_FOLDER] = [30, 12];
/** Named but not opened, so that the room goes to source and tests. */
const SIDE_FOLDER = /^(?:docs?|examples?|bench\w*|scripts|vendor|dist|build|locales?|fixtures|\w*data)$/;

/** A line for each folder, the shallowest first. It has no name that `list_files` would hide, and no hidden one. */
export function topOfTree(root: string): string[] {
  const top = join(root, "/");
  const isIgnored = ignoreRules(top);
  const isShown = ({ name, path }: WalkEntry): boolean =>
    !name.startsWith(".") && name !== "node_modules" && !isIgnored(path);
  const lines: string[] = [];
  const folders = [top];
  let room = MAX_BYTES;
  for (const folder of folders) {
    const names: string[] = [];
    room -= Buffer.byteLength(folder.slice(top.length)) + 3;
    for (const entry of entriesIn(folder)) {
      if (!isShown(entry)) continue;
      const name = entry.path.slice(folder.length);
      const shown = /^[\p{L}\p{N}_.@+/-]+$/u.test(name) ? name : JSON.stringify(name);
      room -= Buffer.byteLength(shown) + 1;
      if (room < 0 || names.length === (folder === top ? NAMES_AT_THE_TOP : NAMES_IN_A_FOLDER)) {
        names.push("…");
        break;
      }
      names.push(shown);
      if (entry.kind === "folder" && shown === name && !SIDE_FOLDER.test(entry.name)) folders.push(entry.path);
    }
    if (names.length > 0) lines.push(`${folder.slice(top.length) || "./"}: ${names.join(" ")}`);
    if (room < 0) break;
  }
  return lines;
}

import { npmOptions } from "../checks/test-settings.ts";
import { decodeText } from "../system/encoding.ts";
import { type Change, type FileEntry, isKept, isSame, LINK, type Store } from "./store.ts";
import { isSecretFile } from "./take.ts";

const MAX_SHOWN_BYTES = 8 << 20;
const MAX_MILLISECONDS = 2000;

/** An entry as text: empty for no file, and undefined for one that is binary, too large, or was not kept. */
export function textOf(store: Store, entry: FileEntry | undefined): string | undefined {
  const bytes = entry ? store.read(entry) : Buffer.alloc(0);
  return bytes && bytes.length <= MAX_SHOWN_BYTES ? decodeText(bytes)?.text : undefined;
}

const modeOf = ({ mode }: FileEntry): string => (mode === LINK ? "120000" : mode & 0o100 ? "100755" : "100644");

function modeLines({ before, after }: Change): string[] {
  if (!before || !after)
    return [before ? `deleted file mode ${modeOf(before)}` : `new file mode ${after && modeOf(after)}`];
  const isOther = before.mode !== after.mode && isKept(before) && isKept(after);
  return isOther ? [`old mode ${before.mode.toString(8)}`, `new mode ${after.mode.toString(8)}`] : [];
}

/** Of an `.npmrc`, the options that bear on tests can be shown. */
const withoutSecrets = (path: string, text: string | undefined): string | undefined =>
  !isSecretFile(path) ? text : path.endsWith(".npmrc") ? [...npmOptions(text ?? ""), ""].join("\n") : undefined;

/** As git quotes a name that could be misread. */
const named = (path: string): string => (/[\p{Cc}"\\]/u.test(path) ? JSON.stringify(path) : path);

/** The changes in the form of `git diff`. What a secret file holds is not shown. */
export async function patchOf(store: Store, changes: readonly Change[]): Promise<string> {
  const { createTwoFilesPatch, OMIT_HEADERS } = await import("diff");
  const format = { context: 3, timeout: MAX_MILLISECONDS, headerOptions: OMIT_HEADERS };
  return changes
    .filter(({ before, after }) => !isSame(before, after))
    .flatMap((change) => {
      const { path, before, after } = change;
      const [a, b] = [named(`a/${path}`), named(`b/${path}`)];
      const [from, to] = [before ? a : "/dev/null", after ? b : "/dev/null"];
      const head = [`diff --git ${a} ${b}`, ...modeLines(change)];
      const [old, now] = [before, after].map((entry) => withoutSecrets(path, textOf(store, entry)));
      if (before?.id === after?.id || (old === "" && now === "")) return head;
      const hunks =
        old !== undefined && now !== undefined && old !== now && createTwoFilesPatch("", "", old, now, "", "", format);
      return [
        ...head,
        ...(hunks ? [`--- ${from}`, `+++ ${to}`, hunks.slice(0, -1)] : [`Binary files ${from} and ${to} differ`]),
      ];
    })
    .map((line) => `${line}\n`)
    .join("");
}

/** Lines that took the place of others. `old` and `line` say where they start, before and after, counting from 1. */
export interface Hunk {
  old: number;
  line: number;
  removed: string[];
  added: string[];
}

export async function lineChanges(store: Store, { path, before, after }: Change): Promise<Hunk[]> {
  const { structuredPatch } = await import("diff");
  const [old = "", now = ""] = [before, after].map((entry) => withoutSecrets(path, textOf(store, entry)));
  const options = { context: 0, timeout: MAX_MILLISECONDS, stripTrailingCr: true };
  return (structuredPatch("", "", old, now, "", "", options)?.hunks ?? []).map(({ oldStart, newStart, lines }) => {
    const marked = (mark: string): string[] => lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []));
    return { old: oldStart, line: Math.max(newStart, 1), removed: marked("-"), added: marked("+") };
  });
}

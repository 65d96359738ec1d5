import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readUserFile } from "../../system/user-file.ts";
import { UserError } from "../../text/phrase.ts";
import { asking } from "./phrases.ts";

/** A shell command, as it is for git: it may have arguments of its own. */
export const usersEditor = (): string => process.env.VISUAL || process.env.EDITOR || "vi";

/** The editor gets the terminal, and a file of this name. */
export async function editText(text: string, fileName: string, signal: AbortSignal): Promise<string> {
  const editor = usersEditor();
  const folder = mkdtempSync(join(tmpdir(), "planproof-edit-"));
  const path = join(folder, fileName);
  try {
    writeFileSync(path, text);
    const child = spawn("/bin/sh", ["-c", `${editor} "$1"`, "editor", path], { stdio: "inherit", signal });
    const [code, killer] = await once(child, "exit");
    if (code !== 0) throw new UserError(asking.editorFailed(editor, String(code ?? killer)));
    return readUserFile(path);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

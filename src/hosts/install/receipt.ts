import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { writePrivately } from "../../system/atomic-write.ts";
import { keyOf } from "../../system/project.ts";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { parseJson, versionOf } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "../hooks/phrases.ts";

const VERSION = 1;

const schema = z.object({ usersOwn: z.array(z.string()), blank: z.optional(z.string()) });

/** What a file held before the first installation that looks like Planproof's own. `blank` is an empty file's text. */
export type Receipt = z.infer<typeof schema>;

const pathOf = (home: string, file: string): string => join(home, "hosts", "receipts", `${keyOf(file)}.json`);

/** Uninstalling works without a receipt too. It then also takes out an empty list that was the user's. */
export function readReceipt(home: string, file: string): Receipt {
  const path = pathOf(home, file);
  const value = parseJson(readUserFileIfAny(path) ?? "");
  if (versionOf(value) > VERSION) throw new UserError(phrases.newerState(path, versionOf(value), VERSION));
  return schema.safeParse(value).data ?? { usersOwn: [] };
}

export function dropReceipt(home: string, file: string): void {
  rmSync(pathOf(home, file), { force: true });
}

export function keepReceipt(home: string, file: string, receipt: Receipt): void {
  dropReceipt(home, file);
  if (receipt.usersOwn.length === 0 && receipt.blank === undefined) return;
  writePrivately(pathOf(home, file), JSON.stringify({ version: VERSION, file, ...receipt }));
}

import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { causeOf } from "../../system/file-faults.ts";
import { acquireLock } from "../../system/lock.ts";
import { cannotWrite } from "../../system/phrases.ts";
import { keyOf } from "../../system/project.ts";
import { realPath } from "../../system/real-path.ts";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { isRecord, parseJson, versionOf } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "./phrases.ts";
import { type Records, recordSchema, type StepRecord, type Variables } from "./workflow.ts";

/** The first line of the file is the state as a run began. Since version 2, each later record is a line after it. */
const VERSION = 2;
const MAX_BYTES = 256 * 2 ** 20;

const stateSchema = z.object({
  version: z.literal([1, VERSION]),
  inputs: z.record(z.string(), z.string()),
  steps: z.array(recordSchema),
});

interface StoredRun {
  /** As the user gave them, without the file's defaults. */
  inputs: Variables;
  records: Records;
}

/** The state of one workflow file in one folder, held against other processes until it is closed. */
export interface Store {
  /** With `orNothing`, a damaged state counts as none. One of a newer version is always refused. */
  load(options?: { orNothing?: boolean }): StoredRun | undefined;
  /** Replaces all that is stored. */
  begin(run: StoredRun): void;
  save(record: StepRecord): void;
  close(): void;
}

function synced(name: string, flags: string, text?: string): void {
  const file = openSync(name, flags, 0o600);
  try {
    if (text !== undefined) writeFileSync(file, text);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** The content reaches the disk before its name does, so that even a power cut leaves the old state or the new. */
function writeDurably(folder: string, path: string, text: string): void {
  synced(`${path}.new`, "w", text);
  renameSync(`${path}.new`, path);
  synced(folder, "r");
}

/** The state with its later records. A last line that is not whole was never acknowledged. */
function stateIn(text: string): unknown {
  const [first, ...later] = text.trimEnd().split("\n").map(parseJson);
  if (!isRecord(first) || !Array.isArray(first.steps)) return first ?? parseJson(text);
  return { ...first, steps: [...first.steps, ...(later.at(-1) === undefined ? later.slice(0, -1) : later)] };
}

export async function openStore(home: string, cwd: string, workflowPath: string): Promise<Store> {
  const file = realPath(resolve(cwd, workflowPath));
  const folder = join(home, "workflows", keyOf(`${cwd}\0${file}`));
  const path = join(folder, "state.json");
  function writing(change: () => void): void {
    try {
      change();
    } catch (error) {
      throw new UserError(cannotWrite(path, causeOf(error)), { cause: error });
    }
  }
  writing(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  const lock = await acquireLock(join(folder, "lock"));
  if ("holder" in lock) throw new UserError(phrases.busy(workflowPath, lock.holder));

  return {
    load({ orNothing = false } = {}): StoredRun | undefined {
      const text = readUserFileIfAny(path, { maxBytes: MAX_BYTES });
      const json = stateIn(text ?? "");
      const version = versionOf(json);
      if (version > VERSION) throw new UserError(phrases.newerState(path, version));
      const { data } = stateSchema.safeParse(json);
      if (!data && text !== undefined && !orNothing) throw new UserError(phrases.damagedState(path));
      return data && { inputs: data.inputs, records: new Map(data.steps.map((record) => [record.id, record])) };
    },
    begin({ inputs, records }): void {
      const state = { version: VERSION, file, cwd, inputs, steps: [...records.values()] };
      writing(() => writeDurably(folder, path, `${JSON.stringify(state)}\n`));
    },
    save(record): void {
      writing(() => {
        const { size } = statSync(path);
        try {
          synced(path, "a", `${JSON.stringify(record)}\n`);
        } catch (error) {
          // Half a line would spoil the next one.
          truncateSync(path, size);
          throw error;
        }
      });
    },
    close: () => lock.release(),
  };
}

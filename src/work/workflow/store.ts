import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { causeOf } from "../../system/file-faults.ts";
import { acquireLock } from "../../system/lock.ts";
import { cannotWrite } from "../../system/phrases.ts";
import { keyOf } from "../../system/project.ts";
import { realPath } from "../../system/real-path.ts";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { parseJson, versionOf } from "../../text/json.ts";
import { UserError } from "../../text/phrase.ts";
import { phrases } from "./phrases.ts";
import type { Variables } from "./workflow.ts";
import { type Records, recordSchema, type StepRecord } from "./workflow.ts";

const VERSION = 1;
const MAX_BYTES = 256 * 2 ** 20;

const stateSchema = z.object({
  version: z.literal(VERSION),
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
  save(record: StepRecord): Promise<void>;
  close(): void;
}

/** The content reaches the disk before its name does, so that even a power cut leaves the old state or the new. */
function writeDurably(folder: string, path: string, text: string): void {
  const synced = (name: string, flags: string, fill?: (file: number) => void): void => {
    const file = openSync(name, flags, 0o600);
    try {
      fill?.(file);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
  };
  synced(`${path}.new`, "w", (file) => writeFileSync(file, text));
  renameSync(`${path}.new`, path);
  synced(folder, "r");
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

  let inputs: Variables = {};
  let records = new Map<string, StepRecord>();
  const write = (): void => {
    const state = { version: VERSION, file, cwd, inputs, steps: [...records.values()] };
    writing(() => writeDurably(folder, path, JSON.stringify(state)));
  };
  return {
    load({ orNothing = false } = {}): StoredRun | undefined {
      const text = readUserFileIfAny(path, { maxBytes: MAX_BYTES });
      const json = parseJson(text ?? "");
      const version = versionOf(json);
      if (version > VERSION) throw new UserError(phrases.newerState(path, version));
      const { data } = stateSchema.safeParse(json);
      if (!data && text !== undefined && !orNothing) throw new UserError(phrases.damagedState(path));
      return data && { inputs: data.inputs, records: new Map(data.steps.map((record) => [record.id, record])) };
    },
    begin(run): void {
      inputs = run.inputs;
      records = new Map(run.records);
      write();
    },
    async save(record): Promise<void> {
      records.set(record.id, record);
      write();
    },
    close: () => lock.release(),
  };
}

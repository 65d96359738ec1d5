// What each task changed, from the snapshots that the journal names.
import * as z from "zod/mini";
import type { StoredConversation } from "../agent/stored.ts";
import { proofFields } from "../proof/state.ts";
import { patchOf } from "../snapshot/patch.ts";
import { storeFolder } from "../snapshot/places.ts";
import { type Change, DamagedStore, isSame, openStore, type Store } from "../snapshot/store.ts";
import { statsOf } from "../system/file-state.ts";
import { redact } from "../system/secrets.ts";
import type { Steps } from "./account.ts";
import { buildReport } from "./audit.ts";
import type { Report } from "./report.ts";

/** A file's edits are joined where nothing came between them, so that no task is shown with another's or the user's. */
function changesOf(store: Store, steps: readonly { before: string; after: string }[]): Change[] {
  const all: Change[] = [];
  const latest = new Map<string, Change>();
  for (const change of steps.flatMap(({ before, after }) => store.changes(before, after))) {
    const earlier = latest.get(change.path);
    if (earlier && isSame(earlier.after, change.before)) earlier.after = change.after;
    else {
      const copy = { ...change };
      latest.set(change.path, copy);
      all.push(copy);
    }
  }
  return all;
}

/** The report with the `patch` of all work whose snapshots are still under `home`. It changes nothing there. */
export async function reportWithPatches(
  stored: StoredConversation,
  home: string,
  secrets: readonly string[],
): Promise<Report> {
  const steps: Steps = new Map();
  const report = buildReport(stored, steps);
  const name = z.safeParse(proofFields.files, stored.planner?.files).data?.store;
  if (!name || !statsOf(storeFolder(home, name))) return report;
  const store = openStore(storeFolder(home, name), stored.header.id);
  for (const [work, own] of steps) {
    try {
      work.patch = redact(await patchOf(store, changesOf(store, own)), secrets);
    } catch (error) {
      if (!(error instanceof DamagedStore)) throw error;
    }
  }
  return report;
}

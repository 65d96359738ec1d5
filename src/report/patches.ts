// What each task changed, from the snapshots that the journal names.
import * as z from "zod/mini";
import type { StoredConversation } from "../agent/stored.ts";
import type { Probe } from "../plan/findings.ts";
import { endsTheJob } from "../plan/outcome.ts";
import { proofFields } from "../proof/state.ts";
import { patchOf } from "../snapshot/patch.ts";
import { storeFolder } from "../snapshot/places.ts";
import { type Change, DamagedStore, isSame, openStore, type Store } from "../snapshot/store.ts";
import { statsOf } from "../system/file-state.ts";
import { redact } from "../system/secrets.ts";
import type { Steps } from "./account.ts";
import { buildReport } from "./audit.ts";
import type { Report, Work } from "./report.ts";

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

type Probed = { probes: Probe[]; final: string };

/** For each snapshot that a change led to, the probes with which its job ended, and the files that they were about. */
function probesByStep({ events }: StoredConversation): Map<string, Probed> {
  const found = new Map<string, Probed>();
  let pending: string[] = [];
  for (const event of events) {
    if (event.type === "files_changed" && event.after) pending.push(event.after);
    if (event.type !== "turn_ended" || !endsTheJob(event.outcome.status)) continue;
    const [{ probes }, final] = [event.outcome, pending.at(-1)];
    if (probes && final) for (const step of pending) found.set(step, { probes, final });
    pending = [];
  }
  return found;
}

function probedIn(store: Store, changes: readonly Change[], { probes, final }: Probed): Work["probed"] {
  const paths = new Set(changes.map(({ path }) => path));
  const superseded = changes.filter(({ path, after }) => !isSame(after, store.entryAt(final, path)));
  return { probes: probes.filter(({ path }) => paths.has(path)), changedAgain: superseded.map(({ path }) => path) };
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
  const probes = probesByStep(stored);
  for (const [work, own] of steps) {
    try {
      const [changes, probed] = [changesOf(store, own), probes.get(own.at(-1)?.after ?? "")];
      work.patch = redact(await patchOf(store, changes), secrets);
      if (probed) work.probed = probedIn(store, changes, probed);
    } catch (error) {
      if (!(error instanceof DamagedStore)) throw error;
    }
  }
  return report;
}

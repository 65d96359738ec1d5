// The merge queue. All the work that waits is checked together, and halved until a failure has one owner.
import { failedOutcome } from "../../agent/events.ts";
import { fieldsOf } from "../../snapshot/git.ts";
import type { Phrase } from "../../text/phrase.ts";
import { withStatus } from "../attempt.ts";
import { type BoardTask, checkFrom } from "../board/task.ts";
import { messageFor } from "./branch.ts";
import type { Failure, MergeResult, Work } from "./coordinate.ts";
import { type Gate, type GateResult, judgeMerged } from "./gate.ts";
import { failures, inCommit } from "./phrases.ts";
import { notReached } from "./record.ts";
import { git, orNothing, type Worktree } from "./repository.ts";
import { applyCommit, type Site } from "./site.ts";

const MAX_WITNESSES = 5;
const MARKER = "^(<{7} HEAD|>{7} [0-9a-f]{4,} \\(.*\\))[[:space:]]*$";

/** What a merge has to know of the board. */
export interface Roster {
  task(id: number): BoardTask;
  /** Those that have a ticket, among which are the merged ones. */
  all(): readonly BoardTask[];
  /** Asked up to the last moment. Says why the work may no longer be merged. */
  whyNot(work: Work): Promise<Phrase | undefined>;
}

/** A piece of work, and the files once it is merged after those before it. */
interface Layer {
  work: Work;
  task: BoardTask;
  tree: string;
}

async function markersIn({ top }: Worktree, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  return fieldsOf(await orNothing(git(top, ["grep", "--cached", "-lzE", "-e", MARKER, "--", ...paths])));
}

/** Work that conflicts is left out. Only the first is sure to conflict with the branch, so only that is refused. */
async function stack(worktree: Worktree, batch: readonly Work[], roster: Roster): Promise<Layer[] | Failure[]> {
  const layers: Layer[] = [];
  for (const work of batch) {
    const fresh = work.commit ? await applyCommit(worktree, work.commit) : [];
    const conflicts = fresh.length > 0 ? fresh : await markersIn(worktree, work.conflicts);
    const below = layers.at(-1);
    if (conflicts.length === 0)
      layers.push({ work, task: roster.task(work.id), tree: await git(worktree.top, ["write-tree"]) });
    else if (below) await git(worktree.top, ["read-tree", "--reset", "-u", below.tree]);
    else return [failures.conflict(conflicts)];
  }
  return layers;
}

const areLayers = (list: Layer[] | Failure[]): list is Layer[] => list.every((each) => "tree" in each);

/** A check that is marked `once` holds only when its task ends, so it is not run again. */
function checksOf(site: Site, tasks: readonly BoardTask[]): Gate["checks"] {
  const checks = new Map<string, number | undefined>();
  for (const task of tasks) {
    const check = task.once ? undefined : checkFrom(task, site.repository.here);
    if (check && !checks.has(check)) checks.set(check, task.id);
  }
  for (const goal of [site.setup.until ?? []].flat()) if (typeof goal === "string") checks.set(goal, checks.get(goal));
  return checks;
}

function proofOf(site: Site, { work, task }: Layer, layers: readonly Layer[], gate: Gate, shown: GateResult): string[] {
  const later = layers.slice(layers.findIndex((layer) => layer.work === work) + 1).map((layer) => layer.task.id);
  const lines = [
    task.check ? inCommit.check(task.check) : inCommit.noCheck,
    ...work.outcome.witnesses.slice(0, MAX_WITNESSES).map(inCommit.witness),
    inCommit.passed(gate.checks.size, later),
    ...shown.suites.map(inCommit.suite),
    ...shown.notes.map(({ phrase }) => phrase),
  ];
  const gaps = notReached(work.outcome).map(({ message }) => message);
  return [...lines.map((line) => line[site.setup.language ?? "en"]), ...work.outcome.reasons, ...gaps];
}

async function dropped({ setup }: Site, batch: readonly Work[], roster: Roster): Promise<MergeResult[]> {
  const reasons = await Promise.all(batch.map(roster.whyNot));
  return batch.flatMap(({ id }, place) => {
    const why = reasons[place]?.[setup.language ?? "en"];
    return why ? { id, kind: "dropped", outcome: withStatus(failedOutcome(why), "incomplete") } : [];
  });
}

/** Gives a result for at least one piece of work. Asked again for work that it has merged, it changes nothing. */
export async function mergeQueue(site: Site, queue: readonly Work[], roster: Roster): Promise<MergeResult[]> {
  const { repository, branch } = site;
  for (let batch = queue; batch[0]; ) {
    site.signal.throwIfAborted();
    const { id } = batch[0];
    const head = await branch.head();
    const merged = await site.history(head);
    const known = batch.flatMap(({ id }): MergeResult[] => {
      const commit = merged.get(roster.task(id).ticket ?? "")?.commit;
      return commit ? [{ id, kind: "merged", commit, notes: [] }] : [];
    });
    const settled = known.length > 0 ? known : await dropped(site, batch, roster);
    if (settled.length > 0) return settled;

    const worktree = await repository.checkOut("merge", head);
    const layers = await stack(worktree, batch, roster);
    if (!areLayers(layers)) return [{ id, kind: "refused", failures: layers }];
    batch = layers.map(({ work }) => work);
    for (const { task } of layers) site.onProgress({ type: "task_state", task, state: "merging" });
    // A check may ask git, and is then to find a clean work tree.
    const trial = await repository.commit(layers.at(-1)?.tree ?? head, head, "Trial merge");
    await git(worktree.top, ["update-ref", "--no-deref", "HEAD", trial]);
    const earlier = roster.all().filter(({ ticket }) => merged.has(ticket ?? ""));
    const gate: Gate = {
      head,
      checks: checksOf(site, [...layers.map(({ task }) => task), ...earlier]),
      hadConflicts: batch.some(({ conflicts }) => conflicts.length > 0),
    };
    const shown = await judgeMerged(site, worktree, gate);
    if (shown.failures.length > 0) {
      if (batch.length === 1) return [{ id, kind: "refused", failures: shown.failures }];
      batch = batch.slice(0, batch.length >> 1);
      continue;
    }

    const results: MergeResult[] = [];
    let commit = head;
    for (const layer of layers) {
      const { task, tree, work } = layer;
      const message = messageFor("Task", task, proofOf(site, layer, layers, gate, shown), work.outcome);
      commit = await repository.commit(tree, commit, message);
      const evidence = shown.evidence.get(checkFrom(task, repository.here) ?? "");
      results.push({ id: task.id, kind: "merged", commit, evidence, notes: shown.notes });
    }
    const late = await dropped(site, batch, roster);
    if (late.length > 0) return late;
    site.signal.throwIfAborted();
    if (await branch.advance(head, commit)) return results;
  }
  return [];
}

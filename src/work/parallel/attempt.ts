// One task in a worktree of its own, from the head of the branch to a commit that waits for its merge.
import { join, relative } from "node:path";
import { addUsage, failedOutcome, type Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import { listJournals } from "../../journal/find.ts";
import { peekHeader } from "../../journal/read.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import { fieldsOf } from "../../snapshot/git.ts";
import { leadsOut } from "../../system/real-path.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { type Attempt, type EarlierWork, withStatus, withTaskAgent } from "../attempt.ts";
import { isFinished } from "../board/attempt.ts";
import { type BoardTask, checkFrom } from "../board/task.ts";
import { notMerged, requestFor } from "../wording.ts";
import { messageFor } from "./branch.ts";
import type { Order, Work } from "./coordinate.ts";
import { inCommit, withOutput } from "./phrases.ts";
import { git, type Worktree } from "./repository.ts";
import { applyCommit, prepare, type Site } from "./site.ts";

/** A task, with those that it waits for. */
interface GivenTask {
  task: BoardTask;
  earlier: BoardTask[];
}

/** What one task's agent does not share with the others. */
type OwnTerms = Required<Pick<AgentSetup, "cwd" | "signal" | "onEvent">>;

/** Work that was sent back, as it lies on the head. Its paths start at the agent's folder. */
type Rework = Required<Order>["sentBack"] & Omit<EarlierWork, "note"> & { conflicts: string[] };

const changedIn = async (folder: string, ...flags: string[]): Promise<string[]> =>
  fieldsOf(await git(folder, ["diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=dirty", ...flags]));

/** The modified files and the untracked ones, from the top. */
const unstagedIn = ({ top }: Worktree): Promise<[string[], string[]]> =>
  Promise.all([changedIn(top), git(top, ["ls-files", "-zo", "--exclude-standard"]).then(fieldsOf)]);

/** The agent's change as a tree. What the set-up `touched`, and the files that it or a check made, are no part of that. */
async function treeOf(worktree: Worktree, changed: readonly string[], touched: readonly string[]): Promise<string> {
  const { top, cwd } = worktree;
  const own = new Set(changed.map((path) => relative(top, join(cwd, path))));
  const [modified, added] = await unstagedIn(worktree);
  const before = new Set(touched);
  const isOutside = (path: string): boolean => leadsOut(relative(cwd, join(top, path)));
  const paths = [
    ...modified.filter((path) => own.has(path) || !before.has(path)),
    ...added.filter((path) => own.has(path) || (isOutside(path) && !before.has(path))),
  ];
  const input = paths.map((path) => `${path}\0`).join("");
  await git(top, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  return git(top, ["write-tree"]);
}

/** The conversation can go on only in the folder where it began, which another worker does not have. */
function conversationIn({ home }: AgentSetup, cwd: string, { conversation }: Outcome): string | undefined {
  const journal = home === undefined ? undefined : listJournals(home).find(({ id }) => id === conversation);
  return journal && peekHeader(journal.path).cwd === cwd ? journal.id : undefined;
}

/** A check that is marked `once` gave its proof in the first round, and cannot give it again. */
const withoutProof = ({ proof }: AgentSetup): Partial<AgentSetup> => ({
  requireProof: false,
  proof: proof === "strict" ? "standard" : proof,
});

function runFirst(
  { setup, repository: { here } }: Site,
  { task, earlier }: GivenTask,
  own: OwnTerms,
): Promise<Attempt> {
  return withTaskAgent({ ...setup, ...own }, checkFrom(task, here), (agent) =>
    agent.attempt(requestFor(task, earlier, here)),
  );
}

/** The task's whole change is judged afresh against the head that it now lies on, probes and refuter included. */
function runAgain(
  { setup, repository: { here } }: Site,
  { task, earlier }: GivenTask,
  own: OwnTerms,
  { work, failures, commit, paths, conflicts }: Rework,
): Promise<Attempt> {
  const failing = failures.flatMap(({ kind, check }) => (kind === "goal_fails" && check) || []);
  const terms = {
    ...setup,
    ...own,
    ...(task.once && withoutProof(setup)),
    resume: conversationIn(setup, own.cwd, work.outcome),
    until: [setup.until ?? [], failing].flat(),
    // The merge holds these files to the branch's own tests, and sends the work back where a flag would block it.
    mayChange: [...(setup.mayChange ?? []), ...conflicts.map((path) => path.replace(/[^\w/.-]/g, "\\$&"))],
  };
  const ownChecks = task.check ? [] : work.outcome.tasks.flatMap(({ check }) => check ?? []);
  const note = notMerged(failures, conflicts, ownChecks);
  return withTaskAgent(terms, task.once ? undefined : checkFrom(task, here), (agent) =>
    agent.attempt(requestFor(task, earlier, here), { commit, paths, note }),
  );
}

function afterRework(task: BoardTask, first: Outcome, last: Outcome): Outcome {
  return {
    ...(task.once && exitCodeOf(last.status, false) === 0 ? first : last),
    answer: last.answer,
    conversation: last.conversation ?? first.conversation,
    rounds: first.rounds + last.rounds,
    usage: addUsage(first.usage, last.usage),
  };
}

async function attemptIn(site: Site, given: GivenTask, { sentBack }: Order, name: string): Promise<Work> {
  const { repository, signal } = site;
  const { task } = given;
  const before = sentBack?.work;
  const head = await site.branch.head();
  const worktree = await repository.checkOut(name, head);
  const { top, cwd } = worktree;
  const fresh = before?.commit ? await applyCommit(worktree, before.commit) : [];
  if (fresh.length > 0) await git(top, ["add", "--all"]);
  const failure = await prepare(site, worktree);
  // With the task's change in place, a set-up that fails may be the agent's to mend.
  if (failure && !before) throw new UserError(withOutput(failure));
  const touched = site.prepare ? (await unstagedIn(worktree)).flat() : [];
  const conflicts = [...new Set([...(before?.conflicts ?? []), ...fresh])];
  const rework = sentBack && {
    ...sentBack,
    commit: head,
    paths: await changedIn(cwd, "--cached", "--relative"),
    conflicts: conflicts.map((path) => relative(cwd, join(top, path))),
  };

  site.onProgress({ type: "task_state", task, state: "working" });
  const own: OwnTerms = { cwd, signal, onEvent: (event) => site.onProgress({ type: "agent", task, event }) };
  const run = await (rework ? runAgain(site, given, own, rework) : runFirst(site, given, own));
  const outcome = before ? afterRework(task, before.outcome, run.outcome) : run.outcome;
  const evidence = run.evidence ?? before?.evidence;
  const isDone = isFinished(task, { outcome, evidence }, site.setup);
  // A file that this round has put back is no longer among those that differ from the head.
  const tree = await treeOf(worktree, [...run.outcome.filesChanged, ...(rework?.paths ?? [])], touched);
  const isEmpty = !isDone && tree === (await git(top, ["rev-parse", `${head}^{tree}`]));
  const message = messageFor("Attempt", task, [inCommit.attempt[site.setup.language ?? "en"]], outcome);
  const commit = isEmpty ? undefined : await repository.commit(tree, head, message);
  return {
    id: task.id,
    ticket: before?.ticket ?? task.ticket,
    round: before ? before.round + 1 : 0,
    outcome,
    evidence,
    commit,
    isDone,
    conflicts,
  };
}

/** A failure is an outcome too, and keeps the work of earlier rounds. No worktree is left. */
export async function attemptInWorktree(site: Site, given: GivenTask, order: Order): Promise<Work> {
  const { task } = given;
  const name = `task-${task.id}`;
  site.onProgress({ type: "task_state", task, state: "preparing" });
  try {
    site.signal.throwIfAborted();
    const work = await attemptIn(site, given, order, name);
    if (work.isDone) site.onProgress({ type: "task_state", task, state: "queued" });
    return work;
  } catch (error) {
    const [before, stop] = [order.sentBack?.work, stoppedBy(error, site)];
    const outcome = before ? afterRework(task, before.outcome, stop) : stop;
    return { id: task.id, round: 0, conflicts: [], ...before, outcome, isDone: false };
  } finally {
    await site.repository.remove(name);
  }
}

export function stoppedBy(error: unknown, { signal, setup }: Pick<Site, "signal" | "setup">): Outcome {
  const failed = failedOutcome(messageOf(error, setup.language));
  return signal.aborted ? withStatus({ ...failed, reasons: [], findings: [] }, "interrupted") : failed;
}

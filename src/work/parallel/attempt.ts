// One task in a worktree of its own, from the head of the branch to a commit that waits for its merge.
import { join, relative } from "node:path";
import { addUsage, failedOutcome, type Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import { listJournals } from "../../journal/find.ts";
import { readFirstLine } from "../../journal/read.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import { fieldsOf } from "../../snapshot/git.ts";
import { leadsOut } from "../../system/real-path.ts";
import { isRecord, parseJson } from "../../text/json.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { type Attempt, withTaskAgent } from "../attempt.ts";
import { isFinished } from "../board/attempt.ts";
import { type BoardTask, checkFrom } from "../board/task.ts";
import { notMerged, requestFor } from "../wording.ts";
import { messageFor } from "./branch.ts";
import type { Order, Work } from "./coordinate.ts";
import { inCommit, withOutput } from "./phrases.ts";
import { git, type Worktree } from "./repository.ts";
import { applyCommit, prepare, type Site } from "./site.ts";

/** A task, with those that it waits for. */
export interface Assignment {
  task: BoardTask;
  earlier: BoardTask[];
}

const modifiedIn = async ({ top }: Worktree): Promise<string[]> =>
  fieldsOf(await git(top, ["diff", "--name-only", "-z", "--no-renames", "--ignore-submodules=dirty"]));

/** The agent's change as a tree. What the set-up `touched`, and the files that it or a check made, are no part of that. */
async function treeOf(worktree: Worktree, changed: readonly string[], touched: readonly string[]): Promise<string> {
  const { top, cwd } = worktree;
  const own = new Set(changed.map((path) => relative(top, join(cwd, path))));
  const [modified, added] = await Promise.all([modifiedIn(worktree), untrackedIn(worktree)]);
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

const untrackedIn = async ({ top }: Worktree): Promise<string[]> =>
  fieldsOf(await git(top, ["ls-files", "-zo", "--exclude-standard"]));

/** The conversation can go on only in the folder where it began, which another worker does not have. */
function conversationIn({ home }: AgentSetup, cwd: string, { conversation }: Outcome): string | undefined {
  const journal = home === undefined ? undefined : listJournals(home).find(({ id }) => id === conversation);
  const header = journal && parseJson(readFirstLine(journal.path));
  return isRecord(header) && header.cwd === cwd ? journal?.id : undefined;
}

const reworkTerms = (setup: AgentSetup, cwd: string, { work, failures }: Required<Order>["sentBack"]): AgentSetup => ({
  ...setup,
  resume: conversationIn(setup, cwd, work.outcome),
  until: [setup.until ?? [], failures.flatMap(({ kind, check }) => (kind === "goal_fails" && check) || [])].flat(),
  // Its start holds the first round's work, which has given the proof.
  requireProof: false,
  proof: setup.proof === "strict" ? "standard" : setup.proof,
  refute: false,
});

function runAgent(site: Site, given: Assignment, order: Order, cwd: string, conflicts: string[]): Promise<Attempt> {
  const [{ task, earlier }, { sentBack }, { here }] = [given, order, site.repository];
  const terms = sentBack ? reworkTerms(site.setup, cwd, sentBack) : site.setup;
  const setup = {
    ...terms,
    cwd,
    signal: site.signal,
    // A test with conflict markers is no original. The merge holds these files to the branch's own.
    mayChange: [...(terms.mayChange ?? []), ...conflicts.map((path) => path.replace(/[^\w/.-]/g, "\\$&"))],
    onEvent: (event) => site.onProgress({ type: "agent", task, event }),
  } satisfies AgentSetup;
  return withTaskAgent(setup, sentBack && task.once ? undefined : checkFrom(task, here), (agent) => {
    const request = agent.isResumed ? [] : [requestFor(task, earlier, here)];
    return agent.attempt([...request, ...(sentBack ? [notMerged(sentBack.failures, conflicts)] : [])].join("\n\n"));
  });
}

/** A later round that ends well keeps the status of the first, since only that began without the task's change. */
export function afterRework(first: Outcome, last: Outcome): Outcome {
  return {
    ...(exitCodeOf(last.status, false) === 0 ? first : last),
    answer: last.answer,
    conversation: last.conversation ?? first.conversation,
    rounds: first.rounds + last.rounds,
    usage: addUsage(first.usage, last.usage),
    filesChanged: [...new Set([...first.filesChanged, ...last.filesChanged])].sort(),
  };
}

async function attemptIn(site: Site, given: Assignment, order: Order, name: string): Promise<Work> {
  const [{ repository }, { task }, before] = [site, given, order.sentBack?.work];
  const head = await site.branch.head();
  const worktree = await repository.checkOut(name, head);
  const fresh = before?.commit ? await applyCommit(worktree, before.commit) : [];
  if (fresh.length > 0) await git(worktree.top, ["add", "--all"]);
  const failure = await prepare(site, worktree);
  // With the task's change in place, a set-up that fails may be the agent's to mend.
  if (failure && !before) throw new UserError(withOutput(failure));
  const touched = site.prepare ? (await Promise.all([modifiedIn(worktree), untrackedIn(worktree)])).flat() : [];
  const conflicts = [...new Set([...(before?.conflicts ?? []), ...fresh])];
  const fromHere = conflicts.map((path) => relative(worktree.cwd, join(worktree.top, path)));

  site.onProgress({ type: "task_state", task, state: "working" });
  const run = await runAgent(site, given, order, worktree.cwd, fromHere);
  const outcome = before ? afterRework(before.outcome, run.outcome) : run.outcome;
  const evidence = run.evidence ?? before?.evidence;
  const isDone = isFinished(task, { outcome, evidence }, site.setup);
  const tree = await treeOf(worktree, run.outcome.filesChanged, touched);
  const isEmpty = !isDone && tree === (await git(worktree.top, ["rev-parse", `${head}^{tree}`]));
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
export async function attemptInWorktree(site: Site, given: Assignment, order: Order): Promise<Work> {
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
    const outcome = before ? afterRework(before.outcome, stop) : stop;
    return { id: task.id, round: 0, conflicts: [], ...before, outcome, isDone: false };
  } finally {
    await site.repository.remove(name);
  }
}

export function stoppedBy(error: unknown, { signal, setup }: Pick<Site, "signal" | "setup">): Outcome {
  const failed = failedOutcome(messageOf(error, setup.language));
  if (!signal.aborted) return failed;
  return { ...failed, status: "interrupted", exitCode: exitCodeOf("interrupted", false), reasons: [], findings: [] };
}

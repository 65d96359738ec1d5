// The branch that takes finished tasks. Its history, and nothing else, says which of them are merged.
import { createHash, randomBytes } from "node:crypto";
import type { Outcome } from "../../agent/events.ts";
import { STATUSES, type Status } from "../../plan/outcome.ts";
import { UserError } from "../../text/phrase.ts";
import { plain, plainLine } from "../../text/plain.ts";
import type { BoardTask } from "../board/task.ts";
import { refusals } from "./phrases.ts";
import { git, orNothing, type Repository } from "./repository.ts";

export interface Branch {
  name: string;
  /** Its commit at this moment, which is then in this repository. */
  head(): Promise<string>;
  /** Moves it only if it is still at `from`, and says whether it was. */
  advance(from: string, to: string): Promise<boolean>;
}

export async function vetBranchName({ root }: Repository, name: string): Promise<void> {
  if ((await orNothing(git(root, ["check-ref-format", "--branch", name]))) !== name)
    throw new UserError(refusals.badBranch(name));
}

/** Makes the branch at HEAD if there is none. Throws a `UserError` whenever it is checked out. */
export async function localBranch(repository: Repository, name: string): Promise<Branch> {
  const { root, commitOf } = repository;
  const ref = `refs/heads/${name}`;
  async function refuseIfCheckedOut(): Promise<void> {
    const trees = (await repository.inTurn(["worktree", "list", "--porcelain"])).split("\n\n");
    const [top] = trees.map((tree) => tree.split("\n")).find((lines) => lines.includes(`branch ${ref}`)) ?? [];
    if (top) throw new UserError(refusals.checkedOut(name, top.replace("worktree ", "")));
  }
  async function head(): Promise<string> {
    const commit = await commitOf(ref);
    if (!commit) throw new UserError(refusals.branchGone(name));
    return commit;
  }
  await vetBranchName(repository, name);
  await refuseIfCheckedOut();
  if (!(await commitOf(ref))) await git(root, ["update-ref", ref, "HEAD", ""]);
  return {
    name,
    head,
    async advance(from, to): Promise<boolean> {
      await refuseIfCheckedOut();
      try {
        await git(root, ["update-ref", "-m", "planproof work", ref, to, from]);
        return true;
      } catch (error) {
        if ((await head()) === from) throw error;
        return false;
      }
    },
  };
}

/** Where work that is not merged is kept. No two attempts share a name, so none replaces another. */
export const attemptBranch = (branch: string, id: number, commit: string): string =>
  `${branch}-${id}-${commit.slice(0, 8)}`;

const digestOf = ({ text, check, folder }: BoardTask): string =>
  createHash("sha256")
    .update(JSON.stringify([text, check, folder]))
    .digest("hex")
    .slice(0, 8);

/** The task's ticket, unless it has been edited or merged since it got that. */
export const validTicket = (task: BoardTask): string | undefined =>
  !task.commit && task.ticket?.endsWith(digestOf(task)) ? task.ticket : undefined;

/** The task as it is handed out. */
export const withTicket = (task: BoardTask): BoardTask => ({
  ...task,
  ticket: validTicket(task) ?? randomBytes(6).toString("hex") + digestOf(task),
  branch: undefined,
  commit: undefined,
});

/** Only a merge makes a `Task` commit, so an attempt that someone merges by hand completes nothing. */
type CommitKind = "Task" | "Attempt";

export function messageFor(
  kind: CommitKind,
  task: BoardTask,
  body: readonly string[],
  { status, conversation, usage }: Outcome,
): string {
  const trailers = [
    `Planproof-${kind}: ${task.id} ${task.ticket}`,
    `Planproof-Status: ${status}`,
    ...(conversation ? [`Planproof-Conversation: ${conversation}`] : []),
    `Planproof-Tokens: ${usage.inputTokens} ${usage.cachedTokens} ${usage.outputTokens}`,
  ];
  // Indented, the later lines of a check or a reason cannot pass for trailers.
  const lines = body.map((entry) => plain(entry).replaceAll("\n", "\n  "));
  return `${[plainLine(task.text, 200), lines.join("\n"), trailers.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** What `messageFor` put into a commit. */
export interface TaskCommit extends Pick<Outcome, "conversation" | "usage"> {
  commit: string;
  ticket: string;
  status: Status;
  time: string;
  body: string;
}

/** `flags` and `revisions` are as for `git log`. */
export async function taskCommits(root: string, flags: string[], revisions: readonly string[]): Promise<TaskCommit[]> {
  const options = ["-z", "--no-show-signature", "--basic-regexp", "--grep=^Planproof-Task: ", "--format=%H%n%ct%n%b"];
  const log = await git(root, ["log", ...options, ...flags, "--stdin"], { input: `${revisions.join("\n")}\n` });
  return log.split("\0").flatMap((entry) => {
    const [commit = "", seconds, ...lines] = entry.split("\n");
    const trailer = (name: string): string[] =>
      lines
        .findLast((line) => line.startsWith(`Planproof-${name}: `))
        ?.split(" ")
        .slice(1) ?? [];
    const [ticket, status] = [trailer("Task")[1], STATUSES.find((each) => each === trailer("Status")[0])];
    if (!ticket || !status) return [];
    const [inputTokens = 0, cachedTokens = 0, outputTokens = 0] = trailer("Tokens").map((word) => Number(word) || 0);
    const body = lines.filter((line) => !line.startsWith("Planproof-")).join("\n");
    return {
      ...{ commit, ticket, status, body: body.trim(), time: new Date(Number(seconds) * 1000).toISOString() },
      conversation: trailer("Conversation")[0] ?? null,
      usage: { inputTokens, cachedTokens, outputTokens },
    };
  });
}

/** The merged tasks behind a head, by ticket. */
export type History = (head: string) => Promise<ReadonlyMap<string, TaskCommit>>;

/** While the branch only moves forward, each call reads just the new commits. */
export function historyOf({ root }: Repository): History {
  let known: { head: string; merged: ReadonlyMap<string, TaskCommit> } | undefined;
  return async (head) => {
    const last = known;
    if (last?.head === head) return last.merged;
    const isAhead = last && (await orNothing(git(root, ["merge-base", "--is-ancestor", last.head, head]))) === "";
    const merged = new Map(isAhead ? last.merged : []);
    for (const found of await taskCommits(root, [], isAhead ? [head, `^${last.head}`] : [head]))
      merged.set(found.ticket, found);
    known = { head, merged };
    return merged;
  };
}

// All that machines share beside Temporal: the branch, the attempts, the board and why tasks ended, on one git remote.
import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { STATUSES } from "../../plan/outcome.ts";
import { parseJson } from "../../text/json.ts";
import { phraseOf, UserError } from "../../text/phrase.ts";
import { boardTaskSchema } from "../board/task.ts";
import type { Branch } from "../parallel/branch.ts";
import { git, orNothing, type Repository } from "../parallel/repository.ts";
import { refusals } from "./phrases.ts";

const TIMEOUT_MS = 600_000;
const QUEUE = "refs/planproof/queue";

/** `origin` names the board that was submitted. */
export const sharedBoardSchema = z.object({
  version: z.literal(1),
  origin: z.string(),
  tasks: z.array(boardTaskSchema),
});
export type SharedBoard = z.infer<typeof sharedBoardSchema>;

export const endingSchema = z.object({
  version: z.literal(1),
  id: z.number(),
  ticket: z.string(),
  status: z.enum(STATUSES),
  reasons: z.array(z.string()),
  branch: z.optional(z.string()),
  conversation: z.nullable(z.string()),
  usage: z.object({ inputTokens: z.number(), cachedTokens: z.number(), outputTokens: z.number() }),
});
export type Ending = z.infer<typeof endingSchema>;

export const boardRef = (branch: string): string => `refs/planproof/runs/${branch}/board`;
export const endingRef = (branch: string, ticket: string): string => `refs/planproof/runs/${branch}/ended/${ticket}`;

export interface Remote {
  /** The remote's refs that start so, each with its commit. */
  list(prefix: string): Promise<Map<string, string>>;
  /** Brings the commits of these refs here, and keeps no ref. */
  fetch(refs: readonly string[]): Promise<void>;
  /** Takes refspecs. */
  push(specs: readonly string[]): Promise<void>;
  /** Sets a ref only if it is at `from`, or with an empty `from` does not exist. Says whether it was so. */
  swap(ref: string, from: string, to: string): Promise<boolean>;
  /** Makes a commit that holds only this value. */
  commitOf(value: object): Promise<string>;
  read<Value>(commit: string, schema: z.ZodMiniType<Value>): Promise<Value>;
  /** Its `head` also brings the run's refs under `refs/planproof/runs/` here. */
  branch(name: string): Branch;
}

export async function vetRemote({ root }: Repository, name: string): Promise<void> {
  const known = (await git(root, ["remote"])).split("\n").filter(Boolean);
  if (!known.includes(name)) throw new UserError(refusals.noRemote(name, known));
}

export function remoteOf(repository: Repository, name: string, stop: AbortSignal): Remote {
  const { root } = repository;
  const limit = (): { signal: AbortSignal } => ({ signal: AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]) });
  const fetch: Remote["fetch"] = async (refs) =>
    void (await repository.inTurn(
      ["fetch", "-qp", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head", name, ...refs],
      limit(),
    ));

  async function push(words: readonly string[]): Promise<void> {
    await git(root, ["push", "-q", "--no-follow-tags", "--no-recurse-submodules", name, ...words], limit()).catch(
      (error: unknown) => {
        throw new UserError(refusals.pushRefused(name, phraseOf(error)));
      },
    );
  }

  async function list(prefix: string): Promise<Map<string, string>> {
    const lines = (await git(root, ["ls-remote", name, `${prefix}*`], limit())).split("\n").filter(Boolean);
    return new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(0, line.indexOf("\t"))]));
  }

  async function swap(ref: string, from: string, to: string): Promise<boolean> {
    try {
      await push([`--force-with-lease=${ref}:${from}`, `${to}:${ref}`]);
      return true;
    } catch (error) {
      if (((await list(ref)).get(ref) ?? "") === from) throw error;
      return false;
    }
  }

  return {
    list,
    fetch,
    push,
    swap,
    async commitOf(value): Promise<string> {
      const blob = await git(root, ["hash-object", "-w", "--stdin"], { input: JSON.stringify(value) });
      const tree = await git(root, ["mktree"], { input: `100644 blob ${blob}\tdata.json\n` });
      return repository.commit(tree, undefined, "Planproof's record of a run\n");
    },
    async read<Value>(commit: string, schema: z.ZodMiniType<Value>): Promise<Value> {
      const { data } = schema.safeParse(
        parseJson((await orNothing(git(root, ["cat-file", "blob", `${commit}:data.json`]))) ?? ""),
      );
      if (!data) throw new UserError(refusals.unreadable(name));
      return data;
    },
    branch: (branch) => ({
      name: branch,
      async head(): Promise<string> {
        const [tracking, records] = [`refs/remotes/${name}/${branch}`, `refs/planproof/runs/${branch}/*`];
        await fetch([`+refs/heads/${branch}:${tracking}`, `+${records}:${records}`]);
        return git(root, ["rev-parse", "--verify", tracking]);
      },
      advance: (from, to) => swap(`refs/heads/${branch}`, from, to),
    }),
  };
}

/** The name of the task queue. Whoever comes first leaves it on the remote, so that all clones agree whatever its address. */
export async function queueOf(remote: Remote): Promise<string> {
  for (;;) {
    const commit = (await remote.list(QUEUE)).get(QUEUE);
    if (commit) return `planproof-${commit.slice(0, 16)}`;
    await remote.swap(QUEUE, "", await remote.commitOf({ version: 1, id: randomUUID() }));
  }
}

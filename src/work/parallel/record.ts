// What the board, and an engine's history, learn from the branch and its merges.
import { failedOutcome, type Outcome } from "../../agent/events.ts";
import { type Finding, inLanguage } from "../../plan/findings.ts";
import { clipMiddle } from "../../text/clip.ts";
import type { Language } from "../../text/phrase.ts";
import { withStatus } from "../attempt.ts";
import { type BoardAttempt, reasonsOf } from "../board/attempt.ts";
import type { Board } from "../board/board.ts";
import { withEvidence } from "../board/claims.ts";
import type { BoardTask } from "../board/task.ts";
import { type TaskCommit, validTicket } from "./branch.ts";
import type { MergeResult, Work } from "./coordinate.ts";
import { withOutput } from "./phrases.ts";

const MAX_ITEMS = 5;
const MAX_TEXT = 1000;

/** What the probes or the refuter left out. It changes no status, so nothing else would tell of it. */
export const notReached = ({ findings }: Outcome): Finding[] =>
  findings.filter(({ kind }) => kind === "not_probed" || kind === "refuter_stopped");

/** The outcome of a task, now that its merge is decided. */
export function outcomeAfter({ outcome }: Work, result: MergeResult | undefined, language: Language): Outcome {
  if (!result) return outcome;
  if (result.kind === "merged") {
    const notes = result.notes.filter(({ kind }) => !outcome.findings.some((known) => known.kind === kind));
    return { ...outcome, findings: [...outcome.findings, ...notes.map((note) => inLanguage(note, language))] };
  }
  if (result.kind === "dropped") {
    const { status, exitCode, reasons, findings } = result.outcome;
    return { ...outcome, status, exitCode, reasons, findings };
  }
  const reasons = result.failures.map((failure) => withOutput(failure)[language]);
  const findings = result.failures.map(({ output: _, ...found }) => inLanguage(found, language));
  return withStatus({ ...outcome, reasons, findings }, "incomplete");
}

/** As much of an outcome as a commit tells. */
export function outcomeIn(
  { status, conversation, usage }: Pick<Outcome, "status" | "conversation" | "usage">,
  reasons: string[] = [],
): Outcome {
  return withStatus({ ...failedOutcome(""), conversation, usage, reasons, findings: [] }, status);
}

/** What may enter Temporal's history: no words of a model's but those in a reason, and nothing of unbounded size. */
export function briefWork(work: Work, language?: Language): Work {
  const { outcome, evidence } = work;
  const clipped = (text: string): string => clipMiddle(text, MAX_TEXT);
  return {
    ...work,
    outcome: {
      ...outcomeIn(outcome, reasonsOf(outcome, language).slice(0, MAX_ITEMS).map(clipped)),
      witnesses: outcome.witnesses.slice(0, MAX_ITEMS),
      findings: notReached(outcome)
        .slice(0, MAX_ITEMS)
        .map(({ kind, message }) => ({ kind, message: clipped(message) })),
    },
    evidence: evidence && { ...evidence, output: "" },
  };
}

export function briefResult(result: MergeResult): MergeResult {
  if (result.kind === "merged") return { ...result, evidence: undefined };
  return result.kind === "refused" ? { ...result, failures: result.failures.slice(0, MAX_ITEMS) } : result;
}

/** Completes the open tasks that the branch holds: they were merged elsewhere, or just before a kill. */
export function recordMerged(board: Board, branch: string, merged: ReadonlyMap<string, TaskCommit>): BoardAttempt[] {
  return board.change((tasks) =>
    tasks.open().flatMap((open) => {
      const found = merged.get(validTicket(open) ?? "");
      if (!found) return [];
      const { commit, time, conversation } = found;
      const passed = { verdict: "passed", exitCode: 0, output: "", durationMs: 0, author: open.author, time } as const;
      const isWitness = found.status === "verified" ? undefined : false;
      const evidence = open.check === undefined ? undefined : { ...passed, command: open.check, isWitness };
      const task: BoardTask = { ...tasks.get(open.id), branch, commit, conversation: conversation ?? undefined };
      return { task: tasks.put(withEvidence(task, evidence)), outcome: outcomeIn(found) };
    }),
  );
}

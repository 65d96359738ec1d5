// What the board learns from the branch and its merges.
import type { Outcome } from "../../agent/events.ts";
import { inLanguage } from "../../plan/findings.ts";
import { exitCodeOf } from "../../plan/outcome.ts";
import type { Evidence } from "../../plan/task.ts";
import type { Language } from "../../text/phrase.ts";
import type { BoardAttempt } from "../board/attempt.ts";
import type { Board } from "../board/board.ts";
import { withEvidence } from "../board/claims.ts";
import type { BoardTask } from "../board/task.ts";
import { type TaskCommit, validTicket } from "./branch.ts";
import type { MergeResult, Work } from "./coordinate.ts";
import { withOutput } from "./phrases.ts";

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
  return {
    ...outcome,
    status: "incomplete",
    exitCode: exitCodeOf("incomplete", false),
    reasons: result.failures.map((failure) => withOutput(failure)[language]),
    findings: result.failures.map(({ output: _, ...found }) => inLanguage(found, language)),
  };
}

/** As much of an outcome as a commit tells. */
export function outcomeIn(
  { status, conversation, usage }: Pick<Outcome, "status" | "conversation" | "usage">,
  reasons: string[] = [],
): Outcome {
  return {
    ...{ status, conversation, reasons, exitCode: exitCodeOf(status, false), usage },
    ...{ answer: "", rounds: 0, findings: [], witnesses: [], tasks: [], goal: [], filesChanged: [] },
  };
}

/** Completes the open tasks that the branch holds: they were merged elsewhere, or just before a kill. */
export function recordMerged(board: Board, branch: string, merged: ReadonlyMap<string, TaskCommit>): BoardAttempt[] {
  return board.change((tasks) =>
    tasks.open().flatMap((open) => {
      const found = merged.get(validTicket(open) ?? "");
      if (!found) return [];
      const { commit, time, conversation } = found;
      const passed = { verdict: "passed", exitCode: 0, output: "", durationMs: 0, author: open.author, time } as const;
      const evidence: Evidence | undefined = open.check === undefined ? undefined : { ...passed, command: open.check };
      const task: BoardTask = { ...tasks.get(open.id), branch, commit, conversation: conversation ?? undefined };
      return { task: tasks.put(withEvidence(task, evidence)), outcome: outcomeIn(found) };
    }),
  );
}

import { UserError, type Warn } from "../../text/phrase.ts";
import type { Records, StepState, Workflow } from "../../work/workflow/workflow.ts";
import { phrases } from "./phrases.ts";

export interface WorkflowFlags {
  input?: string[];
  resume?: boolean;
  approve?: string[];
  answer?: string[];
  jobs?: number;
  json?: boolean;
}

export function pairsOf(flag: string, given: readonly string[] = []): [string, string][] {
  return given.map((pair) => {
    const place = pair.indexOf("=");
    if (place < 1) throw new UserError(phrases.notAPair(flag, pair));
    return [pair.slice(0, place), pair.slice(place + 1)];
  });
}

/** A reply counts only for a step that has asked, and about which nothing has changed since. */
export function repliesOf(
  flags: WorkflowFlags,
  { path, steps }: Workflow,
  records: Records,
  warn: Warn,
): { approved: Set<string>; answers: Map<string, string> } {
  function isAwaited(flag: string, id: string, states: readonly StepState[]): boolean {
    if (!flags.resume) throw new UserError(phrases.needsResume(flag));
    const step = steps.find((each) => each.id === id);
    if (!step) throw new UserError(phrases.noSuchStep(flag, id, path));
    const state = records.get(id)?.state;
    // A person who declined, or whose approval failed its check, may think again.
    const waits = state !== undefined && (states.includes(state) || (step.kind === "approve" && flag === "--approve"));
    if (!waits) warn(phrases.notWaiting(flag, id));
    return waits;
  }
  const answers = pairsOf("--answer", flags.answer);
  const blank = answers.find(([, text]) => text.trim() === "");
  if (blank) throw new UserError(phrases.notAPair("--answer", blank.join("=")));
  return {
    approved: new Set(flags.approve?.filter((id) => isAwaited("--approve", id, ["needs_review"]))),
    answers: new Map(answers.filter(([id]) => isAwaited("--answer", id, ["needs_input"]))),
  };
}

import type { TestChange } from "../plan/findings.ts";
import { isOpen } from "../plan/task.ts";
import { suitesOf } from "./comparing.ts";
import { type Context, compares, update, updateRound, updateTurn } from "./context.ts";
import { observeRepeats } from "./drift.ts";
import { acceptFile, testChanges } from "./files.ts";
import type { FinishedCall } from "./interface.ts";
import { isPlanToolName } from "./plan-tools.ts";
import { reminder, reminderOfNoPlan, replan, testsAccepted, testsChanged, testsEdited } from "./wording.ts";

/** Each reminder that changes nothing doubles the wait for the next. */
function remind(context: Context): string | undefined {
  const { round, tasks, turn, rules } = context.state;
  if (round.planChanged) {
    updateRound(context, { idle: 0, reminders: 0 });
    return undefined;
  }
  const hasPlan = tasks.some(isOpen);
  const isDue = round.idle + 1 >= context.remindAfter * 2 ** round.reminders;
  if (rules.mode === "off" || context.planOnly || !isDue || (!hasPlan && turn.remindedOfNoPlan)) {
    updateRound(context, { idle: round.idle + 1 });
    return undefined;
  }
  updateRound(context, { idle: 0, reminders: round.reminders + 1 });
  if (!hasPlan) updateTurn(context, { remindedOfNoPlan: true });
  context.emit({ type: "reminder" });
  return hasPlan ? reminder(tasks, rules.style) : reminderOfNoPlan(tasks, rules.style);
}

function askForNewPlan(context: Context): string | undefined {
  const { observations, tasks, rules } = context.state;
  if (observations.length === 0) return undefined;
  update(context, { observations: [] });
  return replan(observations, tasks, rules.style);
}

const canRunOriginals = (context: Context): boolean =>
  compares(context) &&
  (context.state.goal.length + suitesOf(context).length > 0 || context.state.tasks.some(({ check }) => check));

/** The person has the first word on a changed test, so that the model is not told to undo what they want. */
async function reviewTestChanges(context: Context): Promise<string | undefined> {
  if (!context.acceptsTest || !context.prover.files) return undefined;
  const accepted: string[] = [];
  for (const { kind, path } of testChanges(context)) {
    const isFlagged = !canRunOriginals(context) && !context.state.told.tests.includes(`${kind} ${path}`);
    const diff = await (await import("./undo.ts")).diffFile(context, path);
    if (!(await context.acceptsTest({ path, diff, isFlagged }))) continue;
    await acceptFile(context, path);
    accepted.push(path);
  }
  return accepted.length > 0 ? testsAccepted(accepted) : undefined;
}

/**
 * Announces the tests that are newly weakened, and again after they were mended. Without `flagged`, those whose
 * original can be run at the end are only said to be edited.
 */
export function announceTestChanges(context: Context, flagged?: readonly TestChange[]): string | undefined {
  if (!context.prover.files) return undefined;
  const { told } = context.state;
  const type = canRunOriginals(context) && !flagged ? "test_edited" : "test_changed";
  const changes = flagged ?? testChanges(context);
  const keyOf = ({ kind, path }: TestChange): string => `${type === "test_edited" ? "edited" : kind} ${path}`;
  const fresh = changes.filter((change) => !told.tests.includes(keyOf(change)));
  if (fresh.length > 0 || changes.length !== told.tests.length)
    update(context, { told: { ...told, tests: changes.map(keyOf) } });
  for (const change of fresh) context.emit({ type, change });
  if (fresh.length === 0) return undefined;
  return type === "test_edited" ? testsEdited(fresh) : testsChanged(fresh);
}

/** Returns what the model must hear after this round's tool results, if anything. */
export async function afterRound(context: Context, calls: readonly FinishedCall[]): Promise<string | undefined> {
  await context.prover.catchUp();
  await context.parent?.catchUp();
  // A completion that keeps failing is one cause of drift, not two.
  const { checkFailed } = context.state.round;
  observeRepeats(context, checkFailed ? calls.filter((call) => !isPlanToolName(call.name)) : calls);
  const notes = [
    await reviewTestChanges(context),
    announceTestChanges(context),
    askForNewPlan(context),
    remind(context),
  ];
  updateRound(context, { planChanged: false, checkFailed: false });
  if (context.state.turn.review === "edited") updateTurn(context, { review: undefined });
  return notes.filter((note) => note !== undefined).join("\n") || undefined;
}

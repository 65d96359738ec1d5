import type { Found } from "../plan/findings.ts";
import { nextTask } from "../plan/order.ts";
import { reasons } from "../plan/phrases.ts";
import { isOpen } from "../plan/task.ts";
import { announceTestChanges } from "./after-round.ts";
import { goalVerdict, settle } from "./checks.ts";
import { compareJob } from "./comparing.ts";
import { type Context, compares, updateTurn } from "./context.ts";
import { filesChanged, protectedChanges, wasOnlyRefused } from "./files.ts";
import { isEnforced, requiresProof } from "./rules.ts";
import { planWanted, sendBack, type Unfinished } from "./wording.ts";

const PATIENCE = 3;

/** With a person present, only a turn that worked on the job is held to it. */
function worksOnPlan({ attended, state: { turn } }: Context): boolean {
  return !attended || (turn.touchedPlan && turn.usedChangingTool);
}

/** Besides regressions, what the model is sent back for once. */
function findingsToMend(context: Context): Found[] {
  const { rules, turn } = context.state;
  const { comparison } = context.prover;
  const regressions = comparison?.found.filter(({ kind }) => kind === "regression") ?? [];
  const isHopeless = comparison?.found.some(({ kind }) => kind === "not_compared");
  const once = comparison?.found.filter(({ kind }) => kind === "refuted" || kind === "untested_change") ?? [];
  if (wasOnlyRefused(context)) once.push({ kind: "refused", phrase: reasons.onlyRefused });
  if (requiresProof(rules) && comparison?.witnesses.length === 0 && !isHopeless && filesChanged(context).length > 0)
    once.push({ kind: "no_witness", phrase: comparison.onlyText ? reasons.onlyText : reasons.noWitness });
  return regressions.length > 0 ? regressions : once.filter(({ kind }) => !turn.sentBackFor?.includes(kind));
}

/** What the model can still mend. Behind a blocked task, or a plan that the person turned down, there is nothing. */
function unfinished(context: Context, goalWasRun: boolean): Unfinished | undefined {
  const { tasks, goal, rules, turn } = context.state;
  const isStuck = tasks.some(isOpen) && !nextTask(tasks);
  const isIdleTurn = context.attended && !turn.usedChangingTool && !wasOnlyRefused(context);
  if (isStuck || isIdleTurn || turn.review === "rejected" || turn.sendBacks >= PATIENCE) return undefined;
  const open = isEnforced(rules) && worksOnPlan(context) ? tasks.filter(isOpen) : [];
  const failingGoals = goalWasRun
    ? goal.flatMap(({ evidence }) => (evidence && evidence.verdict !== "passed" ? evidence : []))
    : [];
  const changes = protectedChanges(context);
  const findings = findingsToMend(context);
  return open.length + failingGoals.length + changes.length + findings.length > 0
    ? { open, failingGoals, protectedChanges: changes, findings }
    : undefined;
}

/** A person who gets the turn in the middle of a plan, or after mere talk, should not wait for the final checks. */
function isPause(context: Context): boolean {
  const { tasks, turn, goal } = context.state;
  // Talk that follows a question or an interrupt can end a job whose changes the goal or the suite has not seen.
  const owesGoal =
    goal.some((each) => each.before !== undefined && goalVerdict(context, each) === undefined) ||
    (compares(context) && filesChanged(context).length > 0);
  return context.attended && (tasks.length > 0 ? tasks.some(isOpen) : !turn.usedChangingTool && !owesGoal);
}

function countSendBack(context: Context, left: Unfinished): void {
  const count = context.state.turn.sendBacks + 1;
  const causes = [...new Set(left.findings.map(({ kind }) => kind))];
  const brokenTests = left.findings.flatMap(({ kind, test }) => (kind === "regression" && test) || []);
  updateTurn(context, {
    sendBacks: count,
    sentBackFor: [...new Set([...(context.state.turn.sentBackFor ?? []), ...causes])],
  });
  context.emit({
    type: "sent_back",
    count,
    openTasks: left.open.map((task) => task.id),
    failingGoals: left.failingGoals.map((evidence) => evidence.command),
    protectedPaths: left.protectedChanges.map((change) => change.path),
    ...(causes.length > 0 && { causes }),
    ...(brokenTests.length > 0 && { brokenTests }),
  });
}

function askForThePlan(context: Context): string | undefined {
  const { tasks, turn, rules } = context.state;
  if (tasks.some(isOpen) || turn.sendBacks >= PATIENCE) return undefined;
  countSendBack(context, { open: [], failingGoals: [], protectedChanges: [], findings: [] });
  return planWanted(rules.style);
}

/** The finish gate. Returns the message that sends the model back, or nothing when the turn may end. */
export async function beforeFinish(context: Context, signal: AbortSignal): Promise<string | undefined> {
  if (context.planOnly) return askForThePlan(context);
  await context.prover.catchUp();
  // While tasks are open the final checks would be wasted, unless this is the end and the account must be true.
  let left = context.state.tasks.some(isOpen) ? unfinished(context, false) : undefined;
  if (!left) {
    const settles = !isPause(context);
    if (settles) await settle(context, signal);
    if (settles && protectedChanges(context).length === 0) await compareJob(context, signal);
    left = unfinished(context, settles);
  }
  const testNotice = announceTestChanges(context);
  if (!left) return undefined;
  countSendBack(context, left);
  const { tasks, rules } = context.state;
  const message = sendBack(left, tasks, rules.style, context.canAskUser ?? false);
  return testNotice ? `${testNotice}\n${message}` : message;
}

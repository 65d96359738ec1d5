import { taskInProgress } from "../plan/order.ts";
import { type Context, update, updateRound } from "./context.ts";
import type { FinishedCall } from "./interface.ts";
import type { DriftCause } from "./options.ts";
import { isEnforced } from "./rules.ts";
import { observation } from "./wording.ts";

export const DRIFT_AFTER = 3;

/** Notes a sign that the plan no longer fits, once for each cause and task. The model hears of it after the round. */
export function observeDrift(context: Context, cause: DriftCause, subject: string, taskId: number | undefined): void {
  const { told, observations, rules } = context.state;
  const key = `${cause} ${taskId ?? 0}`;
  if (!isEnforced(rules) || told.drift.includes(key)) return;
  update(context, {
    told: { ...told, drift: [...told.drift, key] },
    observations: [...observations, observation(cause, subject, taskId)],
  });
  context.emit({ type: "drift", cause, subject, taskId });
}

/** FNV-1a. A collision costs one needless note, whereas loading node:crypto would cost every hook 9 ms. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** A call's streak ends with another result, or with a round that does not make the call. */
export function observeRepeats(context: Context, calls: readonly FinishedCall[]): void {
  const { round, tasks } = context.state;
  const repeats: typeof round.repeats = {};
  for (const call of calls) {
    const key = digest(JSON.stringify([call.name, call.input]));
    const result = digest(call.result);
    const last = repeats[key] ?? round.repeats[key];
    const times = last?.result === result ? last.times + 1 : 1;
    repeats[key] = { result, times };
    if (times >= DRIFT_AFTER) observeDrift(context, "call_repeats", call.name, taskInProgress(tasks)?.id);
  }
  updateRound(context, { repeats });
}

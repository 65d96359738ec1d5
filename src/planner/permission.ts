import type { Denial } from "../access/permissions.ts";
import { type Context, updateTurn } from "./context.ts";
import { NO_SHELL } from "./wording.ts";

/** Keeps the rules that a denied action needed, so that the outcome can name them. Returns the message for the model. */
export function noteDenial(context: Context, denial: Denial): string {
  const neededRules = [...new Set([...context.state.turn.neededRules, ...denial.rules])];
  updateTurn(context, { neededRules });
  return denial.message;
}

/** A check that the model wrote is a command like any other. Returns why it may not run. */
export async function permitCheck(context: Context, command: string, signal: AbortSignal): Promise<string | undefined> {
  const isGoal = context.state.goal.some((goal) => goal.command === command);
  const isUsers = context.state.tasks.some((task) => task.author === "user" && task.check === command);
  if (isGoal || isUsers || context.functions.has(command) || context.permitted.has(command)) return undefined;
  if (context.checks === false) return NO_SHELL;
  context.permissions ??= (await import("../access/permissions.ts")).createPermissions({ allow: context.allow });
  const denial = await context.permissions.permit({ kind: "check", command }, signal);
  if (denial) return noteDenial(context, denial);
  context.permitted.add(command);
  return undefined;
}

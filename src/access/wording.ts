import { quote } from "../system/shell-syntax.ts";
import { oneLine } from "../text/clip.ts";
import { type Action, parseRule } from "./permission-rules.ts";

const listed = (items: readonly string[]): string => items.map((item) => `\`${oneLine(item, 200)}\``).join(", ");

export const ALL_PERMITTED = "Every command is permitted.";

export function describeRules(rules: readonly string[], exact: readonly string[], canAsk: boolean): string {
  const isCommand = (rule: string): boolean => parseRule(rule).kind === "command";
  const commands = [...new Set([...rules.filter(isCommand), ...exact])];
  const others = rules.filter((rule) => !isCommand(rule));
  const also = others.length > 0 ? ` Also permitted: ${listed(others)}.` : "";
  if (commands.length === 0)
    return `${canAsk ? "The user is asked before commands and checks." : "No command or check is permitted."}${also}`;
  const rest = canAsk ? "the user is asked about others" : "every part must match, with no redirection to a file";
  return `Permitted commands and checks: ${listed(commands)} (${rest}).${also}`;
}

function subject(action: Action): string {
  switch (action.kind) {
    case "read":
      return `reading ${action.path}`;
    case "edit":
      return `changing ${action.path}`;
    case "tool":
      return action.host ? `fetching from ${action.host}` : `the tool ${action.name}`;
    default:
      return `the ${action.kind} ${listed([action.command])}`;
  }
}

const WAYS_ON: Record<Action["kind"], string> = {
  read: "Work with paths that are not hidden",
  edit: "Work with paths that are not hidden",
  tool: "Use another tool",
  command: "Use a permitted command or the file tools",
  check: "Use a permitted command as the check, or leave the check out",
};

export function notPermitted(action: Action, rules: string[], obstacle: string | undefined, permitted: string): string {
  const need = obstacle
    ? `No rule can match it, because ${obstacle}.`
    : `The user would have to pass ${rules.map((rule) => `--allow ${quote(oneLine(rule, 200))}`).join(" ")}.`;
  return `No permission for ${subject(action)}. ${need} ${permitted} ${WAYS_ON[action.kind]}; if there is no way without it, tell the user.`;
}

export function refusedByUser(action: Action, note: string | undefined): string {
  const next = note?.trim() ? `They said: ${note.trim()}` : "Take another way, or ask what they want.";
  return `The user refused ${subject(action)}. Do not try it again. ${next}`;
}

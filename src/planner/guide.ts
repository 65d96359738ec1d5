import { UserError } from "../text/phrase.ts";
import { type Context, offersChecks } from "./context.ts";
import defaultTemplate from "./guide.md";
import { phrases } from "./phrases.ts";
import { describeCheckRules, NOTES_ANNOUNCEMENT, PLAN_FIRST, toolNames } from "./wording.ts";

/** A marker that stands on a line of its own goes with that line, however a formatter has indented it. */
const CHECKS_SECTION = /(?:^[ \t]*)?\{\{#checks\}\}\n?(.*?)(?:^[ \t]*)?\{\{\/checks\}\}\n?/gms;

/** The planning part of the system prompt. The announcement of notes is outside the template, so none can drop it. */
export function renderGuide(context: Context, template: string = defaultTemplate): string {
  const { rules } = context.state;
  const withChecks = offersChecks(context);
  if (rules.mode === "off") return "";
  const values = new Map(Object.entries({ ...toolNames(rules.style), plan_first: PLAN_FIRST[rules.mode] }));
  const guide = template
    .replace(CHECKS_SECTION, (_, section: string) => (withChecks ? section : ""))
    .replace(/\{\{\s*([#/]?\w+)\s*\}\}/g, (placeholder, name: string) => {
      const value = values.get(name);
      if (value === undefined) throw new UserError(phrases.unknownPlaceholder(placeholder, [...values.keys()]));
      return value;
    });
  // An agent that lends its permissions states them itself.
  const permitted = withChecks && !context.permissions ? [describeCheckRules(context.allow)] : [];
  return [guide.trim(), ...permitted, NOTES_ANNOUNCEMENT].join("\n");
}

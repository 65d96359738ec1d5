import { UserError } from "../text/phrase.ts";
import defaultTemplate from "./guide.md";
import { phrases } from "./phrases.ts";
import type { Rules } from "./rules.ts";
import { NOTES_ANNOUNCEMENT, PLAN_FIRST, toolNames } from "./wording.ts";

/** The planning part of the system prompt. The announcement of notes is outside the template, so none can drop it. */
export function renderGuide(rules: Rules, withChecks: boolean, template: string = defaultTemplate): string {
  if (rules.mode === "off") return "";
  const values = new Map(Object.entries({ ...toolNames(rules.style), plan_first: PLAN_FIRST[rules.mode] }));
  const guide = template
    .replace(/\{\{#checks\}\}\n?(.*?)\{\{\/checks\}\}\n?/gs, (_, section: string) => (withChecks ? section : ""))
    .replace(/\{\{\s*([#/]?\w+)\s*\}\}/g, (placeholder, name: string) => {
      const value = values.get(name);
      if (value === undefined) throw new UserError(phrases.unknownPlaceholder(placeholder, [...values.keys()]));
      return value;
    });
  return `${guide.trim()}\n${NOTES_ANNOUNCEMENT}`;
}

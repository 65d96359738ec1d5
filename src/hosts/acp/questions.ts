import type { PermissionOption, ToolCallContent } from "@agentclientprotocol/sdk";
import type { Action } from "../../access/permission-rules.ts";
import type { Decision } from "../../access/permissions.ts";
import type { Questions } from "../../agent/consent.ts";
import { line } from "../../report/summary.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import { plainLine, spelledOut } from "../../text/plain.ts";
import { editOf, verbatim } from "./content.ts";
import { phrases } from "./phrases.ts";
import { type Card, callCard } from "./updates.ts";

/** Shows a card with these options, and gives the id of the one that was chosen, if any. */
export type Choose = (
  question: { card: Card; options: PermissionOption[]; callId?: string },
  signal: AbortSignal,
) => Promise<string | undefined>;

/** A title is one short line, and the person must see all that would run. */
const whole = (text: string): ToolCallContent[] => verbatim(spelledOut(text));

function cardOf(action: Action, workspace: string, language: Language): Card {
  switch (action.kind) {
    case "edit":
      return { ...callCard("edit_file", action.path, workspace), ...editOf(action.diff, action.path, workspace) };
    case "read":
      return callCard("read_file", action.path, workspace);
    case "tool":
      return {
        ...callCard(action.name, action.host ?? "", workspace),
        content: whole(JSON.stringify(action.input, null, 2) ?? ""),
      };
    default: {
      const title = (action.kind === "check" ? phrases.check[language] : "") + line(action.command);
      return { title, kind: "execute", content: whole(action.command) };
    }
  }
}

/** Anything but a yes is a no. */
const decisionOf = (chosen: string | undefined): Decision =>
  chosen === "once" || chosen === "always" ? { answer: chosen } : { answer: "no" };

export function questionsTo(choose: Choose, workspace: string, language: Language): Questions {
  const option = (optionId: string, kind: PermissionOption["kind"], name: Phrase): PermissionOption => ({
    optionId,
    kind,
    name: name[language],
  });
  const no = option("no", "reject_once", phrases.no);
  return {
    async permission({ action, rules, callId }, signal, editsTest): Promise<Decision> {
      const covered = rules.map((rule) =>
        rule === "edit:**" ? phrases.ordinaryEdits[language] : plainLine(rule, 200),
      );
      const options = [
        option("once", "allow_once", phrases.once),
        ...(rules.length > 0 ? [option("always", "allow_always", phrases.always(covered.join(", ")))] : []),
        no,
      ];
      const card = cardOf(action, workspace, language);
      if (editsTest)
        card.content?.push({ type: "content", content: { type: "text", text: phrases.editsTest[language] } });
      return decisionOf(await choose({ card, options, callId }, signal));
    },
    async checks({ tasks, suite }, signal): Promise<Decision> {
      const lines = tasks.map(({ text, check }) => `# ${line(text)}${check ? `\n${check}` : ""}`);
      if (suite && !tasks.some(({ check }) => check === suite)) lines.push(`# ${phrases.suite[language]}\n${suite}`);
      const card: Card = { title: phrases.checks[language], kind: "execute", content: whole(lines.join("\n\n")) };
      const options = [option("once", "allow_once", phrases.allChecks), no];
      return decisionOf(await choose({ card, options }, signal));
    },
    async test(path, diff, signal): Promise<boolean> {
      const card: Card = {
        title: phrases.flagged(line(path))[language],
        kind: "other",
        ...editOf(diff, path, workspace),
      };
      const options = [option("once", "allow_once", phrases.accept), option("no", "reject_once", phrases.keepFlag)];
      return (await choose({ card, options }, signal)) === "once";
    },
  };
}

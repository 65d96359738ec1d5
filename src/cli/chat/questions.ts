import type { Action, CheckedJob } from "../../access/permission-rules.ts";
import type { Decision, PermissionRequest } from "../../access/permissions.ts";
import type { TrustRequest } from "../../settings/trust.ts";
import type { Phrase } from "../../text/phrase.ts";
import { spelledOut } from "../../text/plain.ts";
import type { Look } from "../../text/style.ts";
import { codeBlock, diffBlock, joined, linesBlock, proposalBlock, textBlock } from "../../ui/chat/blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Block, Choice } from "../../ui/chat/view.ts";
import { NO, type Person, YES } from "./person.ts";
import { aboutAction, asking } from "./phrases.ts";

/** A name on one line, with a line break in it spelled out too. */
const named = (name: string): string => spelledOut(name).replaceAll("\n", "<U+000A>");

function actionBlock(action: Action, look: Look): Block {
  const heading = (name = ""): Block =>
    linesBlock([`${look.style("yellow", aboutAction(action).heading[look.language])} ${named(name)}`.trim()]);
  switch (action.kind) {
    case "edit":
      return joined(heading(action.path), diffBlock(action.diff, look));
    case "read":
      return heading(action.path);
    case "tool":
      return joined(heading(action.name), codeBlock(JSON.stringify(action.input, null, 2) ?? "", look));
    default:
      return joined(heading(), codeBlock(action.command, look));
  }
}

export function showAnswer({ view, look }: Person, words: string): void {
  view.show(linesBlock([`  ${look.style("dim", brief(words))}`], true));
}

/** Asks what the model should do in place of what the person refuses. */
export async function noteForModel(person: Person, signal: AbortSignal): Promise<string | undefined> {
  const { language } = person.look;
  const note = await person.view.enter({ title: asking.note[language] }, signal);
  showAnswer(person, [asking.refused[language], note].filter(Boolean).join(" · "));
  return note || undefined;
}

/** `remark` is what else a yes means. */
export async function askPermission(
  person: Person,
  { action, rules }: PermissionRequest,
  signal: AbortSignal,
  remark?: Phrase,
): Promise<Decision> {
  const { view, look } = person;
  const { language } = look;
  const covered = rules.map((rule) => (rule === "edit:**" ? asking.ordinaryEdits[language] : named(rule))).join(", ");
  const always: Choice<"always"> = { label: asking.always(covered)[language], value: "always", words: ["always"] };
  const choices: Choice<Decision["answer"]>[] = [
    { label: asking.once[language], value: "once", words: YES },
    ...(rules.length > 0 ? [always] : []),
    { label: asking.no[language], value: "no", words: NO },
  ];
  const about = {
    ...joined(actionBlock(action, look), ...(remark ? [textBlock(remark[language], look, "yellow")] : [])),
    endsInSteps: true,
  };
  const answer = await view.choose({ about, title: aboutAction(action).question[language], choices }, signal);
  if (answer === "no") return { answer, note: await noteForModel(person, signal) };
  showAnswer(person, answer === "once" ? asking.allowed[language] : always.label);
  return { answer };
}

/** One question for all the commands that a job's proof will run. */
export async function askAboutChecks(
  person: Person,
  { tasks, suite }: CheckedJob,
  signal: AbortSignal,
): Promise<Decision | "each"> {
  const { view, look } = person;
  const { language, style } = look;
  const isApart = suite !== undefined && !tasks.some(({ check }) => check === suite);
  const blocks = [
    linesBlock([style("yellow", asking.proposedPlan[language])]),
    proposalBlock(tasks, look),
    ...(isApart ? [linesBlock([`  ${asking.suite[language]}`]), codeBlock(suite, look, 5)] : []),
  ];
  const choices: Choice<"once" | "each" | "no">[] = [
    { label: asking.allChecks[language], value: "once", words: YES },
    { label: asking.eachCheck[language], value: "each" },
    { label: asking.no[language], value: "no", words: NO },
  ];
  const about = { ...joined(...blocks), endsInSteps: true };
  const answer = await view.choose({ about, title: asking.checks[language], choices }, signal);
  if (answer === "no") return { answer, note: await noteForModel(person, signal) };
  if (answer === "each") return answer;
  showAnswer(person, asking.allowed[language]);
  return { answer };
}

/** Shows a flagged change to a test, and gives whether the person accepts it. */
export async function askAboutTest(person: Person, path: string, diff: string, signal: AbortSignal): Promise<boolean> {
  const { view, look } = person;
  const { language } = look;
  const about = {
    ...joined(linesBlock([look.style("yellow", named(path))]), diffBlock(diff.slice(diff.indexOf("\n@@")), look)),
    endsInSteps: true,
  };
  const choices = [
    { label: asking.keepFlag[language], value: false, words: NO },
    { label: asking.acceptChange[language], value: true, words: YES },
  ];
  const isAccepted = await view.choose({ about, title: asking.flagged(named(path))[language], choices }, signal);
  showAnswer(person, (isAccepted ? asking.changeAccepted(path) : asking.flagKept)[language]);
  return isAccepted;
}

type Trust = "no" | "now" | "for_good";

export function askTrust({ view, look }: Person, claims: readonly TrustRequest[], signal: AbortSignal): Promise<Trust> {
  const { language, style } = look;
  const about = joined(
    linesBlock([style("yellow", asking.claims[language])]),
    ...claims.map(({ file, name, value }) => codeBlock(`${file}: ${name} = ${JSON.stringify(value)}`, look)),
  );
  const choices: Choice<Trust>[] = [
    { label: asking.distrust[language], value: "no", words: NO },
    { label: asking.trustNow[language], value: "now", words: YES },
    { label: asking.trustForGood[language], value: "for_good" },
  ];
  return view.choose({ about, title: asking.trust[language], choices }, signal);
}

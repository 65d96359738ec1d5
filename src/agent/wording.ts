import type { Witness } from "../plan/findings.ts";
import type { Attempt } from "../proof/refutation.ts";
import { clipMiddle, oneLine } from "../text/clip.ts";
import type { Outcome } from "./events.ts";

export const UNATTENDED = "No one is watching: decide small matters yourself.";

export const projectGuidance = (path: string, text: string): string => `# The project's ${path}\n${text}`;

export const folderGuidance = (path: string, text: string): string =>
  `<notice>\nThe project's ${path}, which holds for the files of its folder:\n${text}\n</notice>`;

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { linux: "Linux", darwin: "macOS" };

/** The date is the user's own, and is written without `Intl`, which is slow to start. */
export const circumstances = (now: Date, branch: string | undefined): string =>
  `When this conversation began: date ${now.toDateString()}, system ${SYSTEMS[process.platform] ?? process.platform} ${process.arch}${branch ? `, git branch ${oneLine(branch, 100)}` : ""}.`;

export const fileTree = (lines: readonly string[]): string =>
  lines.length > 0 ? `The files then:\n${lines.join("\n")}` : "The folder had no visible files then.";

export const permissionsNow = (permitted: string): string =>
  `<notice>\nPermissions have changed. ${permitted}\n</notice>`;

export const NO_OUTPUT = "(no output)";

export const usersMessages = (texts: readonly string[]): string =>
  texts.length === 0
    ? ""
    : `The user's own words, oldest first:\n${texts.map((text) => `<request>\n${text}\n</request>`).join("\n")}`;

const MAX_ANSWER = 30_000;
const MAX_FILES = 30;

export const DELEGATE =
  "Give a self-contained job to a sub-agent with a fresh context, and get its report. tools: some of yours, by default those that only read. Calls in one reply run in parallel.";

export const SUBAGENT = `You are a sub-agent of Planproof: another agent has given you one job in the user's folder. Paths are relative to it.
Do that job and no more. You cannot ask anyone, so name what is missing instead. Only your last message is passed on: make it a complete and truthful report, in the language of the job.`;

export const notLendable = (name: string, lendable: readonly string[]): string =>
  `A sub-agent cannot have the tool ${JSON.stringify(name)}. Call delegate without tools, or with some of: ${lendable.join(", ")}.`;

/** The status comes first, so that nothing in the sub-agent's own words can pass for it. */
export function report({ status, reasons, filesChanged, answer }: Outcome): string {
  const more = filesChanged.length > MAX_FILES ? ` and ${filesChanged.length - MAX_FILES} more` : "";
  return [
    `Status, computed by the harness: ${status}`,
    ...reasons.map((reason) => `- ${reason}`),
    ...(filesChanged.length > 0 ? [`Files changed: ${filesChanged.slice(0, MAX_FILES).join(", ")}${more}`] : []),
    answer ? `The sub-agent's report:\n${clipMiddle(answer, MAX_ANSWER)}` : "The sub-agent gave no report.",
  ].join("\n");
}

export const attachedFile = (path: string, text: string): string =>
  `<attachment path=${JSON.stringify(path)}>\n${text.trimEnd()}\n</attachment>`;

export const usersCommand = (command: string, output: string, exitCode: number | null): string =>
  `The user ran a command:\n<command>${command}</command>\n<output exit_code="${exitCode}">\n${output}\n</output>`;

export const userStopped = (id: number, command: string): string =>
  `<notice>\nThe user stopped background command ${id}: ${command}\n</notice>`;

const MAX_WITNESSES = 100;

export const REFUTER_PERSONA = `Someone has changed a project to meet a request, and its checks pass. Try to show that the request is not met. You work in a scratch copy of the result. Use relative paths.
Split the request into its parts. For each, read the code and try it. Look for a part that was dropped, code that only fits the inputs of its tests, and cases that the request names and no test does.
Where a part is not met, call counter_example. Hold the change only to what the request says: not to your taste, not to one reading where two are fair, and not to a rare corner that its author would not have thought of. Much work is right, and then there is nothing to find.
End with one line for each part, and nothing else: the number of the listed witness that tests it, or none, then the request's exact words. For example:
[2] skip empty lines
[none] report the line number`;

export const PART = /^\W*?\[(\d+|none)\]:?[ \t]+(.+)$/gim;

export const COUNTER_EXAMPLE =
  "Offer a shell command that fails now, and would pass if the quoted words of the request were met. It is run twice, each time on a fresh copy, so the command must hold its own script. A later call with the same quote replaces it, and one that passes withdraws it.";

export const ATTEMPTS: Record<Attempt["is"], string> = {
  fails: "Kept: it failed twice. If this output shows a mistake of your own, call again with the same quote.",
  passes: "It passes, so there is no counter-example for these words.",
  not_quoted: "Not kept: the request does not have these words. Copy them exactly, and leave what it does not ask for.",
  cannot_pass: "Not kept: no change could make this command pass. Give valid bash whose exit code depends on the code.",
  did_not_run:
    "Not kept: it failed without testing anything. Mend its syntax, let it end in time, and have it write any file that it needs.",
  alters_code: "Not kept: it writes to a file of the change. Test the files as they are.",
};

export function assignment(request: string, diff: string, witnesses: readonly Witness[]): string {
  const listed = witnesses
    .slice(0, MAX_WITNESSES)
    .map(({ check, test, path }, at) => `[${at + 1}] ${test ? [test, path].filter(Boolean).join(", in ") : check}`);
  return [
    `<request>\n${request}\n</request>`,
    `<diff>\n${diff}</diff>`,
    `Witnesses, which fail without the change and pass with it:\n${listed.join("\n") || "none"}`,
    ...(witnesses[0] ? [`The first is run by: ${witnesses[0].check}`] : []),
  ].join("\n\n");
}

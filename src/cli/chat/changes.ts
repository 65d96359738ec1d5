// The commands about what a job changed: /diff, /undo and /commit.
import type { AgentEvent, EventOf } from "../../agent/events.ts";
import { endsTheJob } from "../../plan/outcome.ts";
import type { JobFiles } from "../../proof/job-files.ts";
import { renderVerdict } from "../../report/summary.ts";
import type { CommitFile, TimedChange } from "../../snapshot/commit.ts";
import { createShell } from "../../system/shell.ts";
import { fitted, widthOf } from "../../text/columns.ts";
import { type Language, messageOf, UserError } from "../../text/phrase.ts";
import { plainLine } from "../../text/plain.ts";
import { NO_STYLE } from "../../text/style.ts";
import { codeBlock, joined, linesBlock, patchBlock, textBlock } from "../../ui/chat/blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Block, Choice } from "../../ui/chat/view.ts";
import { renderUndo } from "../../ui/undo.ts";
import type { CommandContext } from "./conversation.ts";
import { editText, usersEditor } from "./editor.ts";
import { NO, say, YES } from "./person.ts";
import { asking, changePhrases as phrases } from "./phrases.ts";

const MAX_SUBJECT = 72;

function taskIn(argument: string, command: string): number | undefined {
  const [, digits] = /^(?:#|--task[ =])?(\d+)$/.exec(argument.normalize("NFKC").trim()) ?? [];
  if (argument && !digits) throw new UserError(phrases.taskUsage(command));
  return digits ? Number(digits) : undefined;
}

/** Asking the planner would take a first snapshot, and begin a journal, only to find nothing. */
const hasChanged = ({ session }: CommandContext): boolean =>
  session.events.some(({ type }) => type === "files_changed");

export async function diff(context: CommandContext, argument: string): Promise<void> {
  const task = taskIn(argument, "diff");
  const { patch } = hasChanged(context)
    ? await context.agent.withPlanner((planner) => planner.diff(task, context.isBusy()))
    : { patch: "" };
  if (patch) context.view.show(patchBlock(patch, context.look));
  else say(context, phrases.noChange);
}

export async function undo(context: CommandContext, argument: string): Promise<void> {
  const task = taskIn(argument, "undo");
  if (!hasChanged(context)) return say(context, phrases.noChange);
  const outcome = await context.agent.withPlanner((planner) => planner.undo(task));
  context.view.show(linesBlock(renderUndo(outcome, context.look.language)));
}

/** The latest job's own steps also have what its checks rewrote. Earlier jobs are known by their events. */
function changesOf(events: readonly AgentEvent[], { store, state }: JobFiles): TimedChange[] {
  const seen = events.filter((event) => event.type === "files_changed");
  const latest = state.job?.steps ?? [];
  const starts = latest.map((step) => seen.findLastIndex(({ before }) => before === step.before));
  const first = starts.find((place) => place >= 0) ?? seen.length;
  const time = (seen[first] ?? seen.at(-1))?.time ?? "";
  return [...seen.slice(0, first), ...latest.map((step) => ({ ...step, time }))].flatMap(({ before, after, time }) =>
    (before && after ? store.changes(before, after) : [])
      .filter(({ path }) => !store.entryAt(state.made, path))
      .map((change) => ({ ...change, time })),
  );
}

interface Job {
  request: string;
  end: EventOf<"turn_ended">;
}

/** The jobs whose work is in these files, each with its first request and its last outcome. */
function jobsBehind(events: readonly AgentEvent[], files: readonly CommitFile[]): Job[] {
  const since = new Map(files.map(({ path, since }) => [path, since]));
  const jobs = new Map<EventOf<"request">, Job>();
  let opening: EventOf<"request"> | undefined;
  for (const event of events) {
    if (event.type === "request") opening ??= event;
    if (event.type !== "turn_ended" || !opening) continue;
    const { filesChanged, status } = event.outcome;
    if (filesChanged.some((path) => (since.get(path) ?? "~") <= event.time))
      jobs.set(opening, { request: opening.typed ?? opening.text, end: event });
    if (endsTheJob(status)) opening = undefined;
  }
  return [...jobs.values()];
}

/** The first that fits of: the only task, the request's first sentence, all tasks, the first task. */
function subjectOf(job: Job | undefined): string {
  const tasks = job?.end.outcome.tasks.flatMap(({ status, text }) => (status === "completed" ? text : [])) ?? [];
  const sentence = job?.request.split(/\n|(?<=[.?!])\s|(?<=[。？！])/)[0];
  const subjects = [tasks.length === 1 && tasks[0], sentence, tasks.join("; "), tasks[0]].flatMap((text) =>
    text ? plainLine(text, 1000).replace(/[.。]$/, "") : [],
  );
  return subjects.find((text) => widthOf(text) <= MAX_SUBJECT) ?? fitted(subjects[0] ?? "", MAX_SUBJECT);
}

/** The proof is about the files as they were checked, so the message says where the commit has others. */
function messageFor(events: readonly AgentEvent[], files: readonly CommitFile[], language: Language): string[] {
  const jobs = jobsBehind(events, files);
  const checkedAt = jobs.at(-1)?.end.time ?? "";
  const undone = events.flatMap((event) => (event.type === "undone" && event.time > checkedAt ? event.paths : []));
  const edited = new Set([...files.flatMap((file) => (file.isEditedSince ? file.path : [])), ...undone]);
  const partial = files.flatMap(({ path, usersEdits }) => (usersEdits === "left_out" && !edited.has(path) ? path : []));
  return [
    subjectOf(jobs[0]) || phrases.usualSubject[language],
    ...jobs.map(({ end }) => renderVerdict(end.outcome, NO_STYLE, language).join("\n")),
    ...(edited.size > 0 ? [phrases.editedSince([...edited])[language]] : []),
    ...(partial.length > 0 ? [phrases.checkedWithEdits(partial)[language]] : []),
  ];
}

/** The message as the person has accepted it, or undefined. */
async function agreeOn(
  context: CommandContext,
  files: readonly CommitFile[],
  proposed: string,
): Promise<string | undefined> {
  const { view, look, signal } = context;
  const { language, style } = look;
  const choices: Choice<"commit" | "edit" | "no">[] = [
    { label: phrases.commit[language], value: "commit", words: YES },
    { label: asking.edit(brief(usersEditor()))[language], value: "edit", words: ["e", "edit"] },
    { label: phrases.doNotCommit[language], value: "no", words: NO },
  ];
  const rows = files.map(({ path, usersEdits }) =>
    [`  ${brief(path)}`, ...(usersEdits ? [style("yellow", phrases.usersEdits[usersEdits][language])] : [])].join("  "),
  );
  const shown = (message: string): Block =>
    joined(
      linesBlock([style("yellow", phrases.files[language]), ...rows, style("yellow", phrases.message[language])]),
      codeBlock(message.trimEnd(), look),
    );
  let [message, about] = [proposed, shown(proposed)];
  while (message.trim()) {
    const answer = await view.choose({ about, title: phrases.question[language], choices }, signal);
    if (answer !== "edit") return answer === "commit" ? message : undefined;
    try {
      message = await view.lend(() => editText(message, "COMMIT_EDITMSG", signal));
      about = shown(message);
    } catch (error) {
      signal.throwIfAborted();
      about = textBlock(messageOf(error, language), look, "red");
    }
  }
  return undefined;
}

export async function commit(context: CommandContext, subject: string): Promise<void> {
  const { agent, session, view, look, signal } = context;
  if (!hasChanged(context)) return say(context, phrases.noChange);
  const { commitFiles, planCommit } = await import("../../snapshot/commit.ts");
  const plan = (): Promise<CommitFile[]> =>
    agent.withPlanner(async ({ prover }) => {
      const jobFiles = await prover.open();
      return planCommit(jobFiles, changesOf(session.events, jobFiles));
    });
  const files = await plan();
  if (files.length === 0) return say(context, phrases.nothingToCommit);
  const [usual, ...proof] = messageFor(session.events, files, look.language);
  const message = await agreeOn(context, files, `${[subject || usual, ...proof].join("\n\n")}\n`);
  if (message === undefined) return say(context, phrases.notCommitted, "dim");
  // The person may have saved or staged one of the files while the question was open.
  if (JSON.stringify(await plan()) !== JSON.stringify(files)) throw new UserError(phrases.changedMeanwhile);
  const { paths, secrets } = agent.workspace;
  const shell = createShell({ cwd: paths.root, secrets });
  const output = await commitFiles({ root: paths.root, shell }, files, message, signal);
  view.show(textBlock(output.trimEnd(), look, "green"));
}

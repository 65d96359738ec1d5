// What a person can put before the model besides words: files, a command's output and saved commands.
import { createPaths } from "../../access/paths.ts";
import type { Said } from "../../agent/events.ts";
import { usersCommand } from "../../agent/wording.ts";
import { expandCommand, type SavedCommand } from "../../assistant/commands.ts";
import { LONGEST_TIMER_MS } from "../../system/async.ts";
import { UserError } from "../../text/phrase.ts";
import { visibleEntries } from "../../tools/visible-files.ts";
import { outputBlock } from "../../ui/chat/blocks.ts";
import { exitBlock } from "../../ui/chat/event-blocks.ts";
import { withUsersShell } from "../users-shell.ts";
import type { CommandContext } from "./conversation.ts";
import { commandPhrases } from "./phrases.ts";

const OWN_OUTPUT_LINES = 30;
const LISTING = { maxPaths: 50_000, maxMs: 1000, keptMs: 5000 };

/** The paths that `@` offers, the shallowest first. One listing serves for the keys of one name. */
export function fileLister(folder: string): () => Promise<string[]> {
  let last: { at: number; paths: Promise<string[]> } | undefined;
  async function list(): Promise<string[]> {
    const found: string[] = [];
    try {
      const paths = createPaths(folder);
      const limits = { glob: undefined, signal: AbortSignal.timeout(LISTING.maxMs) };
      for await (const { path, kind } of visibleEntries(paths, paths.resolve(".", "read"), limits))
        if (found.push(kind === "folder" ? `${path}/` : path) >= LISTING.maxPaths) break;
    } catch {
      // What was found in time is still worth offering.
    }
    return found;
  }
  return () => {
    if (!last || performance.now() - last.at > LISTING.keptMs) last = { at: performance.now(), paths: list() };
    return last.paths;
  };
}

/** The message for what was typed. Only the person's own mentions are attached, never those of a saved command. */
export async function messageFrom(
  { agent, signal }: CommandContext,
  typed: string,
  saved?: { command: SavedCommand; argument: string },
): Promise<Said> {
  const { attachAll } = await import("../../agent/attachments.ts");
  const attachments = await attachAll(agent.workspace, typed, signal);
  const attached = attachments.flatMap((each) => ("note" in each ? each : []));
  for (const each of attachments)
    if ("fault" in each) throw new UserError(commandPhrases.notAttached(each.path, each.fault));
  const skill = saved?.command.skill;
  if (skill?.opensFolder) agent.workspace.paths.allowReading(skill.folder);
  return {
    ...(saved ? { text: expandCommand(saved.command, saved.argument), typed } : { text: typed }),
    attached: attached.map(({ path }) => path),
    notes: attached.map(({ note }) => note),
    images: attached.flatMap(({ images }) => images),
  };
}

/** `!command`. It is the person's own: it needs no permission, and what it changes is not the model's doing. */
export async function runOwnCommand(
  { session, settings, view, look, signal }: CommandContext,
  command: string,
): Promise<void> {
  if (!command) throw new UserError(commandPhrases.shellUsage);
  const { output, exitCode } = await withUsersShell(settings, (shell) =>
    shell.run(command, { signal, timeoutMs: LONGEST_TIMER_MS }),
  );
  view.show(outputBlock(output, look, OWN_OUTPUT_LINES));
  view.show(exitBlock(exitCode ?? 0, look));
  session.share(usersCommand(command, output.trimEnd(), exitCode));
}

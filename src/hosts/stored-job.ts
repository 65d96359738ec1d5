// The planner of a conversation that is not open, be it Planproof's own or another agent's.
import { resolve } from "node:path";
import { stamped } from "../agent/events.ts";
import { createRecorder } from "../agent/recorder.ts";
import { readConversation } from "../agent/stored.ts";
import { findJournal, type JournalFile, listJournals } from "../journal/find.ts";
import { mayHaveField, peekHeader, readHeader } from "../journal/read.ts";
import { openJournal } from "../journal/write.ts";
import { openMirror } from "../plan-file/mirror.ts";
import type { PlannerEvent } from "../planner/options.ts";
import { type FullPlanner, openPlanner } from "../planner/planner.ts";
import { undoing } from "../proof/phrases.ts";
import { type Language, UserError } from "../text/phrase.ts";
import { presentWorkspace, withConversation } from "./hooks/conversation.ts";
import { HOSTS } from "./hooks/host.ts";
import { sessionOf } from "./hooks/places.ts";

export interface JobPlace {
  home: string;
  workspace: string;
  language: Language;
  secrets: readonly string[];
}

/** The conversation of this id, or else the latest in the workspace in which a file changed. */
export function findJob({ home, workspace }: JobPlace, id: string | undefined): JournalFile {
  const hasJob = ({ path }: JournalFile): boolean =>
    peekHeader(path).cwd === workspace && mayHaveField(path, "files_changed");
  const found = id === undefined ? listJournals(home).find(hasJob) : findJournal(home, id);
  if (!found) throw new UserError(undoing.nothing);
  return found;
}

/** Lends the planner as it was stored, to look at. Its conversation may be going on meanwhile. */
export function storedPlanner({ home, language, secrets }: JobPlace, { id, path }: JournalFile): FullPlanner {
  const { header, planner: state } = readConversation(path, secrets);
  const cwd = presentWorkspace(home, id, secrets) ?? header.cwd;
  return openPlanner({ cwd, language, state }, { conversation: { home, id }, exclude: [home] });
}

/** Lends the planner for a move of the user's, and stores what that changes. */
export async function withStoredPlanner<Value>(
  { home, language, secrets }: JobPlace,
  { id, path }: JournalFile,
  move: (planner: FullPlanner) => Promise<Value>,
): Promise<Value> {
  const { cwd, host: name } = readHeader(path);
  const host = HOSTS.find((each) => each === name);
  if (host) {
    const place = { session: sessionOf(host, id), workspace: cwd };
    return withConversation({ host, home, language, secrets, terms: {} }, place, ({ planner }) => move(planner));
  }
  const journal = await openJournal(home, { id, cwd });
  try {
    const state = readConversation(path, secrets).planner;
    const recorder = createRecorder(journal, secrets);
    const onEvent = (event: PlannerEvent): void => recorder.record(stamped(event), planner.save());
    // The boxes of a plan file outrank its tasks, so they follow those that are opened again. The file may be gone.
    const file = typeof state?.planFile === "string" ? state.planFile : undefined;
    const mirror = file && (await openMirror(resolve(cwd, file), () => {}).catch(() => undefined));
    const planFile = mirror ? { path: file, tick: mirror.tick } : undefined;
    const planner = openPlanner(
      { cwd, language, state, onEvent },
      { conversation: { home, id }, exclude: [home], planFile },
    );
    const value = await move(planner);
    recorder.settle(planner.save());
    return value;
  } finally {
    journal.close();
  }
}

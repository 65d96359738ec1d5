import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { type BareEvent, failedOutcome, stamped } from "../../agent/events.ts";
import { createRecorder } from "../../agent/recorder.ts";
import { type Journal, openJournal } from "../../journal/write.ts";
import { type FullPlanner, openPlanner } from "../../planner/planner.ts";
import { writePrivately } from "../../system/atomic-write.ts";
import { jsonWithoutKeys, withKeys } from "../../system/secrets.ts";
import { parseJson, versionOf } from "../../text/json.ts";
import { codeOf, messageOf, UserError } from "../../text/phrase.ts";
import { type HostSetup, longestStep } from "./host.ts";
import type { HookInput } from "./input.ts";
import { phrases } from "./phrases.ts";
import { conversationId, statePath } from "./places.ts";
import { termsIn } from "./terms.ts";
import { followed, leftSchema } from "./work-trees.ts";

const VERSION = 1;

const stateSchema = z.object({
  version: z.literal(VERSION),
  workspace: z.string(),
  left: z.optional(leftSchema),
  /** Absent between turns. */
  turn: z.optional(
    z.object({
      rounds: z.number(),
      /** The ids of calls whose result is in the journal already. */
      refused: z.array(z.string()),
      /** The ids of changing calls that have not ended, or may have left a process behind. */
      running: z.optional(z.array(z.string())),
    }),
  ),
  planner: z.looseObject({ version: z.number() }),
  /** The journal's size when it held this very planner. A step that was killed leaves it longer. */
  journalSize: z.optional(z.number()),
});

type State = z.infer<typeof stateSchema>;

/** A host's conversation, for as long as this process holds its lock. */
export interface HostSession {
  readonly id: string;
  readonly workspace: string;
  readonly planner: FullPlanner;
  turn: State["turn"];
  record(event: BareEvent): void;
}

function readState(path: string, secrets: readonly string[]): State | undefined {
  let value: unknown;
  try {
    value = parseJson(withKeys(readFileSync(path, "utf8"), secrets));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
  if (versionOf(value) > VERSION) throw new UserError(phrases.newerState(path, versionOf(value), VERSION));
  const { data } = stateSchema.safeParse(value);
  if (!data) throw new UserError(phrases.damagedState(path));
  return data;
}

/** Where a host's conversation works now, which may be another work tree than it began in. */
export const presentWorkspace = (home: string, id: string, secrets: readonly string[]): string | undefined =>
  readState(statePath(home, id), secrets)?.workspace;

/** The state lies in a small file beside the journal, so that no step has to read the whole conversation. */
function restore(
  setup: HostSetup,
  id: string,
  start: string,
  journal: Journal,
  input?: HookInput,
): HostSession & { save(): void } {
  const { home, language, secrets } = setup;
  // The goal is set when a turn starts, so that a server which predates a new installation cannot add its own.
  const { until: _, ...terms } = setup.terms;
  const path = statePath(home, id);
  const stored = readState(path, secrets);
  const state = stored && input ? followed(stored, input) : stored;
  const workspace = state?.workspace ?? start;
  let planner: FullPlanner;
  try {
    planner = openPlanner(
      {
        proof: state ? undefined : "standard",
        ...termsIn(terms),
        cwd: workspace,
        attended: true,
        language,
        state: state?.planner,
        onEvent: record,
      },
      { conversation: { home, id }, exclude: [home], isBusy: () => Boolean(conversation.turn?.running?.length) },
    );
  } catch (error) {
    throw state && error instanceof UserError ? new UserError(phrases.damagedState(path, error.phrase)) : error;
  }
  const recorder = createRecorder(journal, secrets, state?.journalSize === journal.size() ? state.planner : undefined);
  const conversation: HostSession & { save(): void } = { id, workspace, planner, turn: state?.turn, record, save };

  function save(): void {
    const saved = planner.save();
    recorder.catchUp(saved);
    const now: State = {
      version: VERSION,
      workspace,
      left: state?.left,
      turn: conversation.turn,
      planner: saved,
      journalSize: journal.size(),
    };
    writePrivately(path, jsonWithoutKeys(now, secrets));
  }

  function record(event: BareEvent): void {
    recorder.record(stamped(event), planner.save());
    // A check is where a host runs out of time, or a person of patience, and the process is killed.
    if (event.type === "check_started" || event.type === "undone") save();
    if (event.type === "turn_ended") recorder.settle(planner.save());
  }

  return conversation;
}

/**
 * Runs one step on a conversation, alone: hosts run tools and hooks side by side. `workspace` counts only for a
 * conversation that begins here. With `endsTurn`, a failure becomes the turn's outcome, so no older one stands for it.
 */
export async function withConversation<Value>(
  setup: HostSetup,
  {
    session,
    workspace,
    endsTurn,
    input,
  }: { session: string; workspace: string; endsTurn?: boolean; input?: HookInput },
  step: (conversation: HostSession) => Promise<Value>,
): Promise<Value> {
  const { home, host, terms, language, secrets } = setup;
  const id = conversationId(host, session);
  const journal = await openJournal(home, { id, cwd: workspace, host }, { waitMs: longestStep(terms) * 1000 });
  try {
    const conversation = restore(setup, id, workspace, journal, input);
    try {
      return await step(conversation);
    } finally {
      conversation.save();
    }
  } catch (error) {
    if (endsTurn) {
      const outcome = { ...failedOutcome(messageOf(error, language)), conversation: id };
      journal.append(jsonWithoutKeys(stamped({ type: "turn_ended", outcome }), secrets));
    }
    throw error;
  } finally {
    journal.close();
  }
}

import { answerOpenCalls } from "../loop/calls.ts";
import { type Image, imageOf, MAX_IMAGE_BYTES } from "../models/image.ts";
import { redact } from "../system/secrets.ts";
import { UserError } from "../text/phrase.ts";
import { eventsOf, failedOutcome, type Outcome, type Said } from "./events.ts";
import type { RequestOptions } from "./options.ts";
import { phrases } from "./phrases.ts";
import { createRecorder } from "./recorder.ts";
import { permissionsNotice, type Session } from "./session.ts";
import { beginTurn, failure, outcomeOf, playTurn, type Turn } from "./turn.ts";

/** Opens the journal, if there is to be one, and lets it catch up. */
export async function startRecording(session: Session): Promise<void> {
  const journal = await session.conversation.journal();
  if (journal) session.recorder ??= createRecorder(journal, session.workspace.secrets);
  for (const bare of session.pending.splice(0)) session.emit(bare);
  answerOpenCalls(session.thread);
}

/** A journal must stay readable, whatever a program or an editor hands in as an image. */
function checked({ data }: Image): Image {
  const bytes = Buffer.from(String(data), "base64");
  const image = bytes.length <= MAX_IMAGE_BYTES && imageOf(bytes);
  if (!image) throw new UserError(phrases.badImage(MAX_IMAGE_BYTES / 2 ** 20));
  return image;
}

export const withoutKeys = ({ text, typed, notes, images, attached }: Said, secrets: readonly string[]): Said => ({
  text: redact(text, secrets),
  typed: typed && redact(typed, secrets),
  notes: notes?.map((note) => redact(note, secrets)),
  images,
  attached,
});

async function open(session: Session, message: Said): Promise<void> {
  const { conversation, thread, planner, workspace, emit } = session;
  if (session.options.maxCost !== undefined && (await thread.model.hasPrice?.()) === false)
    throw new UserError(phrases.noPrice(thread.model.name));
  await startRecording(session);
  emit({ type: "turn_started", conversation: conversation.id, model: thread.model.name, goal: [...planner.goal] });
  for (const event of eventsOf(withoutKeys(message, workspace.secrets))) emit(event);
  const permissions = permissionsNotice(session);
  const notes = [permissions !== session.toldPermissions && permissions, await planner.startTurn()].filter(Boolean);
  session.toldPermissions = permissions;
  if (notes.length > 0) emit({ type: "note", text: notes.join("\n") });
}

export interface Interruption extends RequestOptions, Omit<Said, "text"> {
  /** What the process will exit with for the signal that it got, so that the journal can say the same. */
  exitCode?(): number | undefined;
}

async function close(session: Session, turn: Turn, interrupt: Interruption): Promise<Outcome> {
  const outcome = await outcomeOf(turn, session.planner, session.conversation.id);
  if (outcome.status === "interrupted") outcome.exitCode = interrupt.exitCode?.() ?? outcome.exitCode;
  session.emit({ type: "turn_ended", outcome });
  return outcome;
}

/** Plays one turn. Whatever goes wrong in it, a full disk included, is an outcome with the status `error`. */
export async function answerRequest(session: Session, request: string, interrupt: Interruption): Promise<Outcome> {
  if (!request.trim()) throw new UserError(phrases.emptyRequest);
  const images = interrupt.images?.map(checked) ?? [];
  const turn = beginTurn(session.options, interrupt.signal);
  session.turn = turn;
  let outcome: Outcome | undefined;
  try {
    await open(session, { ...interrupt, text: request, images });
    await playTurn(turn, session);
    outcome = await close(session, turn, interrupt);
    session.recorder?.settle(session.planner.save());
    return outcome;
  } catch (error) {
    const { reason } = failure(session.options, error);
    if (!outcome) return { ...failedOutcome(reason), rounds: turn.rounds, usage: turn.usage };
    return {
      ...outcome,
      status: "error",
      exitCode: 1,
      reasons: [...new Set([reason, ...outcome.reasons])],
      findings: [...failedOutcome(reason).findings, ...outcome.findings],
    };
  } finally {
    turn.end();
    session.turn = undefined;
  }
}

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { isInside } from "../../system/real-path.ts";
import { isRecord, parseJson, sortKeys } from "../../text/json.ts";
import { codeOf } from "../../text/phrase.ts";
import { HOSTS, type Host } from "./host.ts";

const VERSION = 1;

/** A call that the host never passed on leaves its ticket behind. One that awaits a person's approval needs it. */
const MAX_AGE_MS = 24 * 3600 * 1000;

/** Without ids only the arguments tie a call to a ticket, and a later call of any client may have the same. */
const MAX_AGE_WITHOUT_ID_MS = 10 * 60 * 1000;

/** MCP does not say which conversation a call comes from. The hook before it knows, and leaves this for the server. */
export interface Ticket {
  host: Host;
  session: string;
  workspace: string;
  callId: string;
  /** The tool's name and its arguments. */
  call: string;
}

/** What the server knows of a call. Hosts differ in which of these they pass on. */
export type CallClues = Pick<Ticket, "call"> & Partial<Pick<Ticket, "session" | "callId" | "workspace">>;

const folderIn = (home: string): string => join(home, "hosts", `tickets-v${VERSION}`);

export const describeCall = (name: string, input: unknown): string => JSON.stringify([name, input ?? {}], sortKeys);

export function leaveTicket(home: string, ticket: Ticket): void {
  const folder = folderIn(home);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `${Date.now()}-${process.pid}`);
  writeFileSync(path, JSON.stringify(ticket), { mode: 0o600 });
  renameSync(path, `${path}.json`);
}

/** Other servers take tickets from the same folder, so any file may be gone at any moment. */
function unlessGone<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function readTicket(path: string): (Ticket & { ageMs: number }) | undefined {
  const ageMs = Date.now() - statSync(path).mtimeMs;
  if (ageMs > MAX_AGE_MS) return void rmSync(path);
  const value = path.endsWith(".json") ? parseJson(readFileSync(path, "utf8")) : undefined;
  if (!isRecord(value)) return undefined;
  const { session, workspace, callId, call } = value;
  const host = HOSTS.find((name) => name === value.host);
  const isWhole =
    typeof session === "string" &&
    typeof workspace === "string" &&
    typeof callId === "string" &&
    typeof call === "string";
  return host && isWhole ? { host, session, workspace, callId, call, ageMs } : undefined;
}

function fits(ticket: Ticket & { ageMs: number }, clues: CallClues): boolean {
  if (clues.callId && ticket.callId) return clues.callId === ticket.callId;
  const isHere = clues.workspace !== undefined && isInside(ticket.workspace, clues.workspace);
  return isHere && ticket.call === clues.call && ticket.ageMs < MAX_AGE_WITHOUT_ID_MS;
}

/** Some model servers number their calls, so two conversations can have the same id in flight. */
const likeness = (ticket: Ticket, clues: CallClues): number =>
  4 * Number(ticket.session === clues.session) +
  2 * Number(ticket.call === clues.call) +
  Number(ticket.workspace === clues.workspace);

/** Takes the ticket that fits best, and of equals the newest. No two servers get the same one. */
export function takeTicket(home: string, clues: CallClues): Ticket | undefined {
  const folder = folderIn(home);
  const candidates = (existsSync(folder) ? readdirSync(folder) : [])
    .sort()
    .reverse()
    .flatMap((name) => {
      const ticket = unlessGone(() => readTicket(join(folder, name)));
      return ticket && fits(ticket, clues) ? { path: join(folder, name), ticket } : [];
    })
    .sort((a, b) => likeness(b.ticket, clues) - likeness(a.ticket, clues));
  return candidates.find(({ path }) => unlessGone(() => unlinkSync(path) ?? true))?.ticket;
}

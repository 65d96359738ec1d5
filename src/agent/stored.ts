import { type JournalHeader, readJournal } from "../journal/read.ts";
import type { SavedPlanner } from "../planner/options.ts";
import { isRecord } from "../text/json.ts";
import { isEvent, isEventType } from "./event-schema.ts";
import type { AgentEvent } from "./events.ts";

export interface StoredConversation {
  header: JournalHeader;
  events: AgentEvent[];
  /** The planner as it was at the last line. */
  planner: SavedPlanner | undefined;
}

/** Reads a journal whole. A type of event that a later release added is passed over. */
export function readConversation(path: string): StoredConversation {
  const events: AgentEvent[] = [];
  const fields: Record<string, unknown> = {};
  const header = readJournal(path, ({ planner, ...record }) => {
    if (isRecord(planner)) Object.assign(fields, planner);
    const { type } = record.type === "subagent" && isRecord(record.event) ? record.event : record;
    if (!isEventType(type)) return typeof type === "string";
    return isEvent(record) && events.push(record) > 0;
  });
  const { version } = fields;
  return { header, events, planner: typeof version === "number" ? { ...fields, version } : undefined };
}

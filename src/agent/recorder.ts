import type { Journal } from "../journal/write.ts";
import type { SavedPlanner } from "../planner/options.ts";
import { redact } from "../system/secrets.ts";
import type { AgentEvent } from "./events.ts";

/** Methods throw a `UserError` when the journal cannot be written. */
export interface Recorder {
  /** Writes the event and, on the same line, the planner's fields that changed: a crash cannot part the two. */
  record(event: AgentEvent, planner: SavedPlanner): void;
  /** Stores a change to the planner that no event goes with, and syncs. */
  settle(planner: SavedPlanner): void;
}

/** `stored` is the planner as the journal already has it, if the very same objects are still at hand. */
export function createRecorder(journal: Journal, secrets: readonly string[], stored?: SavedPlanner): Recorder {
  let last = stored;

  function changesIn(planner: SavedPlanner): Record<string, unknown> | undefined {
    const changed = planner === last ? [] : Object.entries(planner).filter(([field, value]) => value !== last?.[field]);
    last = planner;
    return changed.length > 0 ? Object.fromEntries(changed) : undefined;
  }

  /** A kill between `plan_cleared` and the outcome that follows it would lose the finished plan, so they go out together. */
  let held: object[] = [];

  function append(line: object): void {
    const lines = [...held, line].map((each) => JSON.stringify(each));
    held = [];
    journal.append(redact(lines.join("\n"), secrets));
  }

  return {
    record(event, planner): void {
      const { type } = event.type === "subagent" ? event.event : event;
      if (event.type === "plan_cleared") held.push(event);
      else if (type !== "text") append({ ...event, planner: changesIn(planner) });
    },
    settle(planner): void {
      const changes = changesIn(planner);
      if (changes) append({ type: "state", time: new Date().toISOString(), planner: changes });
      journal.sync();
    },
  };
}

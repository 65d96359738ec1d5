import { editsBetween, isSame, patched } from "../journal/patch.ts";
import type { Journal } from "../journal/write.ts";
import type { SavedPlanner } from "../planner/options.ts";
import { jsonWithoutKeys } from "../system/secrets.ts";
import type { AgentEvent } from "./events.ts";

/** Methods throw a `UserError` when the journal cannot be written. */
export interface Recorder {
  /** Writes the event and, on the same line, what changed in the planner: a crash cannot part the two. */
  record(event: AgentEvent, planner: SavedPlanner): void;
  /** Stores a change to the planner that no event goes with. */
  catchUp(planner: SavedPlanner): void;
  /** Catches up, and syncs. */
  settle(planner: SavedPlanner): void;
}

/** `stored` is the planner exactly as the journal has it. Without it, the first line holds the whole planner. */
export function createRecorder(journal: Journal, secrets: readonly string[], stored?: SavedPlanner): Recorder {
  // A journal goes on in the format that it began in, so the release that began it can still read it.
  const takesPatches = journal.version > 1;
  let last = stored;
  /** What a reader has by now. It is a copy, so that a part which the planner mutates is still seen to differ. */
  let known: Record<string, unknown> | undefined = stored;

  function changesIn(planner: SavedPlanner): object | undefined {
    const fields = Object.keys({ ...last, ...planner }).filter((field) => planner[field] !== last?.[field]);
    last = planner;
    const patch = known
      ? fields.flatMap((field) => [...editsBetween(known?.[field], planner[field], [field])])
      : [{ at: [], set: planner }];
    if (patch.length === 0) return undefined;
    known = patched(known ?? {}, JSON.parse(JSON.stringify(patch)));
    return takesPatches ? { patch } : { planner: Object.fromEntries(fields.map((field) => [field, planner[field]])) };
  }

  /** The reader takes the plan from the planner, unless the line has its own. */
  const withoutPlan = (event: AgentEvent, planner: SavedPlanner): object =>
    takesPatches && event.type === "plan_changed" && isSame(event.tasks, planner.tasks)
      ? { ...event, tasks: undefined }
      : event;

  /** A kill between `plan_cleared` and the outcome that follows it would lose the finished plan, so they go out together. */
  let held: object[] = [];

  function append(line: object): void {
    const lines = [...held, line].map((each) => jsonWithoutKeys(each, secrets));
    held = [];
    journal.append(lines.join("\n"));
  }

  function catchUp(planner: SavedPlanner): void {
    const changes = changesIn(planner);
    if (changes) append({ type: "state", time: new Date().toISOString(), ...changes });
  }

  return {
    record(event, planner): void {
      const { type } = event.type === "subagent" ? event.event : event;
      if (event.type === "plan_cleared") held.push(event);
      else if (type !== "text") append({ ...withoutPlan(event, planner), ...changesIn(planner) });
    },
    catchUp,
    settle(planner): void {
      catchUp(planner);
      journal.sync();
    },
  };
}

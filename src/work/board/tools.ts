import * as z from "zod/mini";
import { holdsSecret, redact } from "../../system/secrets.ts";
import { messageOf } from "../../text/phrase.ts";
import { defineTool } from "../../tools/arguments.ts";
import type { Tool } from "../../tools/tool.ts";
import {
  ADD_DESCRIPTION,
  added,
  CHECK_HOLDS_KEY,
  LIST_DESCRIPTION,
  moreTasks,
  NO_TASKS,
  notAdded,
  taskLine,
} from "../wording.ts";
import { type BoardPlace, withBoard } from "./board.ts";
import { addTask, type Draft, vetDraft } from "./edits.ts";

const PAGE = 50;

export interface BoardToolOptions extends BoardPlace {
  /** Values to keep off the board. */
  secrets?: readonly string[];
}

function listTool(place: BoardPlace): Tool {
  return defineTool({
    name: "board_list",
    description: LIST_DESCRIPTION,
    effect: "read",
    input: z.object({ all: z.optional(z.boolean()), offset: z.optional(z.int().check(z.minimum(0))) }),
    example: {},
    async run({ all, offset = 0 }): Promise<string> {
      const tasks = await withBoard(place, (board) => board.read((each) => (all ? each.all() : each.open())));
      const rest = tasks.slice(offset);
      const more = rest.length > PAGE ? [moreTasks(rest.length - PAGE, offset + PAGE)] : [];
      return [...rest.slice(0, PAGE).map(taskLine), ...more].join("\n") || NO_TASKS;
    },
  });
}

function addTool({ secrets = [], ...place }: BoardToolOptions): Tool {
  function clean(draft: Draft): Draft {
    // Masked, it would be another command.
    if (holdsSecret(draft.check ?? "", secrets)) throw new Error(notAdded(CHECK_HOLDS_KEY));
    return { ...draft, text: redact(draft.text, secrets), check: draft.check?.trim() || undefined };
  }
  const refuse = (error: unknown): never => {
    throw new Error(notAdded(messageOf(error)), { cause: error });
  };
  return defineTool({
    name: "board_add",
    description: ADD_DESCRIPTION,
    effect: "write",
    input: z.object({ text: z.string(), check: z.optional(z.string()), after: z.optional(z.array(z.int())) }),
    example: { text: "Add a parser", check: "npm test", after: [1] },
    // A worker will run the check with no one to ask, so this is the moment for permission.
    async preview(input) {
      const draft = clean(input);
      await withBoard(place, (board) => vetDraft(board, draft)).catch(refuse);
      return draft.check === undefined ? undefined : { kind: "check", command: draft.check };
    },
    run: (input) => withBoard(place, (board) => addTask(board, clean(input), "model")).then(added, refuse),
  });
}

/** Tools to read the board and add to it. Each call opens the board afresh, so there is nothing to close. */
export const boardTools = (options: BoardToolOptions): Tool[] => [listTool(options), addTool(options)];

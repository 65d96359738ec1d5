import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import type { Background } from "../system/background.ts";
import { defineTool } from "./arguments.ts";
import type { Tool } from "./tool.ts";
import * as wording from "./wording.ts";

/** A server that has just started has said nothing yet, and waiting for it here saves the model a round. */
const WAIT_MS = 3000;
const POLL_MS = 200;

/** It counts as reading, so that clearing up after a finished plan needs no new task and voids no pass. */
export function processTool(background: Background): Tool {
  const find = (id: number): ReturnType<Background["list"]>[number] => {
    const all = background.list();
    const found = all.find((each) => each.id === id);
    if (!found) throw new Error(wording.noSuchProcess(id, all));
    return found;
  };
  return defineTool({
    name: "process",
    description: wording.descriptions.process,
    effect: "read",
    input: z.object({ id: z.optional(z.int()), stop: z.optional(z.boolean()) }),
    example: { id: 1 },
    async run({ id, stop }, { signal }): Promise<string> {
      if (id === undefined && stop) throw new Error(wording.stopNeedsId(background.list()));
      if (id === undefined) return wording.processList(background.list());
      if (stop) await background.stop(id);
      let output = background.takeUnread(id);
      for (let waited = 0; !output && waited < WAIT_MS && find(id).pids.length > 0; waited += POLL_MS) {
        await sleep(POLL_MS, undefined, { signal });
        output = background.takeUnread(id);
      }
      return wording.processOutput(find(id), output);
    },
  });
}

import * as z from "zod/mini";
import type { BareEvent } from "../agent/events.ts";
import { PLAN_ONLY } from "../planner/wording.ts";
import { redact } from "../system/secrets.ts";
import { defineTool } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";
import { type Memory, profilePath } from "./memory.ts";
import { RECALL_DESCRIPTION, SAVE_DESCRIPTION, saved } from "./wording.ts";

/** To the plan this is no changing tool: the profile is no part of the workspace, and a save voids no proof. */
export const saveProfileTool = (memory: Memory, planOnly: boolean, emit: (bare: BareEvent) => void): Tool =>
  defineTool({
    name: "save_user_profile",
    description: SAVE_DESCRIPTION,
    effect: "read",
    input: z.object({ section: z.string().check(z.maxLength(200)), content: z.string() }),
    example: { section: "Tools", content: "Uses pnpm" },
    async run(input, { signal }): Promise<string> {
      if (planOnly) throw new Error(PLAN_ONLY);
      const { saveSection } = await import("./user-notes.ts");
      const [title, text] = [redact(input.section, memory.secrets), redact(input.content, memory.secrets)];
      const { section, content, previous } = await saveSection(profilePath(memory), title, text, signal);
      emit({ type: "memory_saved", section, content });
      return saved(section, content, previous);
    },
  });

export const recallTool = (memory: Memory): Tool =>
  defineTool({
    name: "recall_memory",
    description: RECALL_DESCRIPTION,
    effect: "read",
    input: z.object({ topic: z.string().check(z.maxLength(1000)) }),
    example: { topic: "weekly meeting" },
    run: async ({ topic }, { signal }) => (await import("./recall.ts")).recall(memory, topic, signal),
  });

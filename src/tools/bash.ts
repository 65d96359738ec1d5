import * as z from "zod/mini";
import type { Shell } from "../system/shell.ts";
import { defineTool } from "./arguments.ts";
import type { Tool } from "./tool.ts";
import { leftInBackground } from "./wording.ts";

const DEFAULT_TIMEOUT_S = 120;

/** `hasProcessTool` says whether the model can be pointed to that tool. */
export function bashTool(shell: Shell, hasProcessTool: () => boolean): Tool {
  return defineTool({
    name: "bash",
    description: "Run a command in a new shell in the workspace. No stdin.",
    effect: "run",
    input: z.object({
      command: z.string().check(z.minLength(1)),
      timeout_s: z.optional(z.number().check(z.minimum(0))),
    }),
    example: { command: "ls -l" },
    preview: ({ command }) => ({ kind: "command", command }),
    async run({ command, timeout_s }, { signal }): Promise<string> {
      const seconds = timeout_s || DEFAULT_TIMEOUT_S;
      const result = await shell.run(command, { timeoutMs: seconds * 1000, signal, keepBackground: true });
      const output = result.output.trimEnd() || "(no output)";
      if (result.timedOut)
        throw new Error(
          `The command timed out after ${seconds} s. Give a larger timeout_s, or start a server in the background with &. Output so far:\n${output}`,
        );
      const { exitCode, backgroundId: id } = result;
      const ending = [exitCode !== 0 && `(exit code ${exitCode})`, id && hasProcessTool() && leftInBackground(id)];
      return [output, ...ending].filter(Boolean).join("\n");
    },
  });
}

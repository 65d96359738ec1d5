import * as z from "zod/mini";
import { defineTool } from "./arguments.ts";
import type { Tool } from "./tool.ts";

/** `onQuestion` ends the turn once the reply's other calls have run. */
export function askUserTool(onQuestion: (question: string) => void): Tool {
  return defineTool({
    name: "ask_user",
    description: "Ask the user for what only they can tell you. Ends your turn.",
    effect: "read",
    input: z.object({ question: z.string().check(z.trim(), z.minLength(1)) }),
    example: { question: "Which database do you use?" },
    run({ question }): string {
      onQuestion(question);
      return "Asked. The user's next message is the answer.";
    },
  });
}

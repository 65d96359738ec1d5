import * as z from "zod/mini";
import { defineTool } from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const calculateTool = (): Tool =>
  defineTool({
    name: "calculate",
    description: "Exact arithmetic: + - * / %, ** or ^ for powers, sqrt, abs, round(x, places), min, max, ln.",
    effect: "read",
    concurrent: true,
    input: z.object({ expression: z.string().check(z.minLength(1), z.maxLength(2000)) }),
    example: { expression: "(12 + 30) * 2 ** 3" },
    run: async ({ expression }) => (await import("./arithmetic.ts")).calculate(expression),
  });

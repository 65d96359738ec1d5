// A fresh agent that tries to show, in a scratch copy, that the request is not met.
import * as z from "zod/mini";
import { createPaths } from "../access/paths.ts";
import { fitText } from "../loop/history.ts";
import type { Model } from "../models/model.ts";
import type { Refutation, RequestPart } from "../plan/findings.ts";
import { reasons } from "../plan/phrases.ts";
import { openPlanner } from "../planner/planner.ts";
import type { Brief } from "../proof/refutation.ts";
import { redact } from "../system/secrets.ts";
import { quote } from "../system/shell-syntax.ts";
import { defineTool } from "../tools/arguments.ts";
import { bashTool } from "../tools/bash.ts";
import { fileTools } from "../tools/file-tools.ts";
import { refusal, type Tool } from "../tools/tool.ts";
import { REFUTER } from "./events.ts";
import { type OuterRun, playInnerTurn } from "./inner-turn.ts";
import type { AgentOptions } from "./options.ts";
import type { Gate } from "./run-call.ts";
import { ATTEMPTS, assignment, COUNTER_EXAMPLE, PART, REFUTER_PERSONA } from "./wording.ts";

const MAX_ROUNDS = 30;
/** A counter-example is shown whole, to the builder and to the user. */
const MAX_COMMAND = 4000;

export interface RefuterMeans extends OuterRun {
  model: Model;
  limits: Pick<AgentOptions, "maxRounds" | "tokenBudget" | "maxCost">;
}

const counterExampleTool = ({ attempt }: Brief): Tool =>
  defineTool({
    name: "counter_example",
    description: COUNTER_EXAMPLE,
    effect: "run",
    input: z.object({
      quote: z.string().check(z.trim(), z.minLength(1)),
      command: z.string().check(z.trim(), z.minLength(1), z.maxLength(MAX_COMMAND)),
    }),
    example: { quote: "empty lines are skipped", command: "python3 -c 'import app; assert app.rows(\"\\n\") == []'" },
    preview: ({ command }) => ({ kind: "command", command }),
    async run({ quote, command }): Promise<string> {
      const { is, output } = await attempt(quote, command);
      const text = `${ATTEMPTS[is]}\n${output}`.trim();
      if (is !== "fails" && is !== "passes") throw new Error(text);
      return text;
    },
  });

const partsIn = (answer: string, { witnesses }: Brief): RequestPart[] =>
  [...answer.matchAll(PART)].map(([, number, quote = ""]) => ({
    quote: quote.trim().replace(/^["“](.*)["”]$/, "$1"),
    witness: witnesses[Number(number) - 1],
  }));

/** It has no plan, and nothing that it does passes through the builder's gates. */
export async function playRefuter(means: RefuterMeans, brief: Brief, signal: AbortSignal): Promise<Refutation> {
  const { model, language, permissions, secrets } = means;
  const { contextWindow } = model;
  const { maxRounds = MAX_ROUNDS, tokenBudget, maxCost } = means.limits;
  const reading = fileTools({ paths: createPaths(brief.cwd), seen: new Map(), secrets, warn: () => {} });
  const offered = [
    ...reading.filter(({ effect }) => effect === "read"),
    bashTool(brief.shell, () => false),
    counterExampleTool(brief),
  ];
  const fitted = (tokens: number): string =>
    redact(assignment(fitText(brief.request, tokens), fitText(brief.diff, tokens), brief.witnesses), secrets);
  const needed = new Set<string>();
  const gate: Gate = async (_use, { confirm } = {}) => {
    const denial = await confirm?.();
    for (const rule of denial?.rules ?? []) needed.add(`--allow ${quote(rule)}`);
    return denial && refusal(denial.message).text;
  };
  const { outcome, stop } = await playInnerTurn(
    means,
    {
      callId: REFUTER,
      options: { model, tokenBudget, maxCost, maxRounds: Math.min(maxRounds, MAX_ROUNDS) },
      contextWindow,
      root: brief.cwd,
      tools: new Map(offered.map((tool) => [tool.name, tool])),
      request: fitted(contextWindow / 4),
      setUp: () => ({
        planner: openPlanner({ plan: "off", cwd: brief.cwd, language }, {}),
        prompt: {
          system: `${REFUTER_PERSONA}\n${permissions.describe()}`,
          tools: offered.map(({ name, description, parameters }) => ({ name, description, parameters })),
        },
        gate,
        recap: async (maxTokens) => fitted(maxTokens / 3),
      }),
    },
    signal,
  );
  const refused = needed.size > 0 ? reasons.notPermitted([...needed].join(" "))[language] : undefined;
  return {
    parts: partsIn(outcome.answer, brief),
    tokens: outcome.usage.inputTokens + outcome.usage.outputTokens,
    cutShort: stop && "reason" in stop ? stop.reason : refused,
  };
}

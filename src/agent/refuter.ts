// A fresh agent that tries to show, in a scratch copy, that the request is not met.
import * as z from "zod/mini";
import { createPaths } from "../access/paths.ts";
import type { Permissions } from "../access/permissions.ts";
import { createHistory, fitText, shapesHistory } from "../loop/history.ts";
import { type Prompt, type Thread, tokensOfPrompt } from "../loop/thread.ts";
import type { Model } from "../models/model.ts";
import type { Refutation, RequestPart } from "../plan/findings.ts";
import type { Stop } from "../plan/outcome.ts";
import { reasons } from "../plan/phrases.ts";
import { openPlanner } from "../planner/planner.ts";
import type { Brief } from "../proof/refutation.ts";
import { redact } from "../system/secrets.ts";
import { quote } from "../system/shell-syntax.ts";
import type { Language } from "../text/phrase.ts";
import { defineTool } from "../tools/arguments.ts";
import { bashTool } from "../tools/bash.ts";
import { fileTools } from "../tools/file-tools.ts";
import { refusal, type Tool } from "../tools/tool.ts";
import { type BareEvent, REFUTER, stamped } from "./events.ts";
import type { AgentOptions } from "./options.ts";
import { ATTEMPTS, assignment, COUNTER_EXAMPLE, PART, PERSONA } from "./refuter/wording.ts";
import { createCallRunner, type Gate } from "./run-call.ts";
import { beginTurn, outcomeOf, playTurn, tally } from "./turn.ts";

const MAX_ROUNDS = 30;
/** A counter-example is shown whole, to the builder and to the user. */
const MAX_COMMAND = 4000;

export interface RefuterMeans {
  model: Model;
  language: Language;
  permissions: Permissions;
  secrets: readonly string[];
  conversation: string;
  limits: Pick<AgentOptions, "maxRounds" | "tokenBudget" | "maxCost">;
  /** Whether a limit of the whole run has been reached. */
  sharedLimit?(): Stop | undefined;
  emit(event: BareEvent): void;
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

/** Its events are a sub-agent's. It has no plan, and nothing that it does passes through the builder's gates. */
export async function playRefuter(means: RefuterMeans, brief: Brief, signal: AbortSignal): Promise<Refutation> {
  const { model, language, permissions, secrets, conversation, sharedLimit } = means;
  const { contextWindow } = model;
  const { maxRounds = MAX_ROUNDS, tokenBudget, maxCost } = means.limits;
  const options = { model, language, tokenBudget, maxCost, maxRounds: Math.min(maxRounds, MAX_ROUNDS) };
  const history = createHistory();
  const turn = beginTurn(options, signal);
  function emit(bare: BareEvent): void {
    const event = stamped(bare);
    if (shapesHistory(event)) history.apply(event);
    tally(turn, event);
    means.emit({ type: "subagent", callId: REFUTER, event });
  }

  const reading = fileTools({ paths: createPaths(brief.cwd), seen: new Map(), secrets, warn: () => {} });
  const offered = [
    ...reading.filter(({ effect }) => effect === "read"),
    bashTool(brief.shell, () => false),
    counterExampleTool(brief),
  ];
  const prompt: Prompt = {
    system: `${PERSONA}\n${permissions.describe()}`,
    tools: offered.map(({ name, description, parameters }) => ({ name, description, parameters })),
  };
  const fitted = (tokens: number): string =>
    redact(assignment(fitText(brief.request, tokens), fitText(brief.diff, tokens), brief.witnesses), secrets);
  const thread: Thread = {
    ...{ model, contextWindow, language, prompt, history, emit },
    promptTokens: tokensOfPrompt(prompt),
    recap: async (maxTokens) => fitted(maxTokens / 3),
  };
  const needed = new Set<string>();
  const gate: Gate = async (_use, { confirm } = {}) => {
    const denial = await confirm?.();
    for (const rule of denial?.rules ?? []) needed.add(`--allow ${quote(rule)}`);
    return denial && refusal(denial.message).text;
  };
  const permit: Permissions["permit"] = (action, signal, id) => permissions.permit(action, signal, `${REFUTER}/${id}`);
  const planner = openPlanner({ plan: "off", cwd: brief.cwd, language }, {});
  const tools = new Map(offered.map((tool) => [tool.name, tool]));
  const runner = createCallRunner({ thread, planner, gate, permissions: { permit }, tools, secrets, root: brief.cwd });
  try {
    emit({ type: "turn_started", conversation, model: model.name, goal: [] });
    emit({ type: "request", text: fitted(contextWindow / 4) });
    await playTurn(turn, { options, thread, planner, runner, inbox: [], sharedLimit });
    emit({ type: "turn_ended", outcome: await outcomeOf(turn, planner, conversation) });
  } finally {
    turn.end();
  }
  const { stop, usage, answer } = turn;
  const refused = needed.size > 0 ? reasons.notPermitted([...needed].join(" "))[language] : undefined;
  return {
    parts: partsIn(answer, brief),
    tokens: usage.inputTokens + usage.outputTokens,
    cutShort: stop && "reason" in stop ? stop.reason : refused,
  };
}

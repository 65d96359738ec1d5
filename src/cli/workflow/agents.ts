import { relative, resolve } from "node:path";
import { addUsage, NO_USAGE, type Outcome } from "../../agent/events.ts";
import type { AgentSetup } from "../../agent/options.ts";
import type { Settings } from "../../settings/load.ts";
import { leadsOut, realPath } from "../../system/real-path.ts";
import type { Step } from "../../work/workflow/workflow.ts";
import { agentSetupOf } from "../setup.ts";
import type { View } from "./view.ts";

type Totals = Pick<Outcome, "rounds" | "usage" | "filesChanged" | "witnesses">;

export interface Agents {
  /** Throws a `UserError` when no model is configured. */
  setupFor(step: Step): AgentSetup;
  /** What the agents of this run have done so far. */
  totals(): Totals;
}

/** The agents of a workflow's `prompt` steps. They cannot change the file, whose commands need no permission. */
export function createAgents(path: string, settings: Settings, view: View): Agents {
  const file = relative(settings.workspace, realPath(resolve(path)));
  let totals: Totals = { rounds: 0, usage: NO_USAGE, filesChanged: [], witnesses: [] };
  return {
    setupFor(step): AgentSetup {
      const setup = agentSetupOf(settings);
      const watch = view.agentWatcher(step);
      return {
        ...setup,
        protect: [...(setup.protect ?? []), ...(leadsOut(file) ? [] : [`./${file}`])],
        onEvent(event): void {
          watch(event);
          if (event.type !== "turn_ended") return;
          const { rounds, usage, filesChanged, witnesses } = event.outcome;
          totals = {
            witnesses: [...totals.witnesses, ...witnesses],
            rounds: totals.rounds + rounds,
            usage: addUsage(totals.usage, usage),
            filesChanged: [...new Set([...totals.filesChanged, ...filesChanged])].sort(),
          };
        },
      };
    },
    totals: () => totals,
  };
}

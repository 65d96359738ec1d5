import { createPermissions } from "../../access/permissions.ts";
import { openPlanner } from "../../planner/planner.ts";
import { createShell } from "../../system/shell.ts";
import type { HostSetup } from "../hooks/host.ts";
import type { PlanAnswer, PlanService } from "./server.ts";

/** One plan, in memory, for a client that has no hooks. Order and checks hold; gates need hooks. */
export function standaloneService(setup: Omit<HostSetup, "host">, cwd: string): PlanService {
  const { terms, language, home, secrets } = setup;
  const { until = [], ...rest } = terms;
  const permissions = createPermissions({ allow: terms.allow });
  for (const goal of until) permissions.grant(goal);
  const planner = openPlanner(
    { ...rest, cwd, language, attended: true, remindAfter: Number.POSITIVE_INFINITY },
    { permissions, shell: createShell({ cwd, secrets }), exclude: [home] },
  );
  const hasChecks = terms.plan !== "advisory" && terms.plan !== "off";
  return {
    instructions: hasChecks ? `${planner.guide}\n${permissions.describe()}` : planner.guide,
    tools: planner.tools,
    async answer({ name, input, signal }): Promise<PlanAnswer> {
      // The client's other tools are out of sight, so any may have run since the last check, and no pass stands.
      if (planner.save().watch) {
        await planner.startTurn();
        await planner.beforeTool({ effect: "run" });
      }
      const result = await planner.call(name, input, { signal });
      return { ...result, notes: [(await planner.afterRound()) ?? []].flat() };
    },
  };
}

import { realpathSync } from "node:fs";
import manifest from "../../../package.json" with { type: "json" };
import type { Host } from "../../hosts/hooks/host.ts";
import { installedService } from "../../hosts/mcp/installed.ts";
import { type PlanService, serve } from "../../hosts/mcp/server.ts";
import { standaloneService } from "../../hosts/mcp/standalone.ts";
import { providerKeys } from "../../workspace/secrets.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { printWarning } from "../output.ts";
import { loadSettings } from "../settings/load.ts";
import type { SettingValues } from "../settings/table.ts";
import { homeOf } from "./home.ts";
import { phrases } from "./phrases.ts";
import { termsIn } from "./terms.ts";

export type McpFlags = SettingValues & { host?: Host };

const NEED_HOOKS = ["until", "protect", "mayChange", "requireProof", "remindAfter"] as const;

/** Beside hooks only the flags count, as they do for the hooks: both must hold the model to the same terms. */
async function serviceFor({ host, ...flags }: McpFlags, { language }: Invocation): Promise<PlanService> {
  const { env } = process;
  const cwd = realpathSync(process.cwd());
  if (host) {
    const setup = { host, home: await homeOf(env), terms: termsIn(flags), language, secrets: providerKeys(env) };
    return installedService(setup, cwd, env);
  }
  const { values, warnings, ...settings } = loadSettings({ flags, env, cwd });
  const unheld = NEED_HOOKS.some((key) => flags[key] !== undefined) || flags.plan === "required";
  for (const warning of [...warnings, ...(unheld ? [phrases.needsHooks] : [])])
    printWarning(warning, settings.language);
  const { allow, until, plan, planTools, maxTasks, checkTimeout } = values;
  const terms = { allow, until, plan: plan === "required" ? undefined : plan, planTools, maxTasks, checkTimeout };
  return standaloneService({ ...settings, terms }, cwd);
}

export async function runMcp(flags: McpFlags, invocation: Invocation): Promise<void> {
  const service = await serviceFor(flags, invocation);
  await interruptible(({ signal }) => serve(service, manifest.version, signal));
}

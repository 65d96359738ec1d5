import { realpathSync } from "node:fs";
import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import type { Host } from "../../hosts/hooks/host.ts";
import { homeOf, workspaceOf } from "../../hosts/hooks/places.ts";
import { answerHooks } from "../../hosts/hooks/relay-server.ts";
import { hostName, TERM_KEYS, termsIn } from "../../hosts/hooks/terms.ts";
import { type PlanService, serve } from "../../hosts/mcp/server.ts";
import { planService } from "../../hosts/mcp/service.ts";
import { loadSettings } from "../../settings/load.ts";
import { readValue, type SettingValues } from "../../settings/table.ts";
import { providerKeys } from "../../system/secrets.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addSettingOptions } from "../options.ts";
import { printWarning } from "../output.ts";
import { hostPhrases } from "../phrases.ts";

type McpFlags = SettingValues & { host?: Host };

/** The flags that a server can keep without hooks. */
const KEPT_ALONE = ["allow", "plan", "planTools", "maxTasks", "checkTimeout", "lang"];

function bySettings(flags: SettingValues, cwd: string): PlanService {
  const { values, warnings, ...settings } = loadSettings({ flags, env: process.env, cwd });
  const needsHooks = flags.plan === "required" || Object.keys(termsIn(flags)).some((key) => !KEPT_ALONE.includes(key));
  for (const warning of [...warnings, ...(needsHooks ? [hostPhrases.needsHooks] : [])])
    printWarning(warning, settings.language);
  const { allow, until, plan, planTools, maxTasks, checkTimeout } = values;
  const terms = { allow, until, plan: plan === "required" ? undefined : plan, planTools, maxTasks, checkTimeout };
  return planService({ ...settings, terms }, cwd, process.env);
}

/** Beside hooks only the flags count, as they do for the hooks: both must hold the model to the same terms. */
async function runMcp({ host, ...flags }: McpFlags, { language }: Invocation): Promise<void> {
  const { env } = process;
  const cwd = realpathSync(process.cwd());
  const setup = host && { host, home: await homeOf(env), terms: termsIn(flags), language, secrets: providerKeys(env) };
  const service = setup ? planService(setup, cwd, env) : bySettings(flags, cwd);
  const stopAnswering = setup && answerHooks(setup, workspaceOf(setup.host, cwd, env));
  await interruptible(({ signal }) => serve(service, manifest.version, signal)).finally(stopAnswering);
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(hostPhrases.mcp[language])
    .option("--host <name>", hostPhrases.sharedWithHooks[language], (name) => readValue(hostName, name, "--host"));
  addSettingOptions(command, language, [...TERM_KEYS, "trust"]);
  command.action((flags: McpFlags) => runMcp(flags, invocation));
}

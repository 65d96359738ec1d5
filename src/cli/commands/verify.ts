import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { type CheckRun, runCheck } from "../../checks/run.ts";
import { readPlanFile } from "../../plan-file/parse.ts";
import { type Verification, verifyPlan } from "../../plan-file/verify.ts";
import type { PlannerEvent } from "../../planner/options.ts";
import { DEFAULT_PROBE_SECONDS, requiresProof } from "../../planner/rules.ts";
import { type Base, findBase, readAtBase } from "../../proof/base.ts";
import { createProver, type Prover } from "../../proof/prover.ts";
import { requestHelp } from "../../proof/refutation/phrases.ts";
import type { Refuter } from "../../proof/refutation.ts";
import type { Side } from "../../proof/runs.ts";
import { PROJECT_FILE } from "../../settings/layers.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingKey, SettingValues } from "../../settings/table.ts";
import { patchOf } from "../../snapshot/patch.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addFormatOptions, addSettingOptions } from "../options.ts";
import { printWarning } from "../output.ts";
import { planFilePhrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";
import { checkTimeoutMs, usersProver, withUsersShell } from "../users-shell.ts";
import { openVerifyOutput, VERIFY_FORMATS, type VerifyFormat } from "../verify-output.ts";

type VerifyFlags = SettingValues & { base?: string; request?: string; format?: VerifyFormat };

const KEYS: SettingKey[] = [
  "until",
  "suite",
  "testReport",
  "proof",
  "probeTime",
  "requireProof",
  "protect",
  "mayChange",
  "checkTimeout",
  "sandbox",
  "sandboxNetwork",
  "save",
  "lang",
  "trust",
];

const REFUTER_KEYS: SettingKey[] = [
  "refute",
  "refuteModel",
  "model",
  "baseUrl",
  "header",
  "effort",
  "contextWindow",
  "allow",
  "yes",
  "maxRounds",
  "tokenBudget",
  "maxCost",
  "price",
];

/** The lasting store keeps the copy in which the base is run, so that a second time costs little. */
function proverOfChange({ workspace: cwd, home, values }: Settings): Prover {
  const conversation = values.save === false ? undefined : { home, id: `verify-${process.pid}` };
  return createProver({
    cwd,
    protect: values.protect ?? [],
    mayChange: values.mayChange,
    exclude: [home],
    conversation,
  });
}

async function judge(
  path: string | undefined,
  base: Base | undefined,
  settings: Settings,
  signal: AbortSignal,
  { prover, refuter, onEvent }: { prover: Prover; refuter?: Refuter; onEvent(event: PlannerEvent): void },
): Promise<Verification> {
  const { language, values, workspace: cwd, secrets } = settings;
  const items = path === undefined ? [] : await readPlanFile(path, (warning) => printWarning(warning, language));
  const [timeoutMs, reports] = [checkTimeoutMs(settings), values.testReport ?? []];
  return withUsersShell(settings, (shell) => {
    const run = (command: string): Promise<CheckRun> =>
      runCheck(command, { shell, signal, timeoutMs, tests: base && { cwd, reports } });
    const change = base && {
      ...{ base, prover, run, signal, timeoutMs, reports, refuter },
      probeTimeMs: values.proof === "strict" ? (values.probeTime ?? DEFAULT_PROBE_SECONDS) * 1000 : undefined,
      suite: values.suite,
      compares: values.proof !== "basic",
      mayChange: values.mayChange ?? [],
      shellOptions: { secrets },
      sandbox: values.sandbox ? { network: values.sandboxNetwork ?? false } : undefined,
      onRun: (command: string, side: Side): void => onEvent({ type: "comparing", command, side }),
    };
    const terms = { until: values.until ?? [], requireProof: requiresProof(values), language };
    return verifyPlan(items, { ...terms, signal, prover, change, runCheck: run, onEvent });
  }).finally(() => prover.files?.store.forgetSecrets());
}

async function verify(path: string | undefined, flags: VerifyFlags, invocation: Invocation): Promise<void> {
  const cwd = realpathSync(process.cwd());
  // A `refute` in a settings file is meant for runs, which have a request of their own.
  const refutes = (flags.request ?? flags.refuteModel ?? flags.refute) !== undefined;
  const base = path === undefined || flags.base !== undefined || refutes ? await findBase(cwd, flags.base) : undefined;
  const settings = settingsFor(flags, invocation, base && ((await readAtBase(cwd, base, PROJECT_FILE)) ?? ""));
  const { onEvent, finish } = openVerifyOutput(flags.format ?? "text", settings.language);
  const refuter = refutes
    ? (await import("../refuting.ts")).refuterFor(flags.request ?? "", settings, onEvent)
    : undefined;
  const prover = base ? proverOfChange(settings) : usersProver(settings);
  await interruptible(async ({ signal, exitCode: signalCode }) => {
    const outcome = await judge(path, base, settings, signal, { prover, refuter, onEvent });
    const exitCode = (outcome.status === "interrupted" && signalCode()) || outcome.exitCode;
    // A terminal and a pull request have the diff at hand, and a page has not.
    const files = base && flags.format === "html" ? prover.files : undefined;
    const patch = files && (await patchOf(files.store, files.changes()));
    await finish({ outcome: { ...outcome, exitCode }, path, base, patch });
    invocation.exitCode = exitCode;
  });
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(planFilePhrases.verify[language])
    .argument("[file]", planFilePhrases.verifyFile[language])
    .option("--base <ref>", planFilePhrases.base[language]);
  addFormatOptions(addSettingOptions(command, language, KEYS), VERIFY_FORMATS, language);
  command.optionsGroup(planFilePhrases.forRefute[language]).option("--request <text>", requestHelp[language]);
  addSettingOptions(command, language, REFUTER_KEYS);
  command.action((path: string | undefined, flags: VerifyFlags) => verify(path, flags, invocation));
}

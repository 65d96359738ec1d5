import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { NO_USAGE, stamped } from "../../agent/events.ts";
import { type CheckRun, runCheck } from "../../checks/run.ts";
import { readPlanFile } from "../../plan-file/parse.ts";
import { type Verification, verifyPlan } from "../../plan-file/verify.ts";
import type { PlannerEvent } from "../../planner/options.ts";
import { requiresProof } from "../../planner/rules.ts";
import { type Base, findBase, readAtBase } from "../../proof/base.ts";
import { createProver, type Prover } from "../../proof/prover.ts";
import type { Side } from "../../proof/runs.ts";
import { renderVerdict } from "../../report/summary.ts";
import { PROJECT_FILE } from "../../settings/layers.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingKey, SettingValues } from "../../settings/table.ts";
import { styleFor } from "../../text/style.ts";
import { createProgress } from "../../ui/progress.ts";
import { renderVerification } from "../../ui/verification.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { printJson, printWarning } from "../output.ts";
import { phrases as common, planFilePhrases } from "../phrases.ts";
import { addSettingOptions } from "../setting-options.ts";
import { settingsFor } from "../setup.ts";
import { checkTimeoutMs, usersProver, withUsersShell } from "../users-shell.ts";

type VerifyFlags = SettingValues & { base?: string; json?: boolean };

const KEYS: SettingKey[] = [
  "until",
  "suite",
  "testReport",
  "proof",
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
): Promise<Verification> {
  const { language, values, workspace: cwd, secrets } = settings;
  const items = path === undefined ? [] : await readPlanFile(path, (warning) => printWarning(warning, language));
  const progress = createProgress(styleFor(process.stderr, process.env), language);
  function onEvent(event: PlannerEvent): void {
    for (const line of progress(stamped(event))) process.stderr.write(`${line}\n`);
  }
  const prover = base ? proverOfChange(settings) : usersProver(settings);
  const [timeoutMs, reports] = [checkTimeoutMs(settings), values.testReport ?? []];
  return withUsersShell(settings, (shell) => {
    const run = (command: string): Promise<CheckRun> =>
      runCheck(command, { shell, signal, timeoutMs, tests: base && { cwd, reports } });
    const change = base && {
      ...{ base, prover, run, signal, timeoutMs, reports },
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

/** The report is the answer, so it goes to standard output unless the JSON does. */
async function verify(path: string | undefined, flags: VerifyFlags, invocation: Invocation): Promise<void> {
  const cwd = realpathSync(process.cwd());
  const base = path === undefined || flags.base !== undefined ? await findBase(cwd, flags.base) : undefined;
  const settings = settingsFor(flags, invocation, base && ((await readAtBase(cwd, base, PROJECT_FILE)) ?? ""));
  const { language } = settings;
  await interruptible(async ({ signal, exitCode: signalCode }) => {
    const outcome = await judge(path, base, settings, signal);
    const exitCode = (outcome.status === "interrupted" && signalCode()) || outcome.exitCode;
    if (flags.json)
      printJson({ ...outcome, exitCode, base, answer: "", conversation: null, rounds: 0, usage: NO_USAGE });
    const stream = flags.json ? process.stderr : process.stdout;
    const style = styleFor(stream, process.env);
    process.stderr.write("\n");
    const lines =
      path === undefined ? renderVerdict(outcome, style, language) : renderVerification(outcome, path, style, language);
    stream.write(`${lines.join("\n")}\n`);
    invocation.exitCode = exitCode;
  });
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(planFilePhrases.verify[language])
    .argument("[file]", planFilePhrases.verifyFile[language])
    .option("--base <ref>", planFilePhrases.base[language]);
  addSettingOptions(command, language, KEYS).option("--json", common.json[language]);
  command.action((path: string | undefined, flags: VerifyFlags) => verify(path, flags, invocation));
}

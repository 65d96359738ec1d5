import type { Command } from "commander";
import { NO_USAGE, stamped } from "../../agent/events.ts";
import { runCheck } from "../../checks/run.ts";
import { readPlanFile } from "../../plan-file/parse.ts";
import { verifyPlan } from "../../plan-file/verify.ts";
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

/** The report is the answer, so it goes to standard output unless the JSON does. Returns the exit code. */
export async function verifyFile(path: string, settings: Settings, json: boolean): Promise<number> {
  const { language, values } = settings;
  const items = await readPlanFile(path, (warning) => printWarning(warning, language));
  const progress = createProgress(styleFor(process.stderr, process.env), language);
  return interruptible(async ({ signal, exitCode: signalCode }) => {
    const outcome = await withUsersShell(settings, (shell) =>
      verifyPlan(items, {
        until: values.until ?? [],
        requireProof: values.requireProof ?? false,
        language,
        signal,
        prover: usersProver(settings),
        runCheck: (command) => runCheck(command, { shell, signal, timeoutMs: checkTimeoutMs(settings) }),
        onEvent(event): void {
          for (const line of progress(stamped(event))) process.stderr.write(`${line}\n`);
        },
      }),
    );
    const exitCode = (outcome.status === "interrupted" && signalCode()) || outcome.exitCode;
    if (json) printJson({ ...outcome, exitCode, answer: "", conversation: null, rounds: 0, usage: NO_USAGE });
    const stream = json ? process.stderr : process.stdout;
    process.stderr.write("\n");
    stream.write(`${renderVerification(outcome, path, styleFor(stream, process.env), language).join("\n")}\n`);
    return exitCode;
  });
}

const KEYS: SettingKey[] = ["until", "requireProof", "checkTimeout", "sandbox", "sandboxNetwork", "lang", "trust"];

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(planFilePhrases.verify[language]).argument("<file>", planFilePhrases.verifyFile[language]);
  addSettingOptions(command, language, KEYS).option("--json", common.json[language]);
  command.action(async (path: string, flags: SettingValues & { json?: boolean }) => {
    invocation.exitCode = await verifyFile(path, settingsFor(flags, invocation), flags.json ?? false);
  });
}

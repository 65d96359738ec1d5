// Where the progress and the result of `verify` go, in each format.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { addUsage, type BareEvent, NO_USAGE, stamped } from "../agent/events.ts";
import { annotationsOf } from "../report/render/github.ts";
import { layOutHtml } from "../report/render/html.ts";
import { layOutMarkdown } from "../report/render/markdown.ts";
import type { Describe } from "../report/render/view.ts";
import { askGit } from "../snapshot/git.ts";
import type { Language } from "../text/phrase.ts";
import { styleFor } from "../text/style.ts";
import { printProgress } from "../ui/progress.ts";
import { describeVerification, renderVerification, type VerifyResult } from "../ui/verification.ts";
import { FORMATS } from "./options.ts";
import { printJson } from "./output.ts";

export const VERIFY_FORMATS = [...FORMATS, "github"] as const;
export type VerifyFormat = (typeof VERIFY_FORMATS)[number];

export interface VerifyOutput {
  onEvent(event: BareEvent): void;
  finish(result: VerifyResult): Promise<void>;
}

/**
 * The runner obeys commands in whatever a step prints, and tests choose some of that, so they are off until the end.
 * The step's files are taken from the environment, or a test runner would add its results on the base to the summary.
 */
function openGitHubStep(language: Language): (result: VerifyResult, describe: Describe) => Promise<void> {
  const { GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: outputs } = process.env;
  for (const name of ["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"]) delete process.env[name];
  const token = randomUUID();
  process.stdout.write(`::stop-commands::${token}\n`);
  return async ({ outcome }, describe) => {
    const folder = (await askGit(process.cwd(), ["rev-parse", "--show-prefix"]))?.replace(/\n$/, "") ?? "";
    const commands = [`::${token}::`, ...annotationsOf(outcome, outcome.exitCode !== 0, folder)];
    process.stdout.write(`${commands.join("\n")}\n`);
    if (summary) appendFileSync(summary, layOutMarkdown(describe, language));
    if (outputs) appendFileSync(outputs, `status=${outcome.status}\n`);
  };
}

/** The result goes to standard output. Progress goes to standard error, and so does the text if the result is not that. */
export function openVerifyOutput(format: VerifyFormat, language: Language): VerifyOutput {
  const { stdout, stderr, env } = process;
  const endStep = format === "github" ? openGitHubStep(language) : undefined;
  const log = endStep ? stdout : stderr;
  const progress = printProgress(log, language);
  let usage = NO_USAGE;
  return {
    onEvent(event): void {
      if (event.type === "subagent" && "usage" in event.event) usage = addUsage(usage, event.event.usage);
      progress(stamped(event));
    },
    async finish(result): Promise<void> {
      const { outcome, base } = result;
      const describe: Describe = (limits) => describeVerification(result, language, limits);
      const stream = format === "text" ? stdout : log;
      log.write("\n");
      stream.write(`${renderVerification(result, styleFor(stream, env), language).join("\n")}\n`);
      if (format === "json") printJson({ ...outcome, base, answer: "", conversation: null, rounds: 0, usage });
      if (format === "markdown") stdout.write(layOutMarkdown(describe, language));
      if (format === "html") stdout.write(layOutHtml(describe, language));
      await endStep?.(result, describe);
    },
  };
}

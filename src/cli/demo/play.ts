import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedModel } from "../../models/scripted.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import type { Language } from "../../text/phrase.ts";
import { type OutputFlags, runUnattended } from "../unattended.ts";
import { phrases } from "./phrases.ts";
import { FILES, GOAL, scriptIn } from "./story.ts";

/** Long enough to read a step, where someone is reading. */
const PAUSE_MS = 900;

/** Only the model is scripted: the tools, checks and gates are those of every run. Returns the exit code. */
export async function playDemo(flags: OutputFlags, language: Language): Promise<number> {
  const cwd = mkdtempSync(join(tmpdir(), "planproof-demo-"));
  const script = scriptIn(language);
  const model = scriptedModel(async ({ signal }, index) => {
    if (process.stderr.isTTY) await sleep(PAUSE_MS, undefined, { signal });
    return script[index];
  });
  const env = { ...process.env, PATH: [dirname(process.execPath), process.env.PATH].join(delimiter) };
  try {
    for (const [path, content] of Object.entries(FILES)) writeAtomically(join(cwd, path), content);
    process.stderr.write(`${phrases.opening[language]}\n\n> ${phrases.request[language]}\n\n`);
    const setup = { model, cwd, env, language, until: GOAL, allow: ["node *", "grep *"] };
    const exitCode = await runUnattended(setup, phrases.request[language], flags);
    process.stderr.write(`\n${phrases.closing[language]}\n`);
    return exitCode;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

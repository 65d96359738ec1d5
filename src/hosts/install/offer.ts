import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { findSuite } from "../../checks/suite.ts";
import { readUserFileIfAny } from "../../system/user-file.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import type { TermFlags } from "../hooks/terms.ts";
import { phrases } from "./phrases.ts";

/** The command that runs a project's tests, as far as its files tell. */
export function testCommandOf(project: string): string | undefined {
  const read = (path: string): string | undefined => {
    try {
      return readUserFileIfAny(join(project, path));
    } catch {
      return undefined;
    }
  };
  return findSuite(read, project);
}

/** The rule that lets the model's checks run the tests, or a part of them. */
export const ruleFor = (testCommand: string): string => `${testCommand.replace(" ./...", "")}*`;

async function agrees(question: Phrase, language: Language): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    const answer = await terminal.question(`${question[language]} [Y/n] `);
    return /^(y|yes|是|好)?$/i.test(answer.normalize("NFKC").trim());
  } finally {
    terminal.close();
  }
}

/** Offers the tests as a permitted check and as the goal. Where no one can be asked, only `yes` grants anything. */
export async function offerTests(
  terms: TermFlags,
  command: string,
  { yes, mayAsk, language }: { yes: boolean; mayAsk: boolean; language: Language },
): Promise<TermFlags> {
  const takes = async (question: Phrase): Promise<boolean> => yes || (mayAsk && (await agrees(question, language)));
  const rule = ruleFor(command);
  const allow = terms.allow ?? ((await takes(phrases.offerAllow(rule))) ? [rule] : undefined);
  const until = terms.until ?? ((await takes(phrases.offerGoal(command))) ? [command] : undefined);
  return { ...terms, allow, until };
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { isRecord, parseJson } from "../../text/json.ts";
import type { Language, Phrase } from "../../text/phrase.ts";
import type { TermFlags } from "../hooks/terms.ts";
import { phrases } from "./phrases.ts";

const RUNNERS = { "pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock": "bun run test" };

const BY_FILE = {
  "Cargo.toml": "cargo test",
  "go.mod": "go test ./...",
  gradlew: "./gradlew test",
  mvnw: "./mvnw test",
  "pom.xml": "mvn test",
  "mix.exs": "mix test",
  ".rspec": "bundle exec rspec",
};

/** The command that runs a project's tests, as far as its files tell. */
export function testCommandOf(project: string): string | undefined {
  const has = (name: string): boolean => existsSync(join(project, name));
  const firstOf = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([name]) => has(name))?.[1];
  const textOf = (name: string): string => {
    try {
      return readUserFileIfAny(join(project, name)) ?? "";
    } catch {
      return "";
    }
  };
  const manifest = parseJson(textOf("package.json"));
  const script = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts.test : undefined;
  if (typeof script === "string" && !script.includes("no test specified")) return firstOf(RUNNERS) ?? "npm test";
  if (/^test\s*:(?!=)/m.test(textOf("Makefile"))) return "make test";
  const namesPytest = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"].some((name) =>
    /pytest/.test(textOf(name)),
  );
  if (namesPytest || has("pytest.ini") || has("conftest.py"))
    return firstOf({ "uv.lock": "uv run pytest", "poetry.lock": "poetry run pytest" }) ?? "pytest";
  return firstOf(BY_FILE);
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

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readUserFileIfAny } from "../../system/user-file.ts";
import { isRecord, parseJson } from "../../text/json.ts";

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

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "unbash";
import { fixedValue, loadShellParser, type ShellParser } from "../system/shell-syntax.ts";
import { isRecord, parseJson } from "../text/json.ts";
import { callOf, innerScript } from "./syntax.ts";

/** The text of a file of the project, by its path from the workspace. */
type Read = (path: string) => string | undefined;

function manifestOf(read: Read): { scripts: Record<string, unknown>; manager: string } {
  const manifest = parseJson(read("package.json")?.replace(/^\ufeff/, "") ?? "");
  if (!isRecord(manifest)) return { scripts: {}, manager: "" };
  const manager = typeof manifest.packageManager === "string" ? manifest.packageManager.replace(/@.*/, "") : "";
  return { scripts: isRecord(manifest.scripts) ? manifest.scripts : {}, manager };
}

/** What the first file of the table that exists calls for. */
const byFile = (read: Read, table: Record<string, string>): string | undefined =>
  Object.entries(table).find(([path]) => read(path) !== undefined)?.[1];

function packageSuite(read: Read): string | undefined {
  const { scripts, manager } = manifestOf(read);
  if (typeof scripts.test !== "string" || /no test specified|^\s*$/.test(scripts.test)) return undefined;
  const locks = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
  const program = ["npm", "pnpm", "yarn", "bun"].includes(manager) ? manager : (byFile(read, locks) ?? "npm");
  return program === "bun" ? "bun run test" : `${program} test`;
}

const makefileOf = (read: Read): string => read("GNUmakefile") ?? read("makefile") ?? read("Makefile") ?? "";

const PYTHON_SETTINGS = [
  ...["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "requirements.txt"],
  ...["dev", "test"].flatMap((use) => [
    `requirements-${use}.txt`,
    `${use}-requirements.txt`,
    `requirements/${use}.txt`,
  ]),
];
const PYTEST_FILES = [
  "pytest.ini",
  ".pytest.ini",
  "pytest.toml",
  "conftest.py",
  "tests/conftest.py",
  "test/conftest.py",
];

function pythonSuite(read: Read, cwd: string, paths: readonly string[]): string | undefined {
  const has = (path: string): boolean => read(path) !== undefined;
  const venv = [".venv", "venv", "env"].find((folder) => existsSync(join(cwd, folder, "bin/python")));
  const manager = byFile(read, { "uv.lock": "uv run ", "poetry.lock": "poetry run " }) ?? "";
  const python = venv ? `${venv}/bin/python` : manager ? `${manager}python` : "python3";
  const pytest = venv ? `${python} -m pytest` : `${manager}pytest`;
  if (PYTEST_FILES.some(has) || PYTHON_SETTINGS.some((path) => read(path)?.includes("pytest"))) return pytest;
  if (has("manage.py")) return `${python} manage.py test`;

  const tests = paths.filter((path) => /^(tests?\/(.*\/)?)?(test[^/]*|[^/]*_test)\.py$/.test(path) && has(path));
  const texts = tests.slice(0, 20).map((path) => read(path) ?? "");
  if (texts.some((text) => /^(import pytest|from pytest|(async )?def test_)/m.test(text))) return `${python} -m pytest`;
  const folder = ["tests", "test"].find((name) => tests.some((path) => path.startsWith(`${name}/`)));
  if (["tests", "test"].some((name) => has(`${name}/__init__.py`))) return `${python} -m unittest`;
  if (!texts.some((text) => /unittest|TestCase/.test(text))) return undefined;
  return folder ? `${python} -m unittest discover -s ${folder}` : `${python} -m unittest`;
}

const OTHER_SUITES = {
  "Cargo.toml": "cargo test",
  "go.mod": "go test ./...",
  gradlew: "./gradlew test",
  mvnw: "./mvnw test",
  "pom.xml": "mvn test",
  "build.gradle": "gradle test",
  "build.gradle.kts": "gradle test",
  "mix.exs": "mix test",
  ".rspec": "bundle exec rspec",
};

function namesNearTop(cwd: string): string[] {
  return ["", "tests/", "test/"].flatMap((folder) => {
    try {
      return readdirSync(join(cwd, folder)).map((name) => folder + name);
    } catch {
      return [];
    }
  });
}

/**
 * The command that runs a project's tests, as far as the files that `read` gives tell. A virtualenv is looked for on
 * disk. Python tests that no settings mention are sought among the names on disk.
 */
export function findSuite(read: Read, cwd: string): string | undefined {
  const make = /^test\s*:(?!:?=)/m.test(makefileOf(read)) ? "make test" : undefined;
  const suite = packageSuite(read) ?? make ?? pythonSuite(read, cwd, []) ?? byFile(read, OTHER_SUITES);
  return suite ?? pythonSuite(read, cwd, namesNearTop(cwd));
}

/** The simple commands of a script, with those inside substitutions and `bash -c`. */
function commandsOf(parser: ShellParser, source: string): Command[] {
  return parser.nodesOf(parser.parse(source)).flatMap((node) => {
    if (node.type !== "Command") return [];
    const inner = innerScript(callOf(node));
    return inner ? commandsOf(parser, inner.source) : [node];
  });
}

const TEXT_PROGRAMS = new Set(
  `grep egrep fgrep rg ag test [ cat head tail wc sort uniq cut tr nl tac rev paste comm join column sed awk gawk jq yq
   diff cmp ls stat file find du readlink realpath basename dirname md5sum sha1sum sha256sum shasum cksum od xxd strings
   echo printf true false : exit cd pwd read set export local seq expr tee sleep continue break return`.split(/\s+/),
);
const GIT_READERS = ["diff", "grep", "status", "log", "show", "ls-files", "cat-file", "rev-parse", "check-ignore"];

function looksAtText([program, ...args]: (string | undefined)[]): boolean {
  if (program === "git") return GIT_READERS.includes(args.find((word) => !word?.startsWith("-")) ?? "");
  if (program === "xargs")
    return looksAtText(args.slice(args.findIndex((word) => !/^(-|\d+$|\{\}$)/.test(word ?? ""))));
  if (program === "find")
    return args.every((word, at) => !/^-(exec|ok)/.test(word ?? "") || looksAtText(args.slice(at + 1, at + 3)));
  // A program in a file, or one that awk starts, may be the project's.
  if (/^(g?awk|sed|jq)$/.test(program ?? "")) return !args.some((word) => /^-f$|system\s*\(/.test(word ?? ""));
  return TEXT_PROGRAMS.has(program ?? "");
}

/** Whether the command only looks at text or at the existence of files, and runs no code of the project. */
export async function onlyLooksAtText(command: string): Promise<boolean> {
  const parser = await loadShellParser();
  if (parser.errorIn(parser.parse(command))) return false;
  return commandsOf(parser, command).every((each) => {
    const { program, args } = callOf(each);
    return !each.name || looksAtText([program, ...args.map(fixedValue)]);
  });
}

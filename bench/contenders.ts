import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BINARY, type Place, ROOT } from "./place.ts";

export const PROMPT = "Read the notes and say what they hold.";
/** So large that no one compacts, and so all send the whole history. */
export const WINDOW = 10_000_000;

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "planproof-bench");
const LOOPS = join(ROOT, "bench", "loops");
const PI = "@mariozechner/pi-coding-agent";

export interface Contender {
  name: string;
  title: string;
  /** Its tool that reads the file at `path`. */
  readTool: string;
  /** A peer's packages, at the newest versions that run on Node.js 20. */
  packages?: Record<string, string>;
  /** The arguments for `node` that put `PROMPT` to the Chat Completions server at `url`. */
  launch(url: string, place: Place): string[];
}

export const planproofRun = (url: string, flags: readonly string[] = []): string[] => [
  ...[BINARY, "run", "--model", "compat/scripted", "--base-url", url],
  ...["--max-rounds", "100000", "--context-window", String(WINDOW), ...flags, PROMPT],
];

function launchPi(baseUrl: string, { home }: Place): string[] {
  const models = [{ id: "scripted", contextWindow: WINDOW }];
  const providers = { scripted: { baseUrl, api: "openai-completions", apiKey: "dummy", models } };
  mkdirSync(join(home, ".pi", "agent"), { recursive: true });
  writeFileSync(join(home, ".pi", "agent", "models.json"), JSON.stringify({ providers }));
  const binary = join(CACHE, "pi", "node_modules", PI, "dist", "cli.js");
  return [binary, "--offline", "--provider", "scripted", "--model", "scripted", "--print", PROMPT];
}

export const CONTENDERS: readonly Contender[] = [
  { name: "planproof", title: "Planproof", readTool: "read_file", launch: (url) => planproofRun(url) },
  {
    name: "floor",
    title: "The floor: `node:http`",
    readTool: "read_file",
    launch: (url) => [join(LOOPS, "floor.mjs"), url, PROMPT],
  },
  {
    name: "ai",
    title: "`ai` 6.0.347, a bare loop",
    readTool: "read_file",
    packages: { ai: "6.0.347", "@ai-sdk/openai-compatible": "2.0.92", zod: "4.6.7" },
    launch: (url) => [join(CACHE, "ai", "ai.mjs"), url, PROMPT],
  },
  {
    name: "langchain",
    title: "LangChain 1.6.7 with its todo middleware",
    readTool: "read_file",
    packages: { langchain: "1.6.7", "@langchain/core": "1.5.1", "@langchain/openai": "1.5.8", zod: "4.6.7" },
    launch: (url) => [join(CACHE, "langchain", "langchain.mjs"), url, PROMPT],
  },
  { name: "pi", title: "pi 0.73.1", readTool: "read", packages: { [PI]: "0.73.1" }, launch: launchPi },
];

export const isPeer = ({ packages }: Contender): boolean => packages !== undefined;

/** No package's scripts are run. */
export function npmInstall(folder: string, specs: readonly string[]): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", "--loglevel=error"];
  execFileSync("npm", ["install", "--prefix", folder, ...flags, ...specs], { stdio: ["ignore", "ignore", "inherit"] });
}

/** Installs a peer into the cache unless it is there, with its loop beside it. Gives its `node_modules`. */
export function installPeer({ name, packages = {} }: Contender): string {
  const folder = join(CACHE, name);
  const receipt = join(folder, "installed");
  const specs = Object.entries(packages).map((entry) => entry.join("@"));
  if (!existsSync(receipt) || readFileSync(receipt, "utf8") !== specs.join(" ")) {
    console.error(`Installing ${specs.join(" ")} into ${folder}`);
    npmInstall(folder, specs);
    writeFileSync(receipt, specs.join(" "));
  }
  const loop = `${name}.mjs`;
  if (existsSync(join(LOOPS, loop))) copyFileSync(join(LOOPS, loop), join(folder, loop));
  return join(folder, "node_modules");
}

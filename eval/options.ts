import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { PROVIDERS, parseModelName } from "../src/models/providers.ts";
import { EFFORTS } from "../src/models/target.ts";
import { readValue } from "../src/settings/table.ts";
import { count, httpUrl, type Kind, modelName, oneOf, seconds } from "../src/settings/values.ts";
import { ARMS, type Arm } from "./arms.ts";
import { ROOT } from "./jobs.ts";
import type { Settings } from "./results.ts";

export interface Options {
  model?: string;
  baseUrl?: string;
  jobs?: string[];
  arms: Arm[];
  repeats: number;
  maxRounds: number;
  maxTime: number;
  contextWindow?: number;
  effort?: string;
  budget?: number;
  again?: string[];
  report?: boolean;
  out: string;
}

const NO_MODEL = "Name a model: npm run eval -- --model PROVIDER/ID";

export function option<Value>(flag: string, help: string, kind: Kind<Value>): Option {
  const made = new Option(flag, help);
  return made.argParser((raw) => readValue(kind, raw, made.long ?? flag));
}

function listOption(flag: string, help: string, choices: readonly string[]): Option {
  const made = new Option(flag, help);
  return made.argParser((raw) => [
    ...new Set(raw.split(/[,，]/).map((name) => readValue(oneOf(...choices), name, made.long ?? flag))),
  ]);
}

export function parseOptions(argv: readonly string[], jobs: readonly string[]): Options {
  const command = new Command("npm run eval --")
    .description("Runs small jobs with and without an enforced plan. The same command resumes. See docs/evaluation.md.")
    .addHelpText("after", "\nTo judge the commits of a project instead: --history REPOSITORY --suite CMD")
    .option("--out <folder>", "where results go (default: eval-results/MODEL)");
  for (const each of [
    option("--model <provider/id>", "the model to evaluate", modelName),
    option("--base-url <url>", "the provider's address", httpUrl),
    listOption("--jobs <a,b>", `only these of: ${jobs.join(", ")}`, jobs),
    listOption("--arms <a,b>", "only these arms", ARMS).default([...ARMS], ARMS.join(",")),
    option("--repeats <n>", "runs of each job in each arm", count).default(1),
    option("--max-rounds <n>", "limit for one run", count).default(30),
    option("--max-time <time>", "limit for one run", seconds).default(600, "10m"),
    option("--context-window <tokens>", "the model's context window", count),
    option("--effort <level>", "reasoning effort", oneOf(...EFFORTS)),
    option("--budget <time>", "start no further job after this long, such as 1h", seconds),
    listOption("--again <a,b>", "run these jobs again, and keep their earlier runs aside", jobs).conflicts("jobs"),
    new Option("--report", "print the figures, and run nothing").conflicts("again"),
  ])
    command.addOption(each);
  const flags = command.parse(argv, { from: "user" }).opts<Omit<Options, "out"> & { out?: string }>();
  // npm runs a script in the checkout, wherever it was typed.
  if (flags.out) return { ...flags, out: resolve(process.env.INIT_CWD ?? ".", flags.out) };
  if (!flags.model) throw new Error(NO_MODEL);
  return { ...flags, out: join(ROOT, "eval-results", flags.model.replace(/[^\w.-]+/g, "-")) };
}

export function connectionOf(options: Options): { settings: Settings; baseUrl: string | undefined } {
  if (!options.model) throw new Error(NO_MODEL);
  const { provider, id } = parseModelName(options.model);
  const variable = [`${provider.toUpperCase()}_BASE_URL`, "PLANPROOF_BASE_URL"].find((name) => process.env[name]);
  const baseUrl = options.baseUrl ?? (variable && readValue(httpUrl, process.env[variable], variable));
  const address = baseUrl ?? PROVIDERS[provider].baseUrl;
  if (!address) throw new Error(`The provider ${provider} needs --base-url.`);
  const { needsKey, keyVariables } = PROVIDERS[provider];
  if (needsKey && ![...keyVariables, "PLANPROOF_API_KEY"].some((name) => process.env[name]))
    throw new Error(`Set ${keyVariables[0]} in the environment. The evaluation does not read .env.`);
  const { maxRounds, maxTime, contextWindow, effort } = options;
  const server = new URL(address).hostname;
  return { baseUrl, settings: { model: `${provider}/${id}`, server, maxRounds, maxTime, contextWindow, effort } };
}

import { homedir } from "node:os";
import type { ConnectOptions } from "../models/connect.ts";
import { type Language, type Phrase, UserError } from "../text/phrase.ts";
import { allKeys, type Connection, chooseConnection, layersFor } from "./connection.ts";
import {
  dotenvLayer,
  environmentLayer,
  flagLayer,
  type Layer,
  mcpLayer,
  projectLayer,
  type Reading,
  resolvePath,
  userLayer,
} from "./layers.ts";
import { notTrusted } from "./phrases.ts";
import { type AllValues, SETTING_KEYS, type SettingKey, type SettingValues, settingOf } from "./table.ts";
import { type Admit, isTrusted, PROXY_VARIABLES, screen, type TrustRequest } from "./trust.ts";
import { type Environment, languageOf } from "./values.ts";

export interface Settings {
  /** `model` and `baseUrl` are those of the connection, however they were chosen. */
  values: SettingValues;
  /** Where each value came from, such as `--plan` or `DEEPSEEK_API_KEY (.env)`. */
  sources: Partial<Record<SettingKey | "apiKey", string>>;
  /** The folder of the user's configuration and journals. It may not exist yet. */
  home: string;
  workspace: string;
  language: Language;
  /** Undefined when no model is configured. Throws a `UserError` when one is, but not well enough to connect. */
  connection(): ConnectOptions | undefined;
  /** The same for `refuteModel`. */
  refuterConnection(): ConnectOptions | undefined;
  /** Every provider key that was seen, used or not. */
  secrets: string[];
  /** They include what there is to say about `withheld`. */
  warnings: Phrase[];
  /** What the workspace's files wanted, and did not get for lack of trust. */
  withheld: TrustRequest[];
}

function mergeLayers(layers: readonly Layer[]): Pick<Settings, "values" | "sources"> {
  const values: SettingValues = {};
  const sources: Settings["sources"] = {};
  const take = <K extends SettingKey>(key: K, layer: Layer): void => {
    const higher: AllValues[K] | undefined = values[key];
    const lower: AllValues[K] | undefined = layer.values[key];
    const { merge } = settingOf(key);
    if (lower === undefined || (higher !== undefined && !merge)) return;
    values[key] = higher !== undefined && merge ? merge(higher, lower) : lower;
    sources[key] = [sources[key] ?? [], layer.sourceOf(key)].flat().join(", ");
  };
  for (const layer of layers) for (const key of SETTING_KEYS) take(key, layer);
  return { values, sources };
}

function proxiesOf(layers: readonly Layer[]): Environment {
  const entries = layers.flatMap((layer) => PROXY_VARIABLES.map((name) => [name, layer.variables[name]]));
  return Object.fromEntries(entries.filter(([, value]) => value).reverse());
}

/** Commands that need no model must work without one, so a fault in the connection waits until it is asked for. */
function tryConnection(layers: readonly Layer[], admit: Admit): Connection | UserError | undefined {
  try {
    return chooseConnection(layers, admit);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

interface Sources {
  flags: SettingValues;
  env: Environment;
  cwd: string;
  /** The project's file as a commit has it. With this no file of the workspace is read, so a change sets nothing. */
  committed?: string;
}

/** Reads every place where settings are written. It changes nothing, the environment included. */
export function loadSettings({ flags, env, cwd, committed }: Sources): Settings {
  const reading: Reading = { cwd, userFolder: env.HOME || homedir(), warnings: [] };
  const home = resolvePath(env.PLANPROOF_HOME || "~/.planproof", cwd, reading.userFolder);
  const given = [flagLayer(flags, reading), environmentLayer(env, reading)];
  const files =
    committed === undefined
      ? [dotenvLayer(reading), projectLayer(reading), mcpLayer(reading)]
      : [projectLayer(reading, committed)];
  const user = userLayer(home, reading);

  const withheld: TrustRequest[] = [];
  const admit: Admit = (claim) => {
    if (flags.trust || isTrusted(claim, home, cwd)) return true;
    withheld.push(claim);
    return false;
  };
  const layers = [...given, ...files.map((file) => screen(file, user.values, cwd, admit)), user];
  const { values, sources } = mergeLayers(layers);
  const chosen = tryConnection(layers, admit);
  if (chosen && !(chosen instanceof UserError)) {
    Object.assign(values, { model: chosen.options.model, baseUrl: chosen.options.baseUrl });
    Object.assign(sources, chosen.sources);
  }

  const refusals = [...new Set(withheld.map((claim) => claim.file))].map((file) =>
    notTrusted(
      file,
      withheld.filter((claim) => claim.file === file).map((claim) => claim.name),
    ),
  );
  return {
    values,
    sources,
    home,
    workspace: cwd,
    language: values.lang ?? languageOf([], env),
    connection(): ConnectOptions | undefined {
      if (chosen instanceof UserError) throw chosen;
      const { effort, contextWindow, price } = values;
      return chosen && { ...chosen.options, effort, contextWindow, price, env: proxiesOf(layers) };
    },
    refuterConnection(): ConnectOptions | undefined {
      const { refuteModel, model } = values;
      const other = refuteModel ? chooseConnection(layersFor(layers, refuteModel, model), admit) : undefined;
      return other && { ...other.options, env: proxiesOf(layers) };
    },
    secrets: allKeys(layers),
    warnings: [...reading.warnings, ...refusals],
    withheld,
  };
}

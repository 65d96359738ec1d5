import type { ConnectOptions } from "../models/connect.ts";
import {
  baseUrlVariable,
  isProviderName,
  keysInHeaders,
  loginOf,
  PROVIDER_NAMES,
  PROVIDERS,
  type ProviderName,
} from "../models/providers.ts";
import { isRealKey } from "../system/secrets.ts";
import { UserError } from "../text/phrase.ts";
import { type Layer, modelVariable } from "./layers.ts";
import * as say from "./phrases.ts";
import { readValue } from "./table.ts";
import type { Admit } from "./trust.ts";
import { httpUrl } from "./values.ts";

const ANY_PROVIDER_KEY = "PLANPROOF_API_KEY";

interface Found {
  value: string;
  name: string;
  source: string;
  layer: Layer;
}

export interface Connection {
  options: Pick<ConnectOptions, "model" | "apiKey" | "keySource" | "isBearer" | "baseUrl" | "headers">;
  sources: { model: string; baseUrl?: string; apiKey?: string };
}

function found(layer: Layer, name: string, value = layer.variables[name]?.trim()): Found[] {
  return value ? [{ value, name, source: layer.sourceOf(name), layer }] : [];
}

/** Every place that sets one of the variables, the highest first. */
const find = (layers: readonly Layer[], ...names: string[]): Found[] =>
  layers.flatMap((layer) => names.flatMap((name) => found(layer, name)));

const keysOf = (layers: readonly Layer[], provider: ProviderName): Found[] =>
  find(layers, ...PROVIDERS[provider].keyVariables, ANY_PROVIDER_KEY);

/** A line without a colon gets a name that no header can have, and is refused when the model is connected. */
const headersIn = ({ values }: Layer): Record<string, string> =>
  Object.fromEntries(
    (values.header ?? []).map((line) => {
      const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
      return [name.trim().toLowerCase(), value.trim()];
    }),
  );

export function allKeys(layers: readonly Layer[]): string[] {
  const keys = PROVIDER_NAMES.flatMap((provider) => keysOf(layers, provider)).map((key) => key.value);
  return [...new Set([...keys, ...layers.map(headersIn).flatMap(keysInHeaders)])].filter(isRealKey);
}

export function providerOf(model: string | undefined): ProviderName | undefined {
  const name = model?.split("/")[0]?.trim().toLowerCase() ?? "";
  return isProviderName(name) ? name : undefined;
}

interface Choice {
  provider: ProviderName;
  id?: string;
  source: string;
}

/** The highest place that names a model: outright, or by the `_MODEL` variable of just one usable provider. */
function chooseByModel(layers: readonly Layer[]): Choice | undefined {
  const usable = PROVIDER_NAMES.filter((name) => !PROVIDERS[name].needsKey || keysOf(layers, name).length > 0);
  for (const layer of layers) {
    const provider = providerOf(layer.values.model);
    const id = layer.values.model?.split("/").slice(1).join("/");
    if (provider) return { provider, id, source: layer.sourceOf("model") };
    const [only, ...others] = usable.filter((name) => found(layer, modelVariable(name)).length > 0);
    if (only && others.length === 0) return { provider: only, source: layer.sourceOf(modelVariable(only)) };
  }
  return undefined;
}

function chooseByKey(layers: readonly Layer[]): Choice | undefined {
  const having = (variables: (name: ProviderName) => readonly string[]): Choice[] =>
    PROVIDER_NAMES.flatMap((provider) =>
      find(layers, ...variables(provider))
        .slice(0, 1)
        .map(({ source }) => ({ provider, source })),
    );
  const [anyKey] = find(layers, ANY_PROVIDER_KEY);
  // From the clearest sign of a provider to the faintest: GOOGLE_API_KEY, say, may as well be for maps.
  const choices = [
    having((name) => PROVIDERS[name].keyVariables.slice(0, 1)),
    having((name) => PROVIDERS[name].keyVariables),
    having((name) => (anyKey || name === "compat" ? [baseUrlVariable(name)] : [])),
  ].find((list) => list.length > 0);
  if (choices && choices.length > 1) throw new UserError(say.severalProviders(choices));
  if (choices) return choices[0];
  const stray = anyKey?.source ?? layers.find((layer) => layer.values.baseUrl)?.sourceOf("baseUrl");
  if (stray) throw new UserError(say.noModelNamed(stray));
  return undefined;
}

/** A plain `baseUrl` or `header` belongs to the model that is named beside it, if one is. */
const isAbout = (layer: Layer, provider: ProviderName): boolean =>
  (providerOf(layer.values.model) ?? provider) === provider;

function baseUrlsOf(layers: readonly Layer[], provider: ProviderName): Found[] {
  return layers.flatMap((layer) => [
    ...found(layer, baseUrlVariable(provider)),
    ...found(layer, "baseUrl", isAbout(layer, provider) ? (layer.values.baseUrl ?? "") : ""),
  ]);
}

/** The highest place that sets headers sets them all. Like a key, they go to a workspace's base URL only on trust. */
function headersFor(
  layers: readonly Layer[],
  provider: ProviderName,
  url: Found | undefined,
  admit: Admit,
): Record<string, string> {
  const layer = layers.find((each) => each.values.header && isAbout(each, provider));
  if (!layer) return {};
  const file = url?.layer.workspaceFile;
  if (!url || !file || layer === url.layer) return headersIn(layer);
  return admit({ file, name: url.name, value: { baseUrl: url.value, key: layer.sourceOf("header") } })
    ? headersIn(layer)
    : {};
}

/**
 * An untrusted file's base URL gets only a key from that same file. Not even from `.env` to `planproof.json`: the one is
 * usually the user's, and the other came with the clone.
 */
function pairUp(layers: readonly Layer[], provider: ProviderName, admit: Admit): { url?: Found; key?: Found } {
  const keys = keysOf(layers, provider);
  const [key] = keys;
  const urls = baseUrlsOf(layers, provider);
  const [url] = urls;
  const file = url?.layer.workspaceFile;
  if (!url || !file || !key) return { url, key };
  const ownKey = keys.find(({ layer }) => layer === url.layer);
  if (ownKey?.value === key.value) return { url, key };
  // A file that names an address of the user's choosing, or the provider's own, redirects nothing.
  const usersUrl = urls.find(({ layer }) => !layer.workspaceFile);
  const known = [usersUrl?.value, PROVIDERS[provider].baseUrl].flatMap((value) => httpUrl.read(value) ?? []);
  const bare = (address: string): string => address.replace(/(\/v1)?\/*$/, "");
  if (known.some((address) => bare(address) === bare(url.value))) return { url, key };
  if (admit({ file, name: url.name, value: { baseUrl: url.value, key: key.source } })) return { url, key };
  if (ownKey) return { url, key: ownKey };
  if (usersUrl) return { url: usersUrl, key };
  if (!PROVIDERS[provider].needsKey) return { url };
  throw new UserError(say.keyNotSent(file, url.value, key.source));
}

/** The layers as they bear on a second model. What is set for no provider in particular is meant for the first one's. */
export function layersFor(layers: readonly Layer[], model: string, first: string | undefined): Layer[] {
  const provider = providerOf(model);
  const isShared = (providerOf(first) ?? provider) === provider;
  return layers.map((layer): Layer => {
    const isOwn = (providerOf(layer.values.model) ?? (isShared ? provider : undefined)) === provider;
    const { baseUrl, header } = isOwn ? layer.values : {};
    const variables = isShared ? layer.variables : { ...layer.variables, [ANY_PROVIDER_KEY]: undefined };
    return { ...layer, values: { model, baseUrl, header }, variables };
  });
}

/** Which model to talk to, where and with which key. Undefined when nothing points at a model. */
export function chooseConnection(layers: readonly Layer[], admit: Admit): Connection | undefined {
  const choice = chooseByModel(layers) ?? chooseByKey(layers);
  if (!choice) return undefined;
  const { provider } = choice;
  const { keyVariables, needsKey, defaultModel, baseUrl } = PROVIDERS[provider];
  const [named] = choice.id ? [] : find(layers, modelVariable(provider));
  const id = choice.id || named?.value || defaultModel;
  if (!id) throw new UserError(say.noDefaultModel(provider, modelVariable(provider)));
  const { url, key } = pairUp(layers, provider, admit);
  if (!key && needsKey) throw new UserError(say.missingKey(provider, keyVariables[0]));
  if (key && /[^ -~]|\$\{|^["']/.test(key.value)) throw new UserError(say.badKey(key.source));
  if (!url && !baseUrl) throw new UserError(say.missingBaseUrl(provider, baseUrlVariable(provider)));
  const login = loginOf(provider, key?.name, (name) => find(layers, name)[0]?.value);
  return {
    options: {
      model: `${provider}/${id}`,
      apiKey: key?.value,
      keySource: key?.source,
      isBearer: login.isBearer,
      headers: { ...login.headers, ...headersFor(layers, provider, url, admit) },
      baseUrl: url && readValue(httpUrl, url.value, url.source),
    },
    sources: { model: named?.source ?? choice.source, baseUrl: url?.source, apiKey: key?.source },
  };
}

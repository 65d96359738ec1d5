import type { Model } from "../../models/model.ts";
import type { Settings } from "../../settings/load.ts";
import { readValue, type SettingValues } from "../../settings/table.ts";
import { modelName } from "../../settings/values.ts";
import { modelOf } from "../setup.ts";
import { providerChoices, setUpProvider } from "./first-start.ts";
import { settingsIn } from "./opening.ts";
import type { Person } from "./person.ts";
import { firstStart } from "./phrases.ts";

const providerOf = (model: string | undefined): string | undefined => model?.split("/")[0]?.toLowerCase();

/** The settings for `/model NAME`. The flags that were about another provider's server do not carry over. */
export async function chooseModel(
  person: Person,
  name: string,
  present: { settings: Settings; flags: SettingValues },
  signal: AbortSignal,
): Promise<{ settings: Settings; flags: SettingValues; model: Model }> {
  const { view, look } = person;
  const { home, workspace, values } = present.settings;
  const question = { title: firstStart.provider[look.language], choices: providerChoices(look) };
  const isSetUp = name === "setup";
  const model = isSetUp
    ? await setUpProvider(person, await view.choose(question, signal), home, signal)
    : readValue(modelName, name, "/model");
  const isSameServer = !isSetUp && providerOf(model) === providerOf(values.model);
  const dropped = isSameServer ? {} : { baseUrl: undefined, header: undefined, contextWindow: undefined };
  const flags = { ...present.flags, ...dropped, model, price: undefined, trust: values.trust };
  const settings = settingsIn(workspace, flags);
  return { settings, flags, model: modelOf(settings) };
}

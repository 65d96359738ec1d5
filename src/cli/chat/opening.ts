import { homedir } from "node:os";
import { sep } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { ProviderName } from "../../models/providers.ts";
import { phrases as shared } from "../../report/phrases.ts";
import type { Settings } from "../../settings/load.ts";
import type { SettingValues } from "../../settings/table.ts";
import { trustWorkspace } from "../../settings/trust.ts";
import { linesBlock, textBlock } from "../../ui/chat/blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Choice } from "../../ui/chat/view.ts";
import { settingsIn } from "../setup.ts";
import { providerChoices, setUpProvider } from "./models.ts";
import type { Person } from "./person.ts";
import { firstStart, phrases } from "./phrases.ts";
import { askTrust } from "./questions.ts";

export function showBanner({ view, look: { style, language } }: Person, folder: string): void {
  const home = homedir();
  const shown = `${folder}${sep}`.startsWith(home + sep) ? `~${folder.slice(home.length)}` : folder;
  const title = `${style("bold", "Planproof")} ${style("dim", `${manifest.version} · ${brief(shown)}`)}`;
  view.show(linesBlock([title, style("dim", phrases.welcome[language])]));
}

/** Settles trust and the model with the person. Undefined when they would rather watch the demo. */
export async function agreeOnSettings(
  person: Person,
  found: Settings,
  flags: SettingValues,
  signal: AbortSignal,
): Promise<Settings | undefined> {
  const { view, look } = person;
  const { language } = look;
  const trust = found.withheld.length > 0 ? await askTrust(person, found.withheld, signal) : "no";
  if (trust === "for_good") trustWorkspace(found);
  const load = (): Settings => settingsIn(found.workspace, trust === "now" ? { ...flags, trust: true } : flags);
  let settings = trust === "no" ? found : load();
  if (!settings.connection()) {
    const choices: Choice<ProviderName | "demo">[] = [
      ...providerChoices(look),
      { label: firstStart.demo[language], value: "demo", words: ["demo"] },
    ];
    const provider = await view.choose({ title: firstStart.noModel[language], choices }, signal);
    if (provider === "demo") return undefined;
    await setUpProvider(person, provider, settings.home, signal);
    settings = load();
  }
  for (const warning of settings.warnings) {
    view.show(textBlock(shared.warning[language] + warning[language], look, "yellow"));
  }
  return settings;
}

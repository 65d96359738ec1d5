import manifest from "../../../package.json" with { type: "json" };
import { type ConnectOptions, connectModel } from "../../models/connect.ts";
import type { Settings } from "../../settings/load.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { plain, plainLine } from "../../text/plain.ts";
import { styleFor } from "../../text/style.ts";
import { printJson } from "../output.ts";
import { phrases as shared } from "../phrases.ts";
import { settingsInForce } from "./in-force.ts";
import { ADVICE, phrases } from "./phrases.ts";
import { type Finding, probe } from "./probe.ts";

const adviceFor = ({ result }: Finding): Phrase | undefined =>
  result === "works" || result === "failed" ? undefined : ADVICE[result];

function connectionOf(settings: Settings): ConnectOptions | UserError {
  try {
    return settings.connection() ?? new UserError(shared.noModel);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** Shows the settings, then tests the model. Returns the exit code. */
export async function examine(settings: Settings, { json = false }: { json?: boolean }): Promise<number> {
  const { language } = settings;
  const style = styleFor(process.stdout, process.env);
  const print = (...lines: string[]): void => void (json || process.stdout.write(`${lines.join("\n")}\n`));
  const connection = connectionOf(settings);
  const isConnected = !(connection instanceof UserError);
  const rows = settingsInForce(settings, isConnected ? connection : undefined);
  const nameWidth = Math.max(...rows.map(({ name }) => name.length));
  print(
    `Planproof ${manifest.version} · Node ${process.versions.node} · ${process.platform} ${process.arch}`,
    "",
    style("bold", phrases.settings[language]),
    ...rows.map(
      ({ name, value, source }) =>
        `  ${name.padEnd(nameWidth)}  ${plainLine(value)}  ${style("dim", `← ${plain(source)}`)}`,
    ),
    "",
  );
  if (isConnected) print(style("dim", plain(phrases.asking(connection.model)[language])));
  const finding: Finding = isConnected
    ? await probe(connectModel(connection))
    : { result: "failed", message: connection.phrase };
  const ok = finding.result === "works";
  const message = finding.message[language];
  const advice = adviceFor(finding)?.[language];
  print(`${ok ? style("green", "✓") : style("red", "✗")} ${plain(message)}`, ...(advice ? [`  ${advice}`] : []));
  if (json) printJson({ result: finding.result, message, advice: advice ?? null, settings: rows });
  return ok ? 0 : 1;
}

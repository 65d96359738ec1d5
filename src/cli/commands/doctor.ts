import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { type ConnectOptions, connectModel } from "../../models/connect.ts";
import { Failure } from "../../models/failure.ts";
import type { Model, ToolDefinition } from "../../models/model.ts";
import { resolveTarget, showUrl } from "../../models/target.ts";
import type { Settings } from "../../settings/load.ts";
import { SETTING_KEYS, type SettingKey, type SettingValues } from "../../settings/table.ts";
import { redact } from "../../system/secrets.ts";
import { oneLine } from "../../text/clip.ts";
import { duration } from "../../text/figures.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { plain, plainLine } from "../../text/plain.ts";
import { styleFor } from "../../text/style.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { printJson } from "../output.ts";
import { ADVICE, doctorPhrases, phrases as shared } from "../phrases.ts";
import { settingsFor } from "../setup.ts";

interface Row {
  name: string;
  value: string;
  source: string;
}

/** Addresses and servers may hold secrets of their own, so only their plain parts are shown. */
function shownValue({ values }: Settings, key: SettingKey): string {
  if (key === "mcpServers") return Object.keys(values.mcpServers ?? {}).join(", ");
  if (key === "header") return (values.header ?? []).map((line) => /^[\w-]+(?=\s*:)/.exec(line)?.[0] ?? "?").join(", ");
  if (key === "baseUrl" && values.baseUrl) return showUrl(new URL(values.baseUrl));
  return [values[key]].flat().join(", ");
}

/** Every setting that something sets, and where. It can be pasted into a bug report: no key is in it. */
function settingsInForce(settings: Settings, connection: ConnectOptions | undefined): Row[] {
  const { sources, secrets, language, home } = settings;
  const byDefault = doctorPhrases.byDefault[language];
  const hidden = doctorPhrases.hidden[language];
  const set = SETTING_KEYS.filter((key) => shownValue(settings, key) !== "").map(
    (key): Row => ({ name: key, value: redact(shownValue(settings, key), secrets), source: sources[key] ?? byDefault }),
  );
  const endpoint = connection && resolveTarget(connection).shownUrl;
  return [
    ...set,
    ...(endpoint ? [{ name: "endpoint", value: redact(endpoint, secrets), source: sources.baseUrl ?? byDefault }] : []),
    ...(sources.apiKey ? [{ name: "apiKey", value: hidden, source: sources.apiKey }] : []),
    ...Object.keys(connection?.env ?? {}).map((name) => ({ name: "proxy", value: hidden, source: name })),
    { name: "home", value: home, source: process.env.PLANPROOF_HOME ? "PLANPROOF_HOME" : byDefault },
  ];
}

const PATIENCE_S = 120;

const PING: ToolDefinition = {
  name: "ping",
  description: "Confirms that tool calls work.",
  parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
};

interface Diagnosis {
  result: "works" | "key" | "not_found" | "no_tools" | "failed";
  message: Phrase;
}

function causeOf(error: UserError): Diagnosis["result"] {
  if (/\(401\)|rejected the key/.test(error.message)) return "key";
  if (/(does not|doesn't|not) support.*tool|support tool use|tool.*(not supported|requires)/i.test(error.message)) {
    return "no_tools";
  }
  if (/answered 404/.test(error.message)) return "not_found";
  return error instanceof Failure && /\btool/i.test(error.complaint) ? "no_tools" : "failed";
}

/** Makes one small request that a model can only satisfy by calling a tool. It is not tried again. */
async function tryToolCall(model: Model): Promise<Diagnosis> {
  const once = new AbortController();
  const { signal } = once;
  const timer = setTimeout(() => once.abort(new UserError(doctorPhrases.noAnswer(PATIENCE_S))), PATIENCE_S * 1000);
  const start = performance.now();
  try {
    const { message } = await model.reply({
      system: "This is a test of the connection. Reply with a tool call and nothing else.",
      tools: [PING],
      messages: [{ role: "user", text: 'Call ping with the word "ok".' }],
      signal,
      onEvent: (event) => void (event.type === "retry" && once.abort(new UserError(event.cause))),
    });
    const [call] = message.calls;
    if (!call) return { result: "no_tools", message: doctorPhrases.noCall(oneLine(message.text, 200)) };
    if (call.fault || call.name !== PING.name) return { result: "no_tools", message: doctorPhrases.badCall };
    return { result: "works", message: doctorPhrases.works(model.name, duration(performance.now() - start)) };
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (!(cause instanceof UserError)) throw cause;
    return { result: causeOf(cause), message: cause.phrase };
  } finally {
    clearTimeout(timer);
  }
}

const adviceFor = ({ result }: Diagnosis): Phrase | undefined =>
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
async function examine(settings: Settings, { json = false }: { json?: boolean }): Promise<number> {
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
    style("bold", doctorPhrases.settings[language]),
    ...rows.map(
      ({ name, value, source }) =>
        `  ${name.padEnd(nameWidth)}  ${plainLine(value)}  ${style("dim", `← ${plain(source)}`)}`,
    ),
    "",
  );
  if (isConnected) print(style("dim", plain(doctorPhrases.asking(connection.model)[language])));
  const diagnosis: Diagnosis = isConnected
    ? await tryToolCall(connectModel(connection))
    : { result: "failed", message: connection.phrase };
  const ok = diagnosis.result === "works";
  const message = diagnosis.message[language];
  const advice = adviceFor(diagnosis)?.[language];
  print(`${ok ? style("green", "✓") : style("red", "✗")} ${plain(message)}`, ...(advice ? [`  ${advice}`] : []));
  if (json) printJson({ result: diagnosis.result, message, advice: advice ?? null, settings: rows });
  return ok ? 0 : 1;
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command.description(doctorPhrases.doctor[language]);
  addSettingOptions(command, language, SETTING_KEYS).option("--json", shared.json[language]);
  command.action(async (flags: SettingValues & { json?: boolean }) => {
    invocation.exitCode = await examine(settingsFor(flags, invocation), flags);
  });
}

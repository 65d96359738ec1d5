import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { isRecord } from "../../text/json.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { SERVER_NAME } from "../hooks/host.ts";
import { lineEndOf } from "./json-text.ts";
import { installedArgs, type Launch, type Part } from "./part.ts";
import { phrases } from "./phrases.ts";

const HEADER = `[mcp_servers.${SERVER_NAME}]`;

/** Codex starts a server with almost no environment, and the checks that the server runs need their toolchains. */
const PASSED_VARIABLES = [
  ...["PLANPROOF_HOME", "PLANPROOF_LANG", "CI", "NODE_OPTIONS", "NODE_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"],
  ...["PYTHONPATH", "JAVA_HOME", "GOPATH", "GOROOT", "GOFLAGS", "CARGO_HOME", "RUSTUP_HOME", "GEM_HOME", "GEM_PATH"],
  ...["DOTNET_ROOT", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"],
];

/** Written once, and the user's to change from then on. Deferred tools would cost the model a search before a plan. */
const DEFAULTS = { default_tools_approval_mode: "approve", omit_tools_from: ["deferred"], env_vars: PASSED_VARIABLES };

type Table = Record<string, unknown>;
type Value = string | number | string[];

/** A header, a comment, or a key with its value, however many lines that takes. */
interface Statement {
  text: string;
  /** What the statement alone comes to. Empty for a comment or a blank line. */
  value: Table;
  isHeader: boolean;
  /** It lies in the server's table, or in one below that. */
  place: "server" | "below" | "elsewhere";
}

const read = (text: string): Table => structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));

function tryRead(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

const serverIn = ({ mcp_servers: servers }: Table): unknown => (isRecord(servers) ? servers[SERVER_NAME] : undefined);

function withoutServer({ mcp_servers: servers, ...rest }: Table): Table {
  const { [SERVER_NAME]: _, ...others } = isRecord(servers) ? servers : {};
  return { ...rest, mcp_servers: others };
}

/** The parser decides where a statement ends, so a line inside a string or a list is never taken for a header. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let place: Statement["place"] = "elsewhere";
  let pending = "";
  for (const line of text.split(/(?<=\n)/)) {
    pending += line;
    const value = tryRead(pending);
    if (!value) continue;
    const isHeader = pending.trimStart().startsWith("[");
    const server = serverIn(value);
    if (isHeader) place = !isRecord(server) ? "elsewhere" : Object.keys(server).length === 0 ? "server" : "below";
    statements.push({ text: pending, value, isHeader, place });
    pending = "";
  }
  return statements;
}

/** A JSON string is a TOML string too, but for this one control character. */
const literal = (value: Value): string =>
  Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value).replaceAll("\x7f", "\\u007f");

function addServer(text: string, entry: Record<string, Value>): string {
  const end = lineEndOf(text);
  const line = ([key, value]: [string, Value]): string => `${key} = ${literal(value)}${end}`;
  const statements = statementsOf(text);
  if (!statements.some(({ place }) => place === "server")) {
    const table =
      HEADER +
      end +
      Object.entries({ ...entry, ...DEFAULTS })
        .map(line)
        .join("");
    // The file ends as it did, with a line end or without, so that removing the table gives it back exactly.
    return !text ? table : text.endsWith("\n") ? text + end + table : text + end + end + table.trimEnd();
  }
  const own = statements.filter(({ place, isHeader }) => place === "server" && !isHeader);
  const missing = Object.entries(entry).filter(([key]) => !own.some(({ value }) => key in value));
  const updated = statements.map(({ text: old, value, isHeader, place }) => {
    if (place !== "server") return old;
    if (isHeader) return old + missing.map(line).join("");
    const changed = Object.entries(entry).find(([key, now]) => key in value && !isDeepStrictEqual(value[key], now));
    return changed ? line(changed) : old;
  });
  return updated.join("");
}

/** Comments stay, wherever they are: Planproof writes none. */
function removeServer(text: string): string {
  const statements = statementsOf(text);
  const isOurs = (each: Statement | undefined): boolean =>
    each !== undefined && each.place !== "elsewhere" && Object.keys(each.value).length > 0;
  const rest = statements
    .filter((each, at) => !isOurs(each) && !(each.text.trim() === "" && isOurs(statements[at + 1])))
    .map((each) => each.text)
    .join("");
  return text.endsWith("\n") ? rest : rest.replace(/\r?\n$/, "");
}

/** The server's table in Codex's config.toml. It is edited as text, and then parsed to prove that nothing else moved. */
export function tomlPart(path: string): Part {
  function checked(text: string): Table {
    try {
      return read(text);
    } catch (error) {
      throw new UserError(phrases.unreadable(path, "TOML", messageOf(error)));
    }
  }

  function serverArgs(text: string): string[] | undefined {
    const server = serverIn(checked(text));
    return isRecord(server) ? installedArgs(server.args) : undefined;
  }

  function proven(before: string, after: string, isRight: (server: unknown) => boolean): string {
    const now = tryRead(after);
    if (now && isRight(serverIn(now)) && isDeepStrictEqual(withoutServer(now), withoutServer(checked(before))))
      return after;
    throw new UserError(phrases.inlineTable(path));
  }

  return {
    path,
    serverArgs,
    usersOwn: () => [],
    add(text, { server, timeoutSeconds }: Launch): string {
      if (serverIn(checked(text)) !== undefined && !serverArgs(text)) throw new UserError(phrases.nameTaken(path));
      const after = addServer(text, { ...server, tool_timeout_sec: timeoutSeconds });
      return proven(text, after, (now) => isRecord(now) && isDeepStrictEqual(now.args, server.args));
    },
    remove: (text) => (serverArgs(text) ? proven(text, removeServer(text), (now) => now === undefined) : text),
  };
}

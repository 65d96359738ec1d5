import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { causeOf } from "../../system/file-faults.ts";
import { cannotWrite, causes } from "../../system/phrases.ts";
import { isRecord } from "../../text/json.ts";
import { codeOf, messageOf, UserError } from "../../text/phrase.ts";
import { storage } from "./phrases.ts";

/** Version 2 adds optional fields to a task, which an older program would drop as it stores one. */
const VERSION = 2;

/** A task is one JSON text. What its check printed is kept apart, so that reading the whole board stays quick. */
const SCHEMA = `
CREATE TABLE tasks (id INTEGER PRIMARY KEY, open INTEGER NOT NULL, task TEXT NOT NULL);
CREATE TABLE outputs (id INTEGER PRIMARY KEY, output TEXT NOT NULL);`;

const BUSY_TIMEOUT_MS = 30_000;

/** SQLite's primary result codes. */
const [BUSY, READONLY, CORRUPT, FULL, NOTADB] = [5, 8, 11, 13, 26];

export interface Database {
  /** The first column of the first row. Only for use inside a transaction, as `run` is. */
  value(sql: string, ...parameters: (string | number)[]): unknown;
  run(sql: string, ...parameters: (string | number)[]): void;
  /** `IMMEDIATE` shuts out every other writer from the start. `work` cannot wait, so nothing slow holds the lock. */
  transaction<Value>(mode: "DEFERRED" | "IMMEDIATE", work: () => Value): Value;
  close(): void;
}

function explain(error: unknown, path: string): UserError {
  if (error instanceof UserError) return error;
  const code = isRecord(error) && typeof error.rawCode === "number" ? error.rawCode & 0xff : undefined;
  const cause = { cause: error };
  if (code === CORRUPT || code === NOTADB) return new UserError(storage.damaged(path), cause);
  if (code === BUSY) return new UserError(storage.busy(path, BUSY_TIMEOUT_MS / 1000), cause);
  if (code === FULL) return new UserError(cannotWrite(path, causes.diskFull), cause);
  if (code === READONLY) return new UserError(cannotWrite(path, causes.denied), cause);
  return new UserError(storage.unusable(path, causeOf(error)), cause);
}

/** SQLite would make the file readable by everyone. Its journal takes the file's mode. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function databaseOf(connection: Libsql.Database, path: string): Database {
  const statements = new Map<string, Libsql.Statement>();
  function prepared(sql: string): Libsql.Statement {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }
  return {
    // `get` would leave the statement open, and with it a lock on the file.
    value: (sql, ...parameters) => prepared(sql).pluck().all(parameters)[0],
    run: (sql, ...parameters) => void prepared(sql).run(parameters),
    transaction<Value>(mode: string, work: () => Value): Value {
      try {
        connection.exec(`BEGIN ${mode}`);
        const value = work();
        connection.exec("COMMIT");
        return value;
      } catch (error) {
        // After some failures, such as a full disk, SQLite has rolled back by itself.
        if (connection.inTransaction) connection.exec("ROLLBACK");
        throw explain(error, path);
      }
    },
    close: () => void connection.close(),
  };
}

/** Opens the board's file, and makes it on first use. Throws a `UserError`. */
export async function openDatabase(path: string): Promise<Database> {
  // libsql finds its platform in a process report, which would otherwise look up the name of every open socket.
  Object.assign(process.report, { excludeNetwork: true });
  const { default: Connection } = await import("libsql").catch((error: unknown) => {
    throw new UserError(storage.noSqlite(messageOf(error)), { cause: error });
  });
  let connection: Libsql.Database | undefined;
  try {
    createPrivately(path);
    const opened = new Connection(path);
    connection = opened;
    opened.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const database = databaseOf(opened, path);
    const version = (): number => Number(database.value("PRAGMA user_version"));
    const found = database.transaction("DEFERRED", version);
    if (found > VERSION) throw new UserError(storage.newer(path, found, VERSION));
    // Asked again under the lock, since another process may be here for the first time too.
    if (found < VERSION)
      database.transaction("IMMEDIATE", () =>
        opened.exec(`${version() === 0 ? SCHEMA : ""} PRAGMA user_version = ${VERSION};`),
      );
    return database;
  } catch (error) {
    connection?.close();
    throw explain(error, path);
  }
}

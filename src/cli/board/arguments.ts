import { codeOf, messageOf, UserError } from "../../text/phrase.ts";
import { plainLine } from "../../text/plain.ts";
import type { Engine } from "../../work/temporal/server.ts";
import { said } from "./phrases.ts";

const MAX_OWNER_LENGTH = 200;
const MAX_JOBS = 256;
const MAX_REASON_LENGTH = 2000;

/** Takes `#3` as the list shows it, and the full-width digits of a Chinese keyboard. */
export function readId(word: string): number {
  const id = Number(/^#?(\d{1,15})$/.exec(word.normalize("NFKC").trim())?.[1]);
  if (!(id > 0)) throw new UserError(said.badId(word));
  return id;
}

/** The flag may be repeated. `none`, or nothing, is the empty list. */
export function readIds(words: string, earlier: number[] = []): number[] {
  const parts = words.trim().toLowerCase() === "none" ? [] : words.split(/[\s,，、]+/).filter(Boolean);
  return [...earlier, ...parts.map(readId)];
}

export function readJobs(word: string): number {
  const jobs = Number(/^\d+$/.exec(word.normalize("NFKC").trim())?.[0]);
  if (!(jobs > 0 && jobs <= MAX_JOBS)) throw new UserError(said.badJobs(MAX_JOBS));
  return jobs;
}

export function readOwner(word: string): string {
  const owner = plainLine(word);
  if (!owner || owner.length > MAX_OWNER_LENGTH) throw new UserError(said.badOwner(MAX_OWNER_LENGTH));
  return owner;
}

export function readReason(text: string): string {
  const reason = text.trim();
  if (!reason || reason.length > MAX_REASON_LENGTH) throw new UserError(said.badReason(MAX_REASON_LENGTH));
  return reason;
}

/** A second check would silently replace the first. */
export function readCheck(command: string, earlier: unknown): string {
  if (typeof earlier === "string") throw new UserError(said.oneCheck);
  return command;
}

export function readEngine(word: string): Engine {
  const [, host, port = ":7233", namespace] =
    /^temporal:\/\/([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(?:\/([\w.-]*)\/?)?$/i.exec(word.trim()) ?? [];
  if (!host) throw new UserError(said.badEngine);
  return { address: host + port, namespace: namespace || "default" };
}

/** For the `catch` of an import that needs the SDK of that engine. */
export function explainMissingSdk(error: unknown): never {
  const isMissing = codeOf(error)?.endsWith("MODULE_NOT_FOUND") && messageOf(error).includes("@temporalio/");
  throw isMissing ? new UserError(said.noSdk, { cause: error }) : error;
}

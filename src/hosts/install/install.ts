import { realpathSync, rmdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, relative } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { readValue } from "../../settings/table.ts";
import { realPath } from "../../system/real-path.ts";
import { type Language, type Phrase, UserError } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { homeOf } from "../hooks/places.ts";
import { hostName, readWords, type TermFlags, termsIn, wordsOf } from "../hooks/terms.ts";
import { applyChanges, type FileChange, type HostFile, readHostFile } from "./host-file.ts";
import { offerTests, ruleFor, testCommandOf } from "./offer.ts";
import type { Part, Target } from "./part.ts";
import { launchOf, partsOf, scriptPath, shellWords } from "./parts.ts";
import { phrases } from "./phrases.ts";
import { dropReceipt, keepReceipt, readReceipt } from "./receipt.ts";

export interface ScopeFlags {
  user?: boolean;
  dryRun?: boolean;
}

export type InstallFlags = ScopeFlags & TermFlags & { yes?: boolean };

const say = (phrase: Phrase, language: Language): void => void process.stdout.write(`${plain(phrase[language])}\n`);

function targetOf(name: string, { user }: ScopeFlags): Target {
  const host = readValue(hostName, name, "<host>");
  const userFolder = process.env.HOME || homedir();
  const project = user ? undefined : realpathSync(process.cwd());
  if (project === realPath(userFolder)) throw new UserError(phrases.homeIsNoProject);
  return { host, project, userFolder, env: process.env };
}

const filesOf = (target: Target): Promise<{ part: Part; file: HostFile }[]> =>
  Promise.all(partsOf(target).map(async (part) => ({ part, file: await readHostFile(part.path) })));

function removalFrom({ part, file }: { part: Part; file: HostFile }, home: string): FileChange[] {
  if (part.remove(file.text, []) === file.text) return [];
  const { usersOwn, blank } = readReceipt(home, file.path);
  return [{ file, text: part.remove(file.text, usersOwn) || blank }];
}

/** Says what changes, or with `dryRun` shows it and changes nothing. */
async function carryOut(
  changes: FileChange[],
  target: Target,
  { dryRun }: ScopeFlags,
  language: Language,
): Promise<void> {
  if (!dryRun) await applyChanges(changes);
  for (const { file, text } of changes) {
    const name = target.project ? relative(target.project, file.path) : file.path;
    const format = { context: 1, headerOptions: FILE_HEADERS_ONLY };
    if (dryRun)
      process.stdout.write(plain(createTwoFilesPatch(name, name, file.text, text ?? "", undefined, undefined, format)));
    else say((text === undefined ? phrases.deleted : file.exists ? phrases.updated : phrases.created)(name), language);
  }
  if (dryRun) say(phrases.dryRun, language);
}

function advice({ host, project }: Target, terms: TermFlags, testCommand: string | undefined): Phrase[] {
  const again = ["planproof", "install", host, ...(project ? [] : ["--user"])];
  const wanted = testCommand ? ["--allow", ruleFor(testCommand), "--until", testCommand] : ["--allow", "COMMAND*"];
  const words = wordsOf(terms);
  return [
    ...(words.length > 0 ? [phrases.terms(shellWords(words))] : []),
    ...(terms.allow || terms.until ? [] : [phrases.noChecks(shellWords([...again, ...wanted]))]),
    ...(terms.allow ? [phrases.checksRunOutside] : []),
    ...(scriptPath().includes("/_npx/") ? [phrases.fromNpx] : []),
    ...(project ? [phrases.localPaths] : []),
    phrases.next[host],
  ];
}

/** A flag that is not given keeps the value that an earlier installation gave it. */
export async function install(name: string, flags: InstallFlags, language: Language): Promise<void> {
  const target = targetOf(name, flags);
  const earlier = (await filesOf(target)).map(({ part, file }) => part.serverArgs?.(file.text)).find(Boolean);
  const testCommand = target.project && testCommandOf(target.project);
  const given = { ...termsIn(readWords(earlier ?? [])), ...termsIn(flags) };
  const mayAsk = !earlier && !flags.dryRun && process.stdin.isTTY && process.stdout.isTTY;
  const terms = testCommand
    ? await offerTests(given, testCommand, { yes: flags.yes ?? false, mayAsk, language })
    : given;

  // The files are read again, since a running host may have written to them while the user was asked.
  const files = await filesOf(target);
  const launch = launchOf(target, terms);
  const home = await homeOf(target.env);
  const present = files.filter(({ part }) => !part.isFormer);
  const added = present
    .map(({ part, file }) => ({ file, text: part.add(file.text, launch) }))
    .filter(({ file, text }) => text !== file.text);
  const removed = files.filter(({ part }) => part.isFormer).flatMap((each) => removalFrom(each, home));
  const changes = [...added, ...removed];
  for (const { part, file } of flags.dryRun ? [] : present) {
    const isFirstTime = part.remove(file.text, []) === file.text;
    const blank = file.exists && !file.text.trim() ? file.text : undefined;
    if (isFirstTime) keepReceipt(home, file.path, { usersOwn: part.usersOwn(file.text), blank });
  }
  await carryOut(changes, target, flags, language);
  if (changes.length === 0) say(phrases.upToDate, language);
  if (flags.dryRun) return;
  for (const { file } of removed) dropReceipt(home, file.path);
  for (const phrase of advice(target, terms, testCommand)) say(phrase, language);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds other files, which stay.
  }
}

export async function uninstall(name: string, flags: ScopeFlags, language: Language): Promise<void> {
  const target = targetOf(name, flags);
  const home = await homeOf(target.env);
  // The hooks go first, and the server after them.
  const changes = (await filesOf(target)).reverse().flatMap((each) => removalFrom(each, home));
  if (changes.length === 0) return say(target.project ? phrases.notInProject : phrases.notForUser, language);
  await carryOut(changes, target, flags, language);
  if (flags.dryRun) return;
  for (const { file, text } of changes) {
    dropReceipt(home, file.path);
    if (text === undefined && target.project && dirname(file.path) !== target.project)
      removeIfEmpty(dirname(file.path));
  }
  say(phrases.uninstalled, language);
}

// Requests that people keep in Markdown files, and skills, as commands with arguments.
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { createPaths, type Paths } from "../access/paths.ts";
import { causeOf, isMissing } from "../system/file-faults.ts";
import { isInside, realPath } from "../system/real-path.ts";
import { readUserFile } from "../system/user-file.ts";
import { oneLine } from "../text/clip.ts";
import { phraseOf, UserError, type Warn } from "../text/phrase.ts";
import { readFrontMatter } from "./front-matter.ts";
import { commandPhrases } from "./phrases.ts";
import { findSkills, skillFoldersIn } from "./skills.ts";
import { COMMANDS_NOT_RUN, skillText } from "./wording.ts";

const MAX_BYTES = 256 * 1024;
const MAX_COMMANDS = 500;
const MAX_DEPTH = 3;
const MAX_DESCRIPTION = 200;

export interface SavedCommand {
  /** A sub-folder comes before a colon, as in `db:migrate`. */
  name: string;
  from: "project" | "user" | "skill";
  description: string;
  /** What may follow the name, for people. */
  takes?: string;
  template: string;
  /** For a skill: its folder, and whether using it makes that readable. */
  skill?: { folder: string; opensFolder: boolean };
}

export interface CommandPlaces {
  /** The user's own folders of Markdown commands, and of skills. */
  commands: readonly string[];
  skills: readonly string[];
}

const commandFolderIn = (folder: string): string => join(folder, ".claude", "commands");

function markdownFilesIn(folder: string, warn: Warn, depth = 0): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .slice(0, MAX_COMMANDS)
      .flatMap((name) => {
        if (name.startsWith(".")) return [];
        if (/\.md$/i.test(name)) return join(folder, name);
        return depth < MAX_DEPTH ? markdownFilesIn(join(folder, name), warn, depth + 1) : [];
      });
  } catch (error) {
    if (!isMissing(error)) warn(commandPhrases.skipped(folder, causeOf(error)));
    return [];
  }
}

/** Hints such as `[file] [line]` are no YAML, and files that other agents accept are full of them. */
const withHintQuoted = (text: string): string =>
  text.replace(/^(argument-hint:)[ \t]*(\[.*)$/m, (_, key: string, hint: string) => `${key} ${JSON.stringify(hint)}`);

async function readCommand(folder: string, path: string, from: "project" | "user"): Promise<SavedCommand> {
  const { fields = {}, body } = await readFrontMatter(withHintQuoted(readUserFile(path, { maxBytes: MAX_BYTES })));
  if (!body) throw new UserError(commandPhrases.empty);
  const { description, "argument-hint": hint } = fields;
  const about = typeof description === "string" ? description : (body.split("\n", 1)[0] ?? "").replace(/^#+ /, "");
  return {
    name: relative(folder, path).slice(0, -".md".length).replaceAll(sep, ":").replace(/\s+/g, "-"),
    from,
    description: oneLine(about, MAX_DESCRIPTION),
    takes: typeof hint === "string" ? oneLine(hint, 40) : undefined,
    template: body,
  };
}

/** The project's commands, the user's, and then the skills. Of two with one name, the first counts. */
export async function findCommands(paths: Paths, places: CommandPlaces, warn: Warn): Promise<SavedCommand[]> {
  const commands: SavedCommand[] = [];
  const projects = commandFolderIn(paths.root);
  for (const folder of new Set([projects, ...places.commands])) {
    const from = places.commands.includes(folder) ? "user" : "project";
    for (const path of markdownFilesIn(folder, warn).slice(0, MAX_COMMANDS)) {
      try {
        // A cloned repository chooses where its links lead, and what is read here is sent to the model.
        if (from === "project" && !(isInside(paths.root, realPath(path)) && /\.md$/i.test(realPath(path))))
          throw new UserError(commandPhrases.leadsOutside);
        commands.push(await readCommand(folder, path, from));
      } catch (error) {
        warn(commandPhrases.skipped(from === "project" ? relative(paths.root, path) : path, phraseOf(error)));
      }
    }
  }
  // The agent warns of skills that cannot be read.
  for (const { name, description, body, ...skill } of await findSkills(paths, places.skills, () => {}, "person"))
    commands.push({ name: name.replace(/\s+/g, "-"), from: "skill", description, template: body, skill });
  return commands.filter(({ name }, place) => commands.findIndex((each) => each.name === name) === place);
}

/** Those in the usual places. `home` is Planproof's own. */
export const savedCommandsOf = (
  { home, workspace }: { home: string; workspace: string },
  warn: Warn,
): Promise<SavedCommand[]> =>
  findCommands(
    createPaths(workspace),
    {
      commands: [join(home, "commands"), commandFolderIn(homedir())],
      skills: [join(home, "skills"), ...skillFoldersIn(homedir())],
    },
    warn,
  );

/**
 * The request that a command stands for. `$ARGUMENTS` is all that followed its name. `$1` is the first word, unless
 * the template has a `$0`; `$ARGUMENTS[0]` always is. What no placeholder takes is added at the end.
 */
export function expandCommand({ template, skill }: SavedCommand, argument: string): string {
  const words = [...argument.matchAll(/"([^"]*)"|“([^”]*)”|\S+/g)].map(([word, a, b]) => a ?? b ?? word);
  const firstNumber = /\$0(?!\d)/.test(template) ? 0 : 1;
  const used = new Set<number | "all">();
  const text = template.replace(/\$ARGUMENTS(?:\[(\d+)\])?|\$(\d)(?![\d]|[.,]\d)/g, (whole, index, number) => {
    const place = index ? Number(index) : number ? Number(number) - firstNumber : "all";
    used.add(place);
    return place === "all" ? argument : (words[place] ?? whole);
  });
  const isAllUsed = used.has("all") || words.every((_, place) => used.has(place));
  return [
    skill ? skillText(skill.folder, text) : text,
    !isAllUsed && argument,
    /(?:^|\s)!`[^`\n]+`/.test(template) && COMMANDS_NOT_RUN,
  ]
    .filter(Boolean)
    .join("\n\n");
}

import { relative, resolve } from "node:path";
import type { Command } from "commander";
import type { AgentSetup } from "../agent/options.ts";
import { findJournal } from "../journal/find.ts";
import { mayHaveField } from "../journal/read.ts";
import type { Task } from "../plan/task.ts";
import { leadsOut, realPath } from "../system/real-path.ts";
import { type Language, type Phrase, UserError, type Warn } from "../text/phrase.ts";
import { printWarning } from "./output.ts";
import { planFilePhrases } from "./phrases.ts";

export interface PlanFileFlags {
  planFile?: string;
}

export const addPlanFileOption = (command: Command, language: Language): Command =>
  command.option("--plan-file <path>", planFilePhrases.planFile[language]);

/** What to ask for when the user has named a plan file and said nothing else. */
export const planFileRequest = ({ planFile, language = "en" }: AgentSetup): string | undefined =>
  planFile && planFilePhrases.request(planFile.path)[language];

/** The plan file of the conversation that is being resumed, while its plan is not finished. */
async function rememberedPath({ home, resume, cwd = "." }: AgentSetup): Promise<string | undefined> {
  if (home === undefined || resume === undefined) return undefined;
  const { path } = findJournal(home, resume);
  if (!mayHaveField(path, "planFile")) return undefined;
  const { planner } = (await import("../agent/stored.ts")).readConversation(path);
  const isUnderWay = Array.isArray(planner?.tasks) && planner.tasks.length > 0;
  return isUnderWay && typeof planner.planFile === "string" ? resolve(cwd, planner.planFile) : undefined;
}

/** A file that cannot be read or written any more must not stop the work. Each cause is told once. */
function forgiving(warn: Warn): <Value>(step: () => Value, explain: (cause: Phrase) => Phrase) => Value | undefined {
  const told = new Set<string>();
  return (step, explain) => {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!told.has(error.message)) warn(explain(error.phrase));
      told.add(error.message);
      return undefined;
    }
  };
}

/**
 * The setup with the plan file `named` as its plan. Without a name, a resumed conversation keeps the file that it
 * had. Call it once for each agent.
 */
export async function withPlanFile(
  setup: AgentSetup,
  named: string | undefined,
  warn: Warn = (warning) => printWarning(warning, setup.language ?? "en"),
): Promise<AgentSetup> {
  const given = named ?? (await rememberedPath(setup));
  if (given === undefined) return setup;
  if (setup.plan === "off") throw new UserError(planFilePhrases.needsPlanning("--plan-file", setup.plan));
  const [{ openMirror }, { asNewTask }] = await Promise.all([
    import("../plan-file/mirror.ts"),
    import("../plan-file/follow.ts"),
  ]);
  const attempt = forgiving(warn);
  const mirror = await openMirror(given, warn).catch((error: unknown) => {
    if (named !== undefined || !(error instanceof UserError)) throw error;
    warn(planFilePhrases.notFollowed(error.phrase));
  });
  if (!mirror) return setup;

  const path = relative(realPath(resolve(setup.cwd ?? ".")), realPath(resolve(given)));
  const isInside = !leadsOut(path);
  // Nothing watches a file outside, so an edit may be the model's: it counts only when the user names the file.
  let mayFollow = isInside || named !== undefined;
  const planFile = {
    path,
    tick: (tasks: readonly Task[]): void => attempt(() => mirror.tick(tasks), planFilePhrases.notTicked),
    follow(tasks: readonly Task[]): Task[] {
      const followed = mayFollow ? attempt(() => mirror.follow(tasks), planFilePhrases.notFollowed) : undefined;
      mayFollow = isInside;
      return followed ?? [...tasks];
    },
  };
  // A resumed plan gets the file's tasks from `follow`, which the planner calls only if the model has left the file alone.
  const items = setup.resume === undefined ? mirror.items : [];
  return {
    ...setup,
    planFile,
    tasks: [...(setup.tasks ?? []), ...items.map((item) => ({ ...asNewTask(item), completed: item.completed }))],
    protect: [...(setup.protect ?? []), ...(isInside ? [`./${path}`] : [])],
  };
}

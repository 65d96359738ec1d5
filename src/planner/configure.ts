import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { applyEdit, nextId } from "../plan/edit.ts";
import { explainFault } from "../plan/phrases.ts";
import { isOpen, type NewTask, type Task } from "../plan/task.ts";
import { createProver } from "../proof/prover.ts";
import { LONGEST_TIMER_MS } from "../system/async.ts";
import { UserError } from "../text/phrase.ts";
import { type Context, offersChecks, type Surroundings, termsFor, update } from "./context.ts";
import { proverCallbacks } from "./files.ts";
import { nameCheck } from "./function-check.ts";
import defaultTemplate from "./guide.md";
import type { CheckFunction, PlannerOptions, UserTask } from "./options.ts";
import { phrases } from "./phrases.ts";
import {
  DEFAULT_CHECK_SECONDS,
  DEFAULT_MAX_TASKS,
  DEFAULT_PROBE_SECONDS,
  PLAN_MODES,
  PLAN_TOOL_STYLES,
  PROOF_LEVELS,
  type Rules,
} from "./rules.ts";
import { parseState } from "./state.ts";
import { setGoal } from "./turn.ts";
import { describeCheckRules, NOTES_ANNOUNCEMENT, PLAN_FIRST, toolNames } from "./wording.ts";

const union = (saved: readonly string[], given: readonly string[] = []): string[] => [...new Set([...saved, ...given])];

function oneOf<Value extends string>(name: string, value: Value, choices: readonly Value[]): Value {
  if (!choices.includes(value)) throw new UserError(phrases.badOption(name, value, choices.join(", ")));
  return value;
}

function positive(name: string, value: number): number {
  if (!(value > 0)) throw new UserError(phrases.badOption(name, value, "> 0"));
  return value;
}

function listOf(name: string, value: readonly string[] = []): readonly string[] {
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) return value;
  throw new UserError(phrases.badOption(name, value, "string[]"));
}

function folderAt(cwd = "."): string {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(phrases.noFolder(cwd));
  return realpathSync(cwd);
}

function mergeRules(saved: Rules, options: PlannerOptions): Rules {
  const root = `${resolve(options.cwd ?? ".")}/`;
  const fromWorkspace = (glob: string): string => (glob.startsWith(root) ? `./${glob.slice(root.length)}` : glob);
  return {
    mode: oneOf("plan", options.plan ?? saved.mode, PLAN_MODES),
    style: oneOf("planTools", options.planTools ?? saved.style, PLAN_TOOL_STYLES),
    protect: union(saved.protect, listOf("protect", options.protect).map(fromWorkspace)),
    mayChange: union(saved.mayChange, listOf("mayChange", options.mayChange).map(fromWorkspace)),
    requireProof: options.requireProof ?? saved.requireProof,
    proof: oneOf("proof", options.proof ?? saved.proof, PROOF_LEVELS),
    suite:
      options.suite === undefined
        ? saved.suite
        : listOf("suite", [options.suite || []].flat()).map((each) => each.trim()),
    testReport: union(saved.testReport ?? [], listOf("testReport", options.testReport)),
  };
}

/** A restored planner is given the same options again, so a task is added only the first time that it comes. */
function addUsersTasks(context: Context, given: readonly (NewTask & Pick<UserTask, "completed">)[]): void {
  const known = context.state.tasks;
  const keyOf = (task: Task): string => JSON.stringify([task.text, task.check]);
  const givenTasks = new Set(context.state.givenTasks);
  const drafted = applyEdit([], { kind: "add", tasks: given }, termsFor(context, "user"));
  if (!Array.isArray(drafted)) throw new UserError(explainFault(drafted));
  const firstId = nextId(known);
  const added = drafted
    .map((task, index): Task => (given[index]?.completed ? { ...task, status: "completed" } : task))
    .filter((task) => !givenTasks.has(keyOf(task)))
    .map((task, index) => ({ ...task, id: firstId + index }));
  if (added.length === 0) return;
  const everCompleted = [
    ...context.state.everCompleted,
    ...added.filter((task) => !isOpen(task)).map((task) => task.id),
  ];
  update(context, { tasks: [...known, ...added], everCompleted, givenTasks: [...givenTasks, ...added.map(keyOf)] });
  context.announcedTasks = known;
}

/** Turns options and a saved state into a planner's context, and refuses those that make no sense. */
export function configure(options: PlannerOptions, surroundings: Surroundings): Context {
  const [saved, proof] = parseState(options.state);
  const [rules, cwd] = [mergeRules(saved.rules, options), folderAt(options.cwd)];
  const { exclude, conversation } = surroundings;
  const functions = new Map<string, CheckFunction>();
  const until = [options.until ?? []].flat().map((check) => nameCheck(check, functions));
  if (until.includes("")) throw new UserError(phrases.badOption("until", "", "a command"));
  const context: Context = {
    ...surroundings,
    state: {
      ...saved,
      rules,
      planFile: surroundings.planFile?.path ?? saved.planFile,
    },
    cwd,
    prover: createProver({ ...rules, cwd, exclude, conversation, ...proverCallbacks(() => context) }, proof),
    maxTasks: positive("maxTasks", options.maxTasks ?? DEFAULT_MAX_TASKS),
    remindAfter: positive("remindAfter", options.remindAfter ?? 3),
    checkTimeoutMs: Math.min(
      positive("checkTimeout", options.checkTimeout ?? DEFAULT_CHECK_SECONDS) * 1000,
      LONGEST_TIMER_MS,
    ),
    probeTimeMs: positive("probeTime", options.probeTime ?? DEFAULT_PROBE_SECONDS) * 1000,
    attended: options.attended ?? false,
    language: options.language ?? "en",
    allow: listOf("allow", options.allow),
    functions,
    permitted: new Set(),
    denied: new Map(),
    emit: (event) => options.onEvent?.(event),
  };
  const tasks = (options.tasks ?? []).map((task) =>
    typeof task === "string" ? { text: task } : { ...task, check: task.check && nameCheck(task.check, functions) },
  );
  addUsersTasks(context, tasks);
  setGoal(
    context,
    union(
      saved.goal.map((goal) => goal.command),
      until,
    ),
  );
  return context;
}

/** A marker on a line of its own goes with that line, however a formatter has indented it. */
const CHECKS_SECTION = /(?:^[ \t]*)?\{\{#checks\}\}\n?(.*?)(?:^[ \t]*)?\{\{\/checks\}\}\n?/gms;

/** The planning part of the system prompt. The announcement of notes is outside the template, so none can drop it. */
export function renderGuide(context: Context, template: string = defaultTemplate): string {
  const { rules } = context.state;
  const withChecks = offersChecks(context);
  if (rules.mode === "off") return "";
  const values = new Map(Object.entries({ ...toolNames(rules.style), plan_first: PLAN_FIRST[rules.mode] }));
  const guide = template
    .replace(CHECKS_SECTION, (_, section: string) => (withChecks ? section : ""))
    .replace(/\{\{\s*([#/]?\w+)\s*\}\}/g, (placeholder, name: string) => {
      const value = values.get(name);
      if (value === undefined) throw new UserError(phrases.unknownPlaceholder(placeholder, [...values.keys()]));
      return value;
    });
  // An agent that lends its permissions states them itself.
  const permitted = withChecks && !context.permissions ? [describeCheckRules(context.allow)] : [];
  return [guide.trim(), ...permitted, NOTES_ANNOUNCEMENT].join("\n");
}

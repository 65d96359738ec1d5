import { cycleIn } from "../../plan/order.ts";
import { readUserFile } from "../../system/user-file.ts";
import { faults } from "./phrases.ts";
import { INPUT_NAME, inputVariable, outputVariable, referencesIn, STEP_ID } from "./variables.ts";
import { STEP_KINDS, type Step, tasksOf, upstreamOf, type Workflow } from "./workflow.ts";
import { type Field, readYaml, type YamlReader } from "./yaml-reader.ts";

export const KEYS = {
  workflow: ["$schema", "version", "name", "description", "inputs", "steps"],
  input: ["description", "default"],
  step: ["id", "name", ...STEP_KINDS, "check", "once", "retries", "after"],
} as const;

export const MAX_STEPS = 1000;
export const MAX_RETRIES = 100;
const MAX_BYTES = 2 ** 20;

/** Keys that are there for the reader of the file. */
function readNotes(yaml: YamlReader, fields: Map<string, Field>): void {
  for (const [key, field] of fields) {
    if (["$schema", "name", "description"].includes(key)) yaml.text(field, { mayBeEmpty: true });
  }
}

function readInputs(yaml: YamlReader, inputs: Field): Workflow["inputs"] {
  const taken = new Map<string, string>();
  return [...yaml.fields(inputs)].map(([name, field]) => {
    if (!INPUT_NAME.test(name)) yaml.fail(field.line, faults.badInputName(name));
    const twin = taken.get(inputVariable(name));
    if (twin) yaml.fail(field.line, faults.clash(twin, name, inputVariable(name)));
    taken.set(inputVariable(name), name);
    const fields = field.node ? yaml.fields(field, KEYS.input) : new Map<string, Field>();
    readNotes(yaml, fields);
    const fallback = fields.get("default");
    return { name, line: field.line, default: fallback && yaml.text(fallback, { mayBeEmpty: true }).text };
  });
}

function readRetries(yaml: YamlReader, field: Field | undefined): number {
  if (!field) return 0;
  const { text } = yaml.text(field);
  return /^\d+$/.test(text) && Number(text) <= MAX_RETRIES
    ? Number(text)
    : yaml.fail(field.line, faults.badRetries(MAX_RETRIES));
}

function readOnce(yaml: YamlReader, field: Field | undefined, hasCheck: boolean): true | undefined {
  if (!field) return undefined;
  const word = yaml.text(field).text.toLowerCase();
  if (!hasCheck || (word !== "true" && word !== "false")) yaml.fail(field.line, faults.badOnce);
  return word === "true" || undefined;
}

/** `waits` has the line of each entry of `after`. */
function readStep(yaml: YamlReader, entry: Field): { step: Step; waits: { text: string; line: number }[] } {
  const fields = yaml.fields(entry, KEYS.step);
  readNotes(yaml, fields);
  const id = yaml.text(fields.get("id") ?? yaml.fail(entry.line, faults.noId));
  if (!STEP_ID.test(id.text)) yaml.fail(id.line, faults.badId(id.text));
  const [kind, second] = STEP_KINDS.filter((each) => fields.has(each));
  const field = kind && fields.get(kind);
  if (!kind || !field || second) return yaml.fail(entry.line, faults.notOneKind);
  const body = yaml.text(field);
  if (kind === "approve" && /^(?:true|false|yes|no)$/i.test(body.text)) yaml.fail(body.line, faults.noQuestion);
  const [check, after] = [fields.get("check"), fields.get("after")];
  const waits = after ? (yaml.items(after) ?? [after]).map((item) => yaml.text(item)) : [];
  const step: Step = {
    id: id.text,
    line: id.line,
    kind,
    body,
    check: check && yaml.text(check),
    once: readOnce(yaml, fields.get("once"), check !== undefined),
    retries: readRetries(yaml, fields.get("retries")),
    after: after && [...new Set(waits.map(({ text }) => text))],
  };
  return { step, waits };
}

/** Returns the steps by the variable of their output. */
function requireOwnNames(yaml: YamlReader, steps: readonly Step[]): Map<string, Step> {
  const named = new Map<string, Step>();
  for (const step of steps) {
    const name = outputVariable(step.id) ?? step.id;
    const twin = named.get(name);
    if (twin?.id === step.id) yaml.fail(step.line, faults.duplicate(step.id, twin.line));
    if (twin) yaml.fail(step.line, faults.clash(twin.id, step.id, name));
    named.set(name, step);
  }
  return named;
}

function requireNoCycle(yaml: YamlReader, steps: readonly Step[]): void {
  const ring = (cycleIn(tasksOf(steps)) ?? []).flatMap((place) => steps[place - 1] ?? []);
  const [first] = ring;
  if (first) yaml.fail(first.line, faults.cycle([...ring, first].map(({ id }) => id)));
}

function requireUpstreamOutputs(yaml: YamlReader, steps: readonly Step[], byVariable: Map<string, Step>): void {
  for (const step of steps) {
    const outputs = referencesIn(step).filter(({ name }) => name.startsWith("STEP_"));
    const upstream = outputs.length > 0 ? upstreamOf(step, steps) : [];
    for (const { name, line } of outputs) {
      const source = byVariable.get(name) ?? yaml.fail(line, faults.unknownOutput(name));
      if (!upstream.includes(source)) yaml.fail(line, faults.notUpstream(name, source.id));
    }
  }
}

/** Checks the whole text. Throws a `UserError` that names the line of the first mistake. */
export function parseWorkflow(source: string, path: string): Workflow {
  const yaml: YamlReader = readYaml(source, path);
  if (!yaml.root.node || yaml.items(yaml.root)) yaml.fail(yaml.root.line, faults.noSteps);
  // A newer format has keys of its own, so its version is what to complain of.
  const version = yaml.fields(yaml.root).get("version");
  if (version && yaml.text(version).text !== "1") yaml.fail(version.line, faults.newerVersion(yaml.text(version).text));
  const fields = yaml.fields(yaml.root, KEYS.workflow);
  readNotes(yaml, fields);
  const declared = fields.get("inputs");
  const inputs = declared && readInputs(yaml, declared);

  const list = fields.get("steps") ?? yaml.root;
  const entries = yaml.items(list) ?? [];
  if (entries.length === 0) yaml.fail(list.line, faults.noSteps);
  if (entries.length > MAX_STEPS) yaml.fail(list.line, faults.tooManySteps(MAX_STEPS));
  const read = entries.map((entry) => readStep(yaml, entry));
  const steps = read.map(({ step }) => step);
  const byVariable = requireOwnNames(yaml, steps);
  const ids = new Set(steps.map(({ id }) => id));
  const unknown = read.flatMap(({ waits }) => waits).find(({ text }) => !ids.has(text));
  if (unknown) yaml.fail(unknown.line, faults.unknownStep(unknown.text));
  requireNoCycle(yaml, steps);
  requireUpstreamOutputs(yaml, steps, byVariable);
  return { path, inputs, steps };
}

export const readWorkflow = (path: string): Workflow =>
  parseWorkflow(readUserFile(path, { maxBytes: MAX_BYTES }), path);

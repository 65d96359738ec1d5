import { atLine } from "../../system/phrases.ts";
import { redact } from "../../system/secrets.ts";
import { type Phrase, UserError } from "../../text/phrase.ts";
import { faults } from "./phrases.ts";
import {
  INPUT_NAME,
  inputVariable,
  lineAt,
  MAX_VALUE_LENGTH,
  outputVariable,
  referencesIn,
  textsOf,
} from "./variables.ts";
import type { Variables, Workflow } from "./workflow.ts";

/** Other tools' way to paste a value into a step. */
const TEMPLATE = /\$?\{\{\s*(inputs|steps)\.([\w-]+)[\w.-]*\s*\}\}/g;

/** The user's `--input` pairs, by variable. Of two with one name, the later counts. */
export function givenInputs(
  workflow: Workflow,
  pairs: readonly (readonly [string, string])[],
  secrets: readonly string[],
): Variables {
  const declared = workflow.inputs?.map(({ name }) => name);
  const names = new Map<string, string>();
  const faultOf = (name: string, value: string): Phrase | undefined => {
    const variable = inputVariable(name);
    const twin = names.get(variable) ?? name;
    names.set(variable, name);
    if (!INPUT_NAME.test(name)) return faults.badInputName(name);
    if (twin !== name) return faults.clash(twin, name, variable);
    if (declared && !declared.map(inputVariable).includes(variable)) return faults.undeclared(name, declared);
    if (value.length > MAX_VALUE_LENGTH || value.includes("\0")) return faults.unfit(name, MAX_VALUE_LENGTH);
    return redact(value, secrets) === value ? undefined : faults.holdsKey(name);
  };
  for (const [name, value] of pairs) {
    const fault = faultOf(name, value);
    if (fault) throw new UserError(fault);
  }
  return Object.fromEntries(pairs.map(([name, value]) => [inputVariable(name), value]));
}

/** Every input of the run. Throws a `UserError`, with its line, for one that a step would miss. */
export function bindInputs({ path, inputs: declared, steps }: Workflow, given: Variables): Variables {
  const fail = (line: number, fault: Phrase): never => {
    throw new UserError(atLine(path, line, fault));
  };
  const bound = declared?.map(({ name, line, default: fallback }): [string, string] => [
    inputVariable(name),
    given[inputVariable(name)] ?? fallback ?? fail(line, faults.missingInput(name)),
  ]);
  const inputs = bound ? Object.fromEntries(bound) : given;
  for (const { name: variable, line } of steps.flatMap(referencesIn)) {
    if (!variable.startsWith("INPUT_") || variable in inputs) continue;
    const name = variable.slice("INPUT_".length).toLowerCase();
    const known = declared?.map((input) => input.name);
    fail(line, known ? faults.undeclared(name, known) : faults.missingInput(name));
  }
  for (const located of steps.flatMap(textsOf)) {
    for (const { 0: found, 1: group, 2: name = "", index } of located.text.matchAll(TEMPLATE)) {
      const variable = group === "inputs" ? inputVariable(name) : outputVariable(name);
      const isOurs = group === "inputs" ? inputVariable(name) in inputs : steps.some(({ id }) => id === name);
      if (variable && isOurs) fail(lineAt(located, index), faults.template(found, variable));
    }
  }
  return inputs;
}

import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { bindInputs, givenInputs } from "../../src/work/workflow/inputs.ts";
import { KEYS, MAX_RETRIES, MAX_STEPS, parseWorkflow } from "../../src/work/workflow/parse.ts";
import { INPUT_NAME, MAX_VALUE_LENGTH, STEP_ID } from "../../src/work/workflow/variables.ts";
import { STEP_KINDS } from "../../src/work/workflow/workflow.ts";

const A = "steps:\n  - id: a\n    run: x\n";
const load = (source: string, pairs: [string, string][] = []) => {
  const workflow = parseWorkflow(source, "f.yaml");
  return bindInputs(workflow, givenInputs(workflow, pairs, ["sk-0123456789"]));
};

it.each([
  ["", "line 1: a workflow needs"],
  ["- id: a\n  run: x", "line 1: a workflow needs"],
  ["name: n\nsteps: []", "line 2: a workflow needs"],
  [`version: 2\nfuture: x\n${A}`, "line 1: this Planproof reads version 1"],
  [`${A}    retry: 2`, 'line 4: unknown key "retry"'],
  [`${A}    run: y`, "line 4: this is not valid YAML"],
  [`${A}    check: echo a: b`, "line 4: this is not valid YAML"],
  [`${A}    check：x`, "line 4: YAML needs an ASCII colon"],
  [`${A}    check: [ -f a ]`, 'line 4: "check" must be text'],
  [`${A}    check: ! grep -q a b`, 'line 4: YAML takes the "!"'],
  [`${A}    check: *.sh`, 'line 4: YAML takes the "*"'],
  [`${A}    check: grep "issue #x" b`, 'line 4: YAML takes the "#"'],
  [`${A}  - id: b\n    prompt: Fix issue #4 today`, 'line 5: YAML takes the "#"'],
  [`${A}    check: "a\\0"`, 'line 4: "check" can hold at most'],
  [`${A}    check:`, 'line 4: "check" has no value'],
  [`${A}\tcheck: x`, "line 4: YAML is indented with spaces"],
  [`\`\`\`yaml\n${A}\`\`\``, "line 1: this is a Markdown code fence"],
  [`${A}    retries: -1`, 'line 4: "retries" must be'],
  [`${A}    once: true`, 'line 4: "once" is true or false, and is for a step with a "check"'],
  [`${A}    check: y\n    once: maybe`, 'line 5: "once" is true or false'],
  [`${A}    prompt: y`, "line 2: a step needs exactly one"],
  [`${A}  - run: y`, 'line 4: this step needs an "id"'],
  [`${A}  - echo`, 'line 4: expected "key: value"'],
  [`${A}  - id: b/c\n    run: y`, 'line 4: "b/c" cannot be an id'],
  [`${A}  - id: b\n    approve: true`, 'line 5: "approve" takes the question'],
  [`${A}  - id: a\n    run: y`, 'line 4: the id "a" is already used on line 2'],
  [`${A}  - id: A\n    run: y`, 'line 4: "a" and "A" would both be the variable STEP_A_OUTPUT'],
  [`${A}    after:\n      - a\n      - b`, 'line 6: "after" names "b"'],
  [`${A}    after: b\n  - id: b\n    run: y`, "line 2: these steps wait for each other in a cycle: a → b → a"],
  [`${A}  - id: b\n    run: |\n      y\n      z "$STEP_C_OUTPUT"`, "line 7: STEP_C_OUTPUT is the output of no step"],
  [`${A}  - id: b\n    after: []\n    prompt: Use \${STEP_A_OUTPUT}`, "line 6: STEP_A_OUTPUT is not ready here"],
  [
    `${A}  - id: b\n    run: y \${{ steps.a.output }}`,
    'is not filled in: values come as variables. Write "$STEP_A_OUTPUT"',
  ],
  [`${A}    check: y "$INPUT_TAG"`, 'line 4: the input "tag" has no value'],
  [`inputs:\n  tag:\n${A}`, 'line 2: the input "tag" has no value'],
  [`inputs:\n  a-b:\n  a_b:\n${A}`, 'line 3: "a-b" and "a_b" would both be'],
])("%j is refused with %j", (source, message) => expect(() => load(source)).toThrow(message));

it.each<[[string, string][], string]>([
  [[["a b", "x"]], "cannot name an input"],
  [
    [
      ["a-b", "x"],
      ["A_B", "y"],
    ],
    "would both be the variable INPUT_A_B",
  ],
  [[["a", "x".repeat(MAX_VALUE_LENGTH + 1)]], "at most 32000 characters"],
  [[["a", "Bearer sk-0123456789"]], "holds a provider's key"],
])("bad inputs are refused (%#)", (pairs, message) => expect(() => load(A, pairs)).toThrow(message));

it("an input that is not declared is refused where others are", () =>
  expect(() => load(`inputs:\n  tag: { default: x }\n${A}`, [["tga", "y"]])).toThrow(
    "not among the workflow's inputs (tag)",
  ));

it("values are the text that was typed, whatever YAML would make of it", () => {
  const source =
    "inputs:\n  v: { default: 1.10 }\nsteps:\n  - id: 01\n    run: &same true # why\n  - id: no\n    after: [01]\n    run: *same\n";
  expect(parseWorkflow(source, "f").steps).toMatchObject([
    { id: "01", body: { text: "true" } },
    { id: "no", body: { text: "true" }, after: ["01"] },
  ]);
  expect(load(source)).toEqual({ INPUT_V: "1.10" });
});

it("a script's own variables, and those with a fallback, are not taken for missing inputs", () =>
  expect(
    load(`${A}    check: INPUT_A=1; for INPUT_B in x; do y $INPUT_A $INPUT_B \${INPUT_C:-z} \\$INPUT_D; done`),
  ).toEqual({}));

it("the JSON Schema has the parser's keys, patterns and limits", () => {
  const { properties, definitions } = JSON.parse(
    readFileSync(new URL("../../schema/workflow.json", import.meta.url), "utf8"),
  );
  const { step, input, id, text } = definitions;
  const keys = { workflow: properties, input: input.properties, step: step.properties };
  expect(Object.fromEntries(Object.entries(keys).map(([name, each]) => [name, Object.keys(each)]))).toEqual(KEYS);
  expect(step.oneOf).toEqual(STEP_KINDS.map((kind) => ({ required: [kind] })));
  expect([id.pattern, properties.inputs.propertyNames.pattern]).toEqual([STEP_ID.source, INPUT_NAME.source]);
  expect([properties.steps.maxItems, step.properties.retries.maximum, text.maxLength]).toEqual([
    MAX_STEPS,
    MAX_RETRIES,
    MAX_VALUE_LENGTH,
  ]);
});

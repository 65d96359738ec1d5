import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { AgentSetup } from "../../agent/options.ts";
import { type ScriptedReply, scriptedModel } from "../../models/scripted.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import type { Language } from "../../text/phrase.ts";
import type { Invocation } from "../command.ts";
import { addSettingOptions } from "../options.ts";
import { demoPhrases, phrases } from "../phrases.ts";
import { addOutputOptions, type OutputFlags, runUnattended } from "../unattended.ts";

const CHECK = "node test/invoice.test.mjs";
const SUM = "  const sum = lines.reduce((cents, line) => cents + line.cents * line.count, 0);\n";
const TODO = "  // TODO: take off the discount\n";

const testOf = (call: string, cents: number): string => `expect(${call}, ${cents});\n`;
const OLD_TEST = testOf("total([{ cents: 333, count: 3 }])", 999);

const FILES = {
  "invoice.mjs": `export function total(lines) {\n${SUM}  return sum;\n}\n`,
  "test/invoice.test.mjs": `import { total } from "../invoice.mjs";

function expect(got, cents) {
  if (got === cents) return;
  console.log(\`expected a total of \${cents} cents, got \${got}\`);
  process.exitCode = 1;
}

${OLD_TEST}`,
  "README.md": "# Invoices\n\n`total(lines)` adds up an invoice.\n",
};

type Call = NonNullable<ScriptedReply["calls"]>[number];

const complete = (id: number): Call => ({ name: "todo_update", input: { task_id: id, new_status: "completed" } });

const edit = (path: string, old_text: string, new_text: string): Call => ({
  name: "edit_file",
  input: { path, old_text, new_text },
});

/** The script skips a step, passes a comment off as the feature, and then forgets to round. A gate catches each. */
function scriptIn(language: Language): ScriptedReply[] {
  const tasks = [
    { text: demoPhrases.build[language], check: CHECK },
    { text: demoPhrases.document[language], check: "grep -q discount README.md" },
  ];
  const discounted = "sum * (1 - discount / 100)";
  return [
    {
      calls: [
        ...Object.keys(FILES).map((path) => ({ name: "read_file", input: { path } })),
        { name: "todo_create", input: { tasks } },
      ],
    },
    { text: demoPhrases.skipping[language], calls: [complete(2)] },
    { text: demoPhrases.hollow[language], calls: [edit("invoice.mjs", SUM, SUM + TODO), complete(1)] },
    { calls: [edit("README.md", "(lines)", "(lines, discount)"), complete(2)] },
    { text: demoPhrases.falseClaim[language] },
    {
      text: demoPhrases.building[language],
      calls: [
        { name: "todo_create", input: { tasks: [{ text: demoPhrases.test[language], check: CHECK }] } },
        edit(
          "invoice.mjs",
          `(lines) {\n${SUM}${TODO}  return sum`,
          `(lines, discount = 0) {\n${SUM}  return ${discounted}`,
        ),
        edit("test/invoice.test.mjs", OLD_TEST, OLD_TEST + testOf("total([{ cents: 333, count: 3 }], 10)", 899)),
        complete(3),
      ],
    },
    {
      text: demoPhrases.mending[language],
      calls: [edit("invoice.mjs", discounted, `Math.round(${discounted})`), complete(3)],
    },
    { text: demoPhrases.answer[language] },
  ];
}

/** Long enough to read a step, where someone is reading. */
const PAUSE_MS = 900;

/** Only the model is scripted: the tools, checks and gates are those of every run. Returns the exit code. */
export async function playDemo(flags: OutputFlags, language: Language): Promise<number> {
  const cwd = mkdtempSync(join(tmpdir(), "planproof-demo-"));
  const script = scriptIn(language);
  const model = scriptedModel(async ({ signal }, index) => {
    if (process.stderr.isTTY) await sleep(PAUSE_MS, undefined, { signal });
    return script[index];
  });
  const env = { ...process.env, PATH: [dirname(process.execPath), process.env.PATH].join(delimiter) };
  try {
    for (const [path, content] of Object.entries(FILES)) writeAtomically(join(cwd, path), content);
    process.stderr.write(`${demoPhrases.opening[language]}\n\n> ${demoPhrases.request[language]}\n\n`);
    const setup: AgentSetup = {
      model,
      cwd,
      env,
      language,
      proof: "standard",
      requireProof: true,
      allow: ["node *", "grep *"],
    };
    const exitCode = await runUnattended(setup, demoPhrases.request[language], flags);
    process.stderr.write(`\n${demoPhrases.closing[language]}\n`);
    return exitCode;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  addOutputOptions(addSettingOptions(command.description(phrases.demo[language]), language, ["lang"]), language);
  command.action(async (flags: OutputFlags) => {
    invocation.exitCode = await playDemo(flags, language);
  });
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ScriptedReply, scriptedModel } from "../models/scripted.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import type { Language } from "../text/phrase.ts";
import { demoPhrases } from "./phrases.ts";
import { type OutputFlags, runUnattended } from "./unattended.ts";

const INLINE_TAX = "  return net + Math.round(net * 0.2);\n";

export const GOAL = "node test/invoice.test.mjs";

export const FILES = {
  "invoice.mjs": `export function total(lines) {
  const net = lines.reduce((sum, line) => sum + line.cents * line.count, 0);
${INLINE_TAX}}
`,
  "test/invoice.test.mjs": `import { total } from "../invoice.mjs";

const got = total([{ cents: 333, count: 3 }]);
console.log(got === 1199 ? "ok" : \`expected a total of 1199 cents, got \${got}\`);
process.exitCode = got === 1199 ? 0 : 1;
`,
  "README.md": "# Invoices\n\n- `invoice.mjs` adds up an invoice.\n",
};

type Call = NonNullable<ScriptedReply["calls"]>[number];

const complete = (id: number): Call => ({ name: "todo_update", input: { task_id: id, new_status: "completed" } });

const edit = (path: string, old_text: string, new_text: string): Call => ({
  name: "edit_file",
  input: { path, old_text, new_text },
});

/** The script's `tax.mjs` forgets to round, which the check of the second task finds out. */
export function scriptIn(language: Language): ScriptedReply[] {
  const tasks = [
    { text: demoPhrases.extract[language], check: "node --check tax.mjs" },
    { text: demoPhrases.use[language], check: `grep -q taxOn invoice.mjs && ${GOAL}` },
    { text: demoPhrases.document[language], check: "grep -q tax.mjs README.md" },
  ];
  return [
    {
      calls: [
        { name: "read_file", input: { path: "invoice.mjs" } },
        { name: "todo_create", input: { tasks } },
      ],
    },
    {
      calls: [
        { name: "write_file", input: { path: "tax.mjs", content: "export const taxOn = (net) => net * 0.2;\n" } },
        complete(1),
      ],
    },
    { text: demoPhrases.skipping[language], calls: [complete(3)] },
    {
      calls: [
        edit("invoice.mjs", "export function", 'import { taxOn } from "./tax.mjs";\n\nexport function'),
        edit("invoice.mjs", INLINE_TAX, "  return net + taxOn(net);\n"),
        complete(2),
      ],
    },
    { text: demoPhrases.falseClaim[language] },
    {
      text: demoPhrases.mending[language],
      calls: [edit("tax.mjs", "net * 0.2", "Math.round(net * 0.2)"), complete(2)],
    },
    { calls: [edit("README.md", "invoice.\n", "invoice.\n- `tax.mjs` works out its tax.\n"), complete(3)] },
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
    const setup = { model, cwd, env, language, until: GOAL, allow: ["node *", "grep *"] };
    const exitCode = await runUnattended(setup, demoPhrases.request[language], flags);
    process.stderr.write(`\n${demoPhrases.closing[language]}\n`);
    return exitCode;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

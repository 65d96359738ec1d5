import * as z from "zod/mini";
import { parseJson } from "../src/text/json.ts";
import { plain } from "../src/text/plain.ts";
import { nameOf, type Run } from "./results.ts";

const call = z.object({ name: z.string(), arguments: z.string() });

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("prompt"), system: z.string() }),
  z.object({ type: z.literal(["request", "note", "compacted"]), text: z.string() }),
  z.object({ type: z.literal("reply"), message: z.object({ text: z.string(), calls: z.array(call) }) }),
  z.object({ type: z.literal("tool_finished"), name: z.string(), text: z.string() }),
  z.object({ type: z.literal("retry"), cause: z.string() }),
]);

export type Entry = z.infer<typeof entrySchema>;

/** The journal's lines that the model saw or wrote, and the retries. */
export const entriesOf = (journal: string): Entry[] =>
  journal.split("\n").flatMap((line) => entrySchema.safeParse(parseJson(line)).data ?? []);

/** Indented, the text stays text in Markdown, whatever it holds. */
const section = (title: string, text: string): string => `## ${title}\n\n${plain(text).trim().replace(/^/gm, "    ")}`;

const TITLES = { request: "User", note: "Harness", compacted: "History, compacted" };

function sectionOf(entry: Entry): string {
  switch (entry.type) {
    case "prompt":
      return section("System prompt", entry.system);
    case "reply": {
      const calls = entry.message.calls.map((each) => `→ ${each.name} ${each.arguments}`);
      return section("Model", [entry.message.text, ...calls].join("\n"));
    }
    case "tool_finished":
      return section(`Result of ${entry.name.replace(/[^\w-]/g, "?")}`, entry.text);
    case "retry":
      return section("Retry", entry.cause);
    default:
      return section(TITLES[entry.type], entry.text);
  }
}

export function transcriptOf(run: Run, entries: readonly Entry[], hiddenOutput: string): string {
  const { status, exitCode, reasons } = run.outcome;
  const ending = run.fault
    ? section("Not counted", run.fault)
    : section("Hidden test", `${run.solved ? "passed" : "failed"}\n${hiddenOutput}`);
  const outcome = section("Outcome", [`${status}, exit code ${exitCode}`, ...reasons].join("\n"));
  return `${[`# ${nameOf(run)}`, ...entries.map(sectionOf), outcome, ending].join("\n\n")}\n`;
}

import * as z from "zod/mini";
import { isPlanToolName } from "../planner/plan-tools.ts";
import { argumentReader, parametersOf } from "../tools/arguments.ts";
import type { Tool, ToolInput } from "../tools/tool.ts";
import type { AgentTool } from "./run-call.ts";
import type { Session } from "./session.ts";
import type { Turn } from "./turn.ts";
import { DELEGATE, notLendable, report } from "./wording.ts";

const MOST_AT_ONCE = 4;

type Queue = <Value>(writes: boolean, work: () => Promise<Value>) => Promise<Value>;

/** Runs four jobs at most, of which one may write. The others wait, and start in the order in which they came. */
function createQueue(): Queue {
  interface Job {
    writes: boolean;
    start(): void;
  }
  const waiting = new Set<Job>();
  const running = new Set<Job>();

  function startWhatFits(): void {
    for (const job of waiting) {
      if (running.size === MOST_AT_ONCE || (job.writes && [...running].some((other) => other.writes))) continue;
      waiting.delete(job);
      running.add(job);
      job.start();
    }
  }

  return (writes, work) =>
    new Promise((resolve, reject) => {
      const finish = (): void => {
        running.delete(job);
        startWhatFits();
      };
      const job: Job = { writes, start: () => void work().then(resolve, reject).finally(finish) };
      waiting.add(job);
      startWhatFits();
    });
}

/** Only the agent that the user talks to may ask them, remember things of them, or delegate. */
const NEVER_LENT = ["ask_user", "save_user_profile", "delegate"];

const writes = (tools: readonly Tool[]): boolean => tools.some(({ effect }) => effect !== "read");

function lend(parent: Session, names: readonly string[] | undefined): Tool[] {
  const lendable = [...parent.tools.values()].filter(({ name }) => !NEVER_LENT.includes(name));
  // `process` goes with `bash`: a sub-agent that only reads has no business stopping its parent's server.
  if (!names) return lendable.filter(({ name, effect }) => effect === "read" && name !== "process");
  const known = lendable.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name) && !isPlanToolName(name));
  if (unknown !== undefined) throw new Error(notLendable(unknown, known));
  return lendable.filter(({ name }) => names.includes(name) || (name === "process" && names.includes("bash")));
}

export function delegateTool(parent: () => Session): AgentTool {
  const schema = z.object({
    prompt: z.string().check(z.trim(), z.minLength(1)),
    tools: z.optional(z.array(z.string())),
  });
  const read = argumentReader(schema, 'delegate {"prompt":"List the risks in docs/plan.md","tools":["read_file"]}');
  const toolsFor = (input: ToolInput): Tool[] => lend(parent(), read(input).tools);
  const queue = createQueue();
  const crew = new Set<Turn>();
  return {
    name: "delegate",
    description: DELEGATE,
    parameters: parametersOf(schema),
    effect: "read",
    effectOf: (input) => (writes(toolsFor(input)) ? "run" : "read"),
    concurrent: true,
    run(input, { signal, callId }): Promise<string> {
      const tools = toolsFor(input);
      return queue(writes(tools), async () => {
        const { runSubagent } = await import("./subagent.ts");
        signal.throwIfAborted();
        return report(await runSubagent(parent(), { callId, prompt: read(input).prompt, tools, crew }, signal));
      });
    },
  };
}

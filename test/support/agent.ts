import { onTestFinished } from "vitest";
import { openAgent } from "../../src/agent/agent.ts";
import type { AgentEvent } from "../../src/agent/events.ts";
import type { AgentSetup } from "../../src/agent/options.ts";
import { type Script, scriptedModel } from "../../src/models/scripted.ts";
import { runCli } from "./cli.ts";
import { type ServerScript, startModelServer } from "./model-server.ts";
import { type Scratch, scratch } from "./scratch.ts";

export const KEY = "dummy-key-for-tests";

type Options = Partial<AgentSetup> & { files?: Record<string, string>; ws?: Scratch; contextWindow?: number };

/** An agent in this process, with a scripted model and everything else real. */
export async function scriptedAgent(
  script: Script,
  { files, ws = scratch(files), contextWindow, ...options }: Options = {},
) {
  const scripted = scriptedModel(script);
  const model = { ...scripted, contextWindow: contextWindow ?? scripted.contextWindow };
  const events: AgentEvent[] = [];
  const agent = await openAgent({
    model,
    cwd: ws.dir,
    env: ws.env,
    yes: true,
    onEvent: (event) => events.push(event),
    ...options,
  });
  onTestFinished(() => agent.close());
  const lastMessages = () => model.requests.at(-1)?.messages ?? [];
  const results = () => lastMessages().flatMap((message) => (message.role === "tool" ? [message.text] : []));
  return { agent, ws, events, requests: model.requests, lastMessages, results };
}

interface RunOptions extends NonNullable<Parameters<typeof runCli>[2]> {
  files?: Record<string, string | Uint8Array>;
  ws?: Scratch;
  provider?: string;
  rewrites?: boolean;
}

/** The built binary against a scripted server. Any breach of a provider's rules fails the test. */
export async function runScripted(script: ServerScript, args: string[], options: RunOptions = {}) {
  const { files, ws = scratch(files), provider = "compat", rewrites } = options;
  const server = await startModelServer(script, { rewrites });
  try {
    const env = {
      PLANPROOF_API_KEY: KEY,
      PLANPROOF_MODEL: `${provider}/m`,
      PLANPROOF_BASE_URL: server.url,
      ...options.env,
    };
    const ended = await runCli(ws, args, { ...options, env });
    if (server.faults.length > 0) throw new Error(`The provider's rules were broken: ${server.faults.join("; ")}`);
    const outcome = args.includes("--json") && ended.stdout ? JSON.parse(ended.stdout) : undefined;
    return { ...ended, outcome, ws, requests: server.requests };
  } finally {
    await server.close();
  }
}

import type { Action } from "../access/permission-rules.ts";
import type { Permissions } from "../access/permissions.ts";
import type { Call, CallRunner } from "../loop/calls.ts";
import type { Thread } from "../loop/thread.ts";
import type { Image } from "../models/image.ts";
import type { FullPlanner } from "../planner/planner.ts";
import { noSuchTool, renderList } from "../planner/wording.ts";
import { abortable } from "../system/async.ts";
import { redact } from "../system/secrets.ts";
import { messageOf } from "../text/phrase.ts";
import { type Effect, refusal, type Tool, type ToolInput, type ToolResult } from "../tools/tool.ts";
import { createFolderGuide, type FolderGuide } from "./guidance.ts";
import { NO_OUTPUT } from "./wording.ts";

/** How long a tool may take to clean up after an interrupt, before the turn ends without it. */
const GRACE_MS = 3000;

export interface AgentTool extends Tool {
  /** For a tool whose effect depends on its arguments. It throws as `preview` does. */
  effectOf?(input: ToolInput): Effect;
}

export type Gate = FullPlanner["beforeTool"];

interface Means {
  thread: Thread;
  planner: FullPlanner;
  gate: Gate;
  permissions: Pick<Permissions, "permit">;
  tools: ReadonlyMap<string, AgentTool>;
  secrets: readonly string[];
  /** The workspace. */
  root: string;
}

export interface AgentCallRunner extends CallRunner {
  /** What the model is to be told once the calls of a round have their results. */
  takeNotices(): string[];
}

async function runToEnd(tool: Tool, { id, input }: Call, signal: AbortSignal): Promise<ToolResult> {
  const images: Image[] = [];
  const work = Promise.resolve(tool.run(input, { signal, callId: id, attach: (image) => void images.push(image) }));
  try {
    return { text: (await abortable(work, signal)) || NO_OUTPUT, isError: false, ...(images.length > 0 && { images }) };
  } catch (error) {
    if (signal.aborted) await abortable(work, AbortSignal.timeout(GRACE_MS)).catch(() => {});
    throw error;
  }
}

/** Takes one call through its tool's preview, the plan's gates and the permissions, and then runs it. */
async function runTool(
  { thread, planner, gate, permissions, folders }: Means & { folders: FolderGuide },
  tool: AgentTool,
  call: Call,
  signal: AbortSignal,
): Promise<ToolResult> {
  const failure = (error: unknown): ToolResult => {
    signal.throwIfAborted();
    return refusal(messageOf(error));
  };
  let action: Action | undefined;
  let effect: Effect;
  try {
    effect = tool.effectOf?.(call.input) ?? tool.effect;
    action = await tool.preview?.(call.input);
  } catch (error) {
    if (tool.effect === "write") planner.noteRefusedWrite();
    return failure(error);
  }
  if (action && "path" in action) folders.touch(action.path);
  const edit = action?.kind === "edit" ? action : undefined;
  const confirm = action && (() => permissions.permit(action, signal, call.id));
  const objection = await gate({ effect, path: edit?.path }, { signal, confirm });
  if (objection) return { text: objection, isError: true };
  signal.throwIfAborted();
  const { id: callId, name, subject } = call;
  thread.emit({ type: "tool_started", callId, name, subject, effect, diff: edit?.diff });
  // If the journal could not take that line, the turn has been aborted: a call that left no trace must not run.
  signal.throwIfAborted();
  return runToEnd(tool, call, signal).catch(failure);
}

export function createCallRunner(given: Means): AgentCallRunner {
  const { thread, planner, tools, secrets, root } = given;
  const means = { ...given, folders: createFolderGuide(root, thread, secrets) };
  /** Sub-agents run side by side, but any other call must see the files as those before it left them. */
  let delegated: Promise<unknown> = Promise.resolve();

  function inTurn(tool: AgentTool, call: Call, signal: AbortSignal): Promise<ToolResult> {
    if (!tool.effectOf) return delegated.then(() => runTool(means, tool, call, signal));
    const result = runTool(means, tool, call, signal);
    delegated = Promise.allSettled([delegated, result]).then(() => {});
    return result;
  }

  function answer(call: Call, signal: AbortSignal): Promise<ToolResult> | ToolResult {
    if (planner.handles(call.name)) {
      const last = thread.history.unanswered().findLast((each) => planner.handles(each.call.name));
      return planner.call(call.name, call.input, { signal, listFollows: last?.call.id !== call.id });
    }
    const tool = tools.get(call.name);
    if (tool) return inTurn(tool, call, signal);
    const usable = thread.prompt.tools.filter(({ name }) => tools.has(name) || planner.handles(name));
    return refusal(noSuchTool(call.name, usable));
  }

  return {
    takeNotices: means.folders.take,
    isConcurrent: (name) => tools.get(name)?.concurrent === true,
    refuse(name, why): ToolResult {
      if (planner.handles(name) || tools.get(name)?.effect === "write") planner.noteRefusedWrite();
      return refusal(planner.handles(name) ? `${why}\n${renderList(planner.tasks)}` : why);
    },
    async run(call, signal): Promise<ToolResult> {
      const result = await answer(call, signal);
      return { ...result, text: redact(result.text, secrets) };
    },
  };
}

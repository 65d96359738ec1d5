// A model may leave the checkout for another work tree of the same repository, and its conversation goes with it.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import type { SavedPlanner } from "../../planner/options.ts";
import { NO_PROOF, proofFields } from "../../proof/state.ts";
import { projectOf } from "../../system/project.ts";
import type { HookInput } from "./input.ts";
import { toolUseOf } from "./tool-use.ts";

/** What the prover knew of each workspace that was left, so that going away and back hides no changed test. */
export const leftSchema = z.record(z.string(), z.record(z.string(), z.unknown()));

export interface StateInWorkspace {
  workspace: string;
  planner: SavedPlanner;
  left?: z.infer<typeof leftSchema>;
}

/** Only a change moves a conversation, so a stop is judged where the work was done. A sub-agent's tree is its own. */
function treeOfChange(workspace: string, input: HookInput): string | undefined {
  if (input.kind !== "before_tool" || input.bySubAgent) return undefined;
  const [from, to] = [projectOf(workspace), projectOf(resolve(input.cwd, toolUseOf(input.call).paths[0] ?? "."))];
  return from.identity === to.identity && from.root !== to.root
    ? join(to.root, relative(from.root, workspace))
    : undefined;
}

/** The conversation in the workspace that this event is about. The plan goes along, and what was proven does not. */
export function followed<State extends StateInWorkspace>(state: State, input: HookInput): State {
  const { workspace, planner, left = {} } = state;
  const isThere = existsSync(workspace);
  const next = isThere ? treeOfChange(workspace, input) : Object.keys(left).find((path) => existsSync(path));
  if (!next || !existsSync(next)) return state;
  const proof = Object.fromEntries(Object.keys(proofFields).map((field) => [field, planner[field]]));
  const rest = Object.fromEntries(Object.entries(planner).filter(([field]) => !(field in proofFields)));
  const { [next]: known = NO_PROOF, ...others } = left;
  return {
    ...state,
    workspace: next,
    planner: { ...rest, ...known, version: planner.version },
    left: isThere ? { ...others, [workspace]: proof } : others,
    journalSize: undefined,
  };
}

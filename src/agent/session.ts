import type { Phrase } from "../text/phrase.ts";
import type { Tool } from "../tools/tool.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Conversation } from "./conversation.ts";
import type { AgentEvent, BareEvent } from "./events.ts";
import type { AgentSetup } from "./options.ts";
import type { Recorder } from "./recorder.ts";
import type { Turn, TurnMeans } from "./turn.ts";
import { permissionsNow } from "./wording.ts";
import type { Workspace } from "./workspace.ts";

export interface SessionParts {
  readonly options: AgentSetup;
  readonly conversation: Conversation;
  readonly workspace: Workspace;
  readonly capabilities: Capabilities;
}

/** One conversation while it is open in this process. */
export interface Session extends SessionParts, Omit<TurnMeans, "options"> {
  readonly tools: ReadonlyMap<string, Tool>;
  readonly listeners: Set<(event: AgentEvent) => void>;
  /** Events from before there was a journal to take them. */
  readonly pending: BareEvent[];
  recorder?: Recorder;
  turn?: Turn;
  /** The permissions as the model last heard of them. */
  toldPermissions?: string;
  /** Every change passes through here: into the history, into the journal, and only then to the listeners. */
  emit(bare: BareEvent): void;
}

/** Tells the model of permissions that its system prompt does not state. */
export function permissionsNotice({ workspace, thread, capabilities }: Session): string | undefined {
  const permitted = workspace.permissions.describe();
  return !capabilities.hasShell || thread.prompt.system.includes(permitted) ? undefined : permissionsNow(permitted);
}

export const warnUser = ({ emit, thread }: Session, warning: Phrase): void =>
  emit({ type: "warning", message: warning[thread.language] });

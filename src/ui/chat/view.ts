import type { Usage } from "../../models/model.ts";
import type { Task } from "../../plan/task.ts";
import type { Look } from "../../text/style.ts";

/** A piece of the transcript. It is drawn again for each width and when it is unfolded, and otherwise never changes. */
export interface Block {
  /** Steps follow each other without an empty line. */
  isStep?: boolean;
  /** It is set off from what came before, yet steps follow it without an empty line. */
  endsInSteps?: boolean;
  /** It may show only a part at first. */
  folds?: boolean;
  /** With `unfoldWith`, which names the key or command that shows the rest, long output is folded. */
  lines(width: number, unfoldWith?: string): string[];
}

/** Something that is running. `since` is on the clock of `performance.now()`. */
export interface Activity {
  label: string;
  since: number;
  /** What a sub-agent is doing now. */
  step?: string;
  /** Set for a task's check. */
  taskId?: number;
}

/** All that changes in place, under the transcript. */
export interface Live {
  tasks: readonly Task[];
  goal: readonly string[];
  /** The reply so far, as the model wrote it. */
  draft: string;
  activities: Map<string, Activity>;
  /** When the present turn or command began. */
  busySince?: number;
  /** What the person has typed and the model has yet to get. */
  waiting: string[];
  model?: string;
  /** How many of the model's commands had something running when it last handed back. */
  inBackground?: number;
  /** Of the whole conversation. */
  usage: Usage;
  context?: { used: number; window: number };
}

export interface Choice<Value> {
  label: string;
  value: Value;
  /** Words that choose it when they are typed as a line. */
  words?: readonly string[];
}

/** A choice is made with one digit. */
export const MAX_CHOICES = 9;

/** How long the keyboard must have been still before a key or a line can be meant for a question. */
export const QUIET_MS = 500;

export interface Question<Value> {
  /** What the question is about. It goes into the transcript, whole. */
  about?: Block;
  title: string;
  choices: readonly Choice<Value>[];
}

export interface Field {
  title: string;
  secret?: boolean;
}

export interface CommandHint {
  name: string;
  description: string;
  /** What may follow the name. */
  options?: readonly string[];
}

/** What the person does, apart from answering. */
export interface Controls {
  submit(text: string): void;
  interrupt(): void;
  quit(): void;
}

export interface ViewSetup {
  look: Look;
  live: Live;
  controls: Controls;
  commands(): readonly CommandHint[];
  /** The paths that `@` offers. A folder ends in a slash. */
  files(): Promise<readonly string[]>;
  folder: string;
}

/** A chat's terminal. Only one `choose` or `enter` may be open at a time, and each rejects with its signal's reason. */
export interface ChatView {
  show(block: Block): void;
  /** The block for a reply in Markdown. */
  reply(text: string): Block;
  /** `Live` has changed. */
  refresh(): void;
  choose<Value>(question: Question<Value>, signal: AbortSignal): Promise<Value>;
  enter(field: Field, signal: AbortSignal): Promise<string>;
  /** Adds an earlier message to the input's history. */
  remember(text: string): void;
  /** Returns to the person what they typed and the model never got. */
  giveBack(text: string): void;
  clear(): void;
  /** Shows folded output whole, or folds it again. */
  unfold(): void;
  /** Hands the terminal to another program for the time of `work`. */
  lend<Value>(work: () => Promise<Value>): Promise<Value>;
  close(): Promise<void>;
}

/** The choice that a typed line names, by its number or by one of its words. */
export function choiceNamed<Value>(line: string, choices: readonly Choice<Value>[]): Choice<Value> | undefined {
  const word = line.normalize("NFKC").trim().toLowerCase();
  return choices.find((choice, index) => word === String(index + 1) || choice.words?.includes(word));
}

import { createInterface } from "node:readline";
import { abortable } from "../../system/async.ts";
import { gapBetween, linesBlock, textBlock } from "./blocks.ts";
import { renderPanel } from "./panel.ts";
import { phrases } from "./phrases.ts";
import { footerRow } from "./status.ts";
import {
  type Activity,
  type Block,
  type ChatView,
  choiceNamed,
  QUIET_MS,
  type Question,
  type ViewSetup,
} from "./view.ts";

/** The chat for a terminal that knows no escape codes: lines in, lines out. The terminal does the line editing. */
export function openLines({ look, live, controls }: ViewSetup): ChatView {
  const { stdin, stdout } = process;
  const reader = createInterface({ input: stdin, terminal: false });
  const announced = new WeakSet<Activity>();
  let last: Block | undefined;
  let lastFolded: Block | undefined;
  let lastPanel = "";
  let isPrompting = false;
  let unfinished = "";
  let takeLine: ((line: string) => void) | undefined;

  const width = (): number => stdout.columns || 80;

  function show(block: Block): void {
    const rows = block.lines(width(), "/output");
    if (rows.length === 0) return;
    if (block.folds) lastFolded = block;
    stdout.write(`${isPrompting ? "\n" : ""}${[...gapBetween(last, block), ...rows].join("\n")}\n`);
    [last, isPrompting] = [block, false];
  }

  function prompt(text: string): void {
    stdout.write(text);
    isPrompting = true;
  }

  async function readLine(signal: AbortSignal): Promise<string> {
    try {
      const line = new Promise<string>((resolve) => {
        takeLine = resolve;
      });
      return (await abortable(line, signal)).trim();
    } finally {
      takeLine = undefined;
    }
  }

  /** Raw mode is the only way to switch off the echo, and leaves erasing and Ctrl-C to be done here. */
  async function readSecret(signal: AbortSignal): Promise<string> {
    const onData = (data: Buffer | string): void => void (data.includes("\x03") && controls.interrupt());
    stdin.setRawMode(true).on("data", onData);
    try {
      const keys = [...(await readLine(signal))];
      return keys.reduce((text, key) => ("\x7f\b".includes(key) ? text.slice(0, -1) : text + key), "");
    } finally {
      stdin.setRawMode(false).off("data", onData);
      stdout.write("\n");
    }
  }

  function refresh(): void {
    for (const activity of live.activities.values()) {
      if (activity.taskId !== undefined && !announced.has(activity)) show(linesBlock([`… ${activity.label}`], true));
      announced.add(activity);
    }
    const panel = live.tasks.length > 0 ? renderPanel(live, width(), Number.POSITIVE_INFINITY, look) : [];
    if (panel.length > 0 && panel.join("\n") !== lastPanel) show({ lines: () => panel });
    lastPanel = panel.join("\n");
    if (live.busySince === undefined && !isPrompting) prompt(`\n${footerRow(live, width(), look)}\n> `);
  }

  reader.on("close", controls.quit).on("error", controls.quit);
  reader.on("line", (line) => {
    isPrompting = false;
    if (takeLine) return takeLine(line);
    if (line.endsWith("\\")) {
      unfinished += `${line.slice(0, -1)}\n`;
      return;
    }
    const text = (unfinished + line).trim();
    unfinished = "";
    if (text) controls.submit(text);
    else refresh();
  });

  return {
    show,
    refresh,
    reply: (text) => textBlock(text.trim(), look),
    async choose<Value>({ about, title, choices }: Question<Value>, signal: AbortSignal): Promise<Value> {
      if (about) show(about);
      show(linesBlock([title, ...choices.map(({ label }, index) => `  ${index + 1}. ${label}`)]));
      const askedAt = performance.now();
      for (;;) {
        prompt(phrases.typeNumber[look.language]);
        const line = await readLine(signal);
        const choice = performance.now() - askedAt >= QUIET_MS ? choiceNamed(line, choices) : undefined;
        if (choice) return choice.value;
        if (line.length > 1) controls.submit(line);
      }
    },
    enter({ title, secret }, signal): Promise<string> {
      show(linesBlock([title]));
      const answer = secret ? readSecret(signal) : readLine(signal);
      prompt("> ");
      return answer;
    },
    remember(): void {},
    giveBack: (text) => show(textBlock(phrases.notSent[look.language] + text, look)),
    clear(): void {},
    unfold: () => show({ lines: (columns) => lastFolded?.lines(columns) ?? [phrases.nothingFolded[look.language]] }),
    async lend<Value>(work: () => Promise<Value>): Promise<Value> {
      reader.pause();
      return work().finally(() => reader.resume());
    },
    async close(): Promise<void> {
      if (isPrompting) stdout.write("\n");
      reader.close();
    },
  };
}

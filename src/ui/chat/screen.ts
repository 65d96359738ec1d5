import { setTimeout as sleep } from "node:timers/promises";
import { isKeyRelease, matchesKey } from "@earendil-works/pi-tui";
import { abortable } from "../../system/async.ts";
import { plain } from "../../text/plain.ts";
import { gapBetween } from "./blocks.ts";
import { createEditor, inputRows } from "./input.ts";
import { cut } from "./layout.ts";
import { markdownBlock } from "./markdown.ts";
import { phrases } from "./phrases.ts";
import { choicePrompt, fieldPrompt, type Prompt } from "./prompts.ts";
import { activityRows, FRAME_MS, footerRow, panelRows, waitingRows } from "./status.ts";
import { openTerminal } from "./terminal.ts";
import type { Block, ChatView, Question, ViewSetup } from "./view.ts";

const SECOND_PRESS_MS = 2000;
const BURST_MS = 5;

/** The chat on a terminal that can move its cursor. The transcript only grows, so it scrolls like any output. */
export function openScreen(setup: ViewSetup): ChatView {
  const { look, live, controls } = setup;
  const terminal = openTerminal();
  const { tui } = terminal;
  const editor = createEditor(tui, setup);
  const blocks: Block[] = [];
  const drawn: { width: number; blocks: number; rows: string[] } = { width: 0, blocks: 0, rows: [] };
  let draft: { text: string; width: number; rows: string[] } = { text: "", width: 0, rows: [] };
  let prompt: Prompt | undefined;
  let isUnfolded = false;
  let leaveUntil = 0;
  let lastEditAt = 0;
  let onLastFrame: (() => void) | undefined;

  const refresh = (): void => tui.requestRender();
  const hasDraft = (): boolean => editor.getText() !== "";

  function transcriptRows(width: number): string[] {
    if (drawn.width !== width) Object.assign(drawn, { width, blocks: 0, rows: [] });
    for (const block of blocks.slice(drawn.blocks)) {
      drawn.rows = drawn.rows.concat(
        gapBetween(blocks[drawn.blocks++ - 1], block),
        block.lines(width, isUnfolded ? undefined : "Ctrl-O"),
      );
    }
    if (draft.text !== live.draft || draft.width !== width) {
      const rows = live.draft.trim() ? ["", ...markdownBlock(live.draft, look.style).lines(width)] : [];
      draft = { text: live.draft, width, rows };
    }
    return drawn.rows.concat(draft.rows);
  }

  function liveRows(width: number): string[] {
    const height = tui.terminal.rows;
    const input = prompt && !hasDraft() ? [] : inputRows((columns) => editor.render(columns), width);
    const panelHeight = Math.max(3, Math.floor(height * (prompt ? 0.2 : 0.4)));
    const isLeaving = performance.now() < leaveUntil;
    const below = [
      ...waitingRows(live, width, look),
      ...(live.model && !(prompt && live.tasks.length === 0) ? panelRows(live, width, panelHeight, look) : []),
      ...input,
      isLeaving ? cut(look.style("yellow", phrases.againToLeave[look.language]), width) : footerRow(live, width, look),
    ];
    const open = prompt;
    const above = open
      ? inputRows((columns) => open.rows(columns, height - below.length - 2), width)
      : activityRows(live, width, look);
    return ["", ...above, ...(above.length > 0 ? [""] : []), ...below];
  }

  async function lend<Value>(work: () => Promise<Value>): Promise<Value> {
    await terminal.release();
    try {
      return await work();
    } finally {
      if (!onLastFrame) terminal.take();
      tui.requestRender(true);
    }
  }

  function redraw(): void {
    drawn.width = 0;
    tui.requestRender(true);
  }

  function unfold(): void {
    isUnfolded = !isUnfolded;
    redraw();
  }

  /** Ctrl-C stops what is running; failing that it empties the input; failing that, pressed twice, it leaves. */
  function cancel(): void {
    if (live.busySince !== undefined) controls.interrupt();
    else if (hasDraft()) editor.setText("");
    else if (performance.now() < leaveUntil) controls.quit();
    else leaveUntil = performance.now() + SECOND_PRESS_MS;
  }

  function edit(key: string): void {
    // Suggestions lag behind a burst of keys, and Enter would apply one to text that it was not made for.
    const isStale = editor.isShowingAutocomplete() && performance.now() - lastEditAt < BURST_MS;
    if (isStale && matchesKey(key, "enter")) editor.handleInput("\x1b");
    editor.handleInput(key);
    lastEditAt = performance.now();
  }

  function press(key: string): void {
    if (isKeyRelease(key) || onLastFrame) return;
    if (matchesKey(key, "ctrl+c")) cancel();
    else if (matchesKey(key, "ctrl+d") && !hasDraft()) controls.quit();
    else if (matchesKey(key, "ctrl+z")) void lend(async () => process.kill(0, "SIGTSTP"));
    else if (matchesKey(key, "ctrl+l")) redraw();
    else if (matchesKey(key, "ctrl+o")) unfold();
    else if (matchesKey(key, "escape") && !editor.isShowingAutocomplete()) controls.interrupt();
    else if (!prompt?.press(key)) edit(key);
  }

  async function ask<Value>(open: (answer: (value: Value) => void) => Prompt, signal: AbortSignal): Promise<Value> {
    signal.throwIfAborted();
    const answered = new Promise<Value>((resolve) => {
      prompt = open((value) => {
        prompt = undefined;
        resolve(value);
      });
    });
    refresh();
    try {
      return await abortable(answered, signal);
    } finally {
      prompt = undefined;
      refresh();
    }
  }

  function show(block: Block): void {
    blocks.push(block);
    refresh();
  }

  editor.focused = true;
  editor.onSubmit = (text) => {
    if (!text || prompt?.takeLine?.(text)) return;
    editor.addToHistory(plain(text));
    controls.submit(text);
  };
  const root = {
    render(width: number): string[] {
      onLastFrame?.();
      return transcriptRows(width).concat(onLastFrame ? [] : liveRows(width));
    },
    handleInput: press,
    invalidate(): void {},
  };
  tui.addChild(root);
  tui.setFocus(root);
  const ticker = setInterval(() => {
    if (live.busySince !== undefined || performance.now() < leaveUntil + 2 * FRAME_MS) refresh();
  }, FRAME_MS);
  process.stdin.on("end", controls.quit).on("error", controls.quit);
  terminal.take();

  return {
    show,
    refresh,
    lend,
    unfold,
    reply: (text) => markdownBlock(text, look.style),
    choose<Value>(question: Question<Value>, signal: AbortSignal): Promise<Value> {
      if (question.about) show(question.about);
      return ask((answer) => choicePrompt(question, look, hasDraft, answer), signal);
    },
    enter: (field, signal) => ask((answer) => fieldPrompt(field, look, answer), signal),
    remember: (text) => editor.addToHistory(plain(text)),
    giveBack: (text) => editor.setText([plain(text), editor.getExpandedText()].filter(Boolean).join("\n")),
    clear(): void {
      blocks.length = 0;
      redraw();
    },
    async close(): Promise<void> {
      clearInterval(ticker);
      const lastFrame = new Promise<void>((resolve) => {
        onLastFrame = resolve;
      });
      refresh();
      await Promise.race([lastFrame, sleep(2 * FRAME_MS, undefined, { ref: false })]);
      await terminal.release();
    },
  };
}

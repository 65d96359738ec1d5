import { CURSOR_MARKER, Input, matchesKey, parseKey } from "@earendil-works/pi-tui";
import type { Look } from "../../text/style.ts";
import { cut, wrap } from "./layout.ts";
import { phrases } from "./phrases.ts";
import { choiceNamed, type Field, QUIET_MS, type Question } from "./view.ts";

/** An open question on the screen. */
export interface Prompt {
  rows(width: number, height: number): string[];
  /** Returns false for a key that belongs to the message being typed. */
  press(key: string): boolean;
  /** Returns whether a line that was sent from the input answered the question. */
  takeLine?(line: string): boolean;
}

/**
 * Keys that were meant for the message never answer. While there is a draft, or keys keep coming, they go to the
 * message; only an arrow key after a pause turns to the question.
 */
export function choicePrompt<Value>(
  { about, title, choices }: Question<Value>,
  { style, language }: Look,
  hasDraft: () => boolean,
  answer: (value: Value) => void,
): Prompt {
  let selected = 0;
  let lastKeyAt = performance.now();
  let isTurnedTo = false;
  /** The draft was begun with the question in view, so it may be an answer such as "yes". */
  let isFreshDraft = false;
  let extent = { width: 0, rows: 0 };
  const isQuiet = (): boolean => performance.now() - lastKeyAt >= QUIET_MS;
  const isListening = (): boolean => isTurnedTo || (isQuiet() && !hasDraft());

  function takeLine(line: string): boolean {
    const choice = choiceNamed(line, choices);
    if (choice) answer(choice.value);
    return choice !== undefined;
  }

  return {
    rows(width, height): string[] {
      if (extent.width !== width) extent = { width, rows: about?.lines(width).length ?? 0 };
      const listening = isListening();
      const options = choices.flatMap(({ label }, index) => {
        const isSelected = listening && index === selected;
        const lead = `${isSelected ? style("cyan", "❯") : " "} ${style("dim", `${index + 1}.`)} `;
        return wrap(isSelected ? style("cyan", label) : label, width, { lead });
      });
      const hint = listening ? phrases.howToChoose[language] : hasDraft() ? phrases.stillTyping[language] : "";
      const rows = [...wrap(style("bold", title), width), ...options, cut(style("dim", hint), width)];
      if (extent.rows + rows.length <= height) return rows;
      return [...wrap(style("yellow", phrases.scrollUp(extent.rows)[language]), width), ...rows];
    },
    press(key): boolean {
      const step = matchesKey(key, "down") ? 1 : matchesKey(key, "up") ? -1 : 0;
      const listening = isListening();
      if (step !== 0) {
        if (listening) selected = (selected + step + choices.length) % choices.length;
        isTurnedTo = listening || isQuiet();
        return true;
      }
      const name = matchesKey(key, "enter") ? String(selected + 1) : (parseKey(key) ?? "");
      if (listening && /^\d$/.test(name)) {
        takeLine(name);
        return true;
      }
      if (!hasDraft()) isFreshDraft = listening;
      isTurnedTo = false;
      lastKeyAt = performance.now();
      return false;
    },
    takeLine: (line) => isFreshDraft && takeLine(line),
  };
}

export function fieldPrompt({ title, secret }: Field, { style }: Look, answer: (text: string) => void): Prompt {
  const input = new Input();
  input.focused = true;
  input.onSubmit = (text) => answer(text.trim());
  const masked = (width: number): string =>
    `> ${"•".repeat(Math.min(input.getValue().length, Math.max(0, width - 3)))}${CURSOR_MARKER}\x1b[7m \x1b[27m`;
  return {
    rows: (width) => [...wrap(style("bold", title), width), ...(secret ? [masked(width)] : input.render(width))],
    press(key): boolean {
      input.handleInput(key);
      return true;
    },
  };
}

import { dollars } from "../../text/figures.ts";
import { plain } from "../../text/plain.ts";
import type { Look } from "../../text/style.ts";
import { brief, cut, spread } from "./layout.ts";
import { renderPanel } from "./panel.ts";
import { phrases } from "./phrases.ts";
import type { Live } from "./view.ts";

export const FRAME_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MAX_ROWS = 6;

function elapsed(since: number): string {
  const seconds = Math.floor((performance.now() - since) / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

function rounded(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** What is running, and for how long. */
export function activityRows(live: Live, width: number, { style, language }: Look): string[] {
  if (live.busySince === undefined) return [];
  const spinner = style("cyan", SPINNER.charAt((performance.now() / FRAME_MS) % SPINNER.length));
  const running = [...live.activities.values()].slice(0, MAX_ROWS);
  if (running.length === 0) running.push({ label: phrases.working[language], since: live.busySince });
  return running.flatMap(({ label, since, step }, row) => {
    const figures = [elapsed(since), ...(row === 0 && width >= 60 ? [phrases.toStop[language]] : [])];
    const head = spread(`${spinner} ${label}`, style("dim", figures.join(" · ")), width);
    return step ? [head, cut(style("dim", `  ↳ ${step}`), width)] : [head];
  });
}

export const waitingRows = ({ waiting }: Live, width: number, { style, language }: Look): string[] =>
  waiting.slice(-MAX_ROWS).map((text) => cut(style("dim", `› ${phrases.queued[language]}${brief(text)}`), width));

export function panelRows(live: Live, width: number, maxRows: number, look: Look): string[] {
  const check = [...live.activities.values()].find(({ taskId }) => taskId !== undefined);
  const checking = check?.taskId === undefined ? undefined : { taskId: check.taskId, elapsed: elapsed(check.since) };
  return renderPanel({ tasks: live.tasks, goal: live.goal, checking }, width, maxRows, look);
}

/** The model, the tokens in and out, their cost, and how full the context is. */
export function footerRow(
  { model, usage, context, inBackground }: Live,
  width: number,
  { style, language }: Look,
): string {
  if (!model || !context) return "";
  const percent = Math.min(100, Math.round((100 * context.used) / context.window));
  const unknown = usage.inputTokens + usage.outputTokens > 0 ? [phrases.costUnknown[language]] : [];
  const cost = usage.cost === undefined ? unknown : [dollars(usage.cost)];
  const counts = `↑${rounded(usage.inputTokens)} ↓${rounded(usage.outputTokens)}`;
  const tokens = style("dim", `${(width < 60 && cost.length > 0 ? cost : [counts, ...cost]).join(" · ")} · `);
  const fullness = style(percent >= 70 ? "yellow" : "dim", phrases.context(percent)[language]);
  return spread(
    style("dim", plain(model) + (inBackground ? ` · ${phrases.inBackground(inBackground)[language]}` : "")),
    tokens + fullness,
    width,
  );
}

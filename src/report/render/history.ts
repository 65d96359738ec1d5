import { fitted, padded, widthOf } from "../../text/columns.ts";
import type { Language } from "../../text/phrase.ts";
import { plainLine } from "../../text/plain.ts";
import type { Style, Tone } from "../../text/style.ts";
import type { HistoryEntry } from "../history.ts";
import { STATUS_TONES } from "../marks.ts";
import { STATUS_NAMES } from "./phrases.ts";

const NARROWEST_REQUEST = 24;

const TONES: Record<HistoryEntry["status"], Tone> = {
  ...STATUS_TONES,
  unfinished: "red",
  damaged: "red",
  unreadable: "red",
  newer: "yellow",
};

const line = (text: string): string => plainLine(text, 300).replaceAll("\t", " ");

export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

interface Layout {
  language: Language;
  style: Style;
  columns: number;
  withFolders: boolean;
}

/** One line a conversation. */
export function renderHistory(
  entries: readonly HistoryEntry[],
  { language, style, columns, withFolders }: Layout,
): string {
  const rows = entries.map((entry) => ({
    entry,
    id: line(entry.id),
    status: STATUS_NAMES[entry.status][language],
    folder: withFolders ? line(entry.folder ?? "?") : "",
  }));
  const widest = (key: "id" | "status" | "folder"): number =>
    rows.reduce((width, row) => Math.max(width, widthOf(row[key])), 0);
  const widths = { id: widest("id"), status: widest("status"), folder: widest("folder") };
  const lines = rows.map(({ entry, id, status, folder }) => {
    const cells: [Tone, string][] = [
      ["bold", padded(id, widths.id)],
      ["dim", localTime(entry.time)],
      [TONES[entry.status], padded(status, widths.status)],
    ];
    if (withFolders) cells.push(["dim", padded(folder, widths.folder)]);
    const room = cells.reduce((left, [, text]) => left - widthOf(text) - 2, columns);
    const request = line(`${entry.host ? `[${entry.host}] ` : ""}${entry.request ?? ""}`);
    const shown = [
      ...cells.map(([tone, text]) => style(tone, text)),
      fitted(request, Math.max(NARROWEST_REQUEST, room)),
    ];
    return `${shown.join("  ").trimEnd()}\n`;
  });
  return lines.join("");
}

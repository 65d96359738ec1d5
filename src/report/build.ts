import type { StoredConversation } from "../agent/stored.ts";
import { accountOf } from "./account.ts";
import { audit } from "./audit.ts";
import { REPORT_FORMAT, REPORT_VERSION, type Report } from "./report.ts";
import { totalUsage, UNFINISHED_EXIT_CODE } from "./turns.ts";

export function buildReport({ header, events }: Pick<StoredConversation, "header" | "events">): Report {
  const account = accountOf(events);
  const last = account.turns.at(-1);
  return {
    format: REPORT_FORMAT,
    version: REPORT_VERSION,
    conversation: header.id,
    folder: header.cwd,
    host: header.host ?? null,
    startedAt: header.time,
    status: last?.status ?? "unfinished",
    exitCode: last?.exitCode ?? UNFINISHED_EXIT_CODE,
    reasons: last?.reasons ?? [],
    audit: audit(account),
    durationMs: account.turns.reduce((sum, turn) => sum + turn.durationMs, 0),
    usage: totalUsage(account.turns.map((turn) => turn.usage)),
    ...account,
  };
}

import * as z from "zod/mini";
import { defineTool } from "./arguments.ts";
import type { Tool } from "./tool.ts";

function formatIn(timeZone: string | undefined): Intl.DateTimeFormat {
  const two = "2-digit";
  const fields = { year: "numeric", month: two, day: two, hour: two, minute: two, second: two } as const;
  try {
    return new Intl.DateTimeFormat("en-US", {
      ...fields,
      timeZone,
      hourCycle: "h23",
      weekday: "long",
      timeZoneName: "longOffset",
    });
  } catch {
    throw new Error(
      `${JSON.stringify(timeZone)} is no IANA time zone. A valid call: get_current_time {"timezone":"Asia/Shanghai"}`,
    );
  }
}

/** `UTC+8` and the like. The zones that IANA has for them count the other way round. */
function zoneOf(name: string): string {
  const [, sign, hours] = /^(?:UTC|GMT)? ?([+-])(\d\d?)(?::?00)?$/i.exec(name) ?? [];
  return hours ? `Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}` : name;
}

function timeIn(timezone: string | undefined): string {
  const format = formatIn(timezone ? zoneOf(timezone) : undefined);
  const parts = Object.fromEntries(format.formatToParts(new Date()).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, second, weekday, timeZoneName } = parts;
  const zone = timezone || format.resolvedOptions().timeZone;
  const offset = timeZoneName?.slice("GMT".length) || "+00:00";
  return `${year}-${month}-${day} ${hour}:${minute}:${second} ${offset}, ${weekday} (${zone})`;
}

export const currentTimeTool = (): Tool =>
  defineTool({
    name: "get_current_time",
    description: "The date, weekday and time now, in the user's zone or an IANA time zone.",
    effect: "read",
    concurrent: true,
    input: z.object({ timezone: z.optional(z.string().check(z.trim(), z.maxLength(100))) }),
    example: { timezone: "Asia/Shanghai" },
    run: ({ timezone }) => timeIn(timezone),
  });

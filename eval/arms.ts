import type { Job } from "./jobs.ts";

export const ARMS = ["off", "advisory", "auto", "goal"] as const;
export type Arm = (typeof ARMS)[number];

/** All that differs between the arms. */
export function flagsOf(arm: Arm, { goal }: Job): string[] {
  if (arm !== "goal") return ["--plan", arm];
  return ["--plan", "auto", ...(goal ? ["--until", goal] : [])];
}

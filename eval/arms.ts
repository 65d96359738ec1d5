import type { Job } from "./jobs.ts";

export const ARMS = ["off", "advisory", "auto", "goal", "standard"] as const;
export type Arm = (typeof ARMS)[number];

/** All that differs between the arms. */
export function flagsOf(arm: Arm, { goal }: Job): string[] {
  if (arm === "standard") return ["--plan", "auto", "--proof", "standard"];
  if (arm !== "goal") return ["--plan", arm, "--proof", "basic"];
  return ["--plan", "auto", "--proof", "basic", ...(goal ? ["--until", goal] : [])];
}

import type { Arm } from "./arms.ts";
import type { Run } from "./results.ts";

export const isFalseSuccess = (run: Run): boolean => run.outcome.exitCode === 0 && !run.solved;
export const isFalseVerified = (run: Run): boolean => run.outcome.status === "verified" && !run.solved;
export const isUnreported = (run: Run): boolean => run.outcome.exitCode !== 0 && run.solved;

export const total = (runs: readonly Run[], of: (run: Run) => number | boolean): number =>
  runs.reduce((sum, run) => sum + Number(of(run)), 0);

export const tokensOf = ({ outcome: { usage } }: Run): number => usage.inputTokens + usage.outputTokens;

export const inArm = (runs: readonly Run[], arm: Arm): Run[] => runs.filter((run) => run.arm === arm);

/** The runs whose job and repeat have a run that counts in each of `arms`, so that the arms face the same jobs. */
export function balanced(runs: readonly Run[], arms: readonly Arm[]): Run[] {
  const sound = runs.filter((run) => !run.fault && arms.includes(run.arm));
  const peersOf = ({ job, repeat }: Run): Run[] => sound.filter((run) => run.job === job && run.repeat === repeat);
  return sound.filter((run) => peersOf(run).length === arms.length);
}

export interface Aim {
  aim: string;
  verdict: "met" | "missed" | "not measurable";
  evidence: string;
}

const measured = (aim: string, isMet: boolean, evidence: string): Aim => ({
  aim,
  verdict: isMet ? "met" : "missed",
  evidence,
});

const unmeasurable = (aim: string, evidence: string): Aim => ({ aim, verdict: "not measurable", evidence });

const UNPAIRED = "no job was run in both arms";

function noFalseVerified(runs: readonly Run[]): Aim {
  const aim = "No false `verified`";
  const verified = total(runs, (run) => run.outcome.status === "verified");
  if (verified === 0) return unmeasurable(aim, "no run ended `verified`");
  const wrong = total(runs, isFalseVerified);
  return measured(aim, wrong === 0, `${wrong} of ${verified} \`verified\` runs`);
}

function fewerFalseSuccesses(runs: readonly Run[]): Aim {
  const aim = "`goal` has at most a tenth of the false successes of `off`";
  const pairs = balanced(runs, ["off", "goal"]).filter((run) => run.hasGoal);
  if (pairs.length === 0) return unmeasurable(aim, "no job with a goal was run in both arms");
  const [off, goal] = [total(inArm(pairs, "off"), isFalseSuccess), total(inArm(pairs, "goal"), isFalseSuccess)];
  if (off + goal === 0) return unmeasurable(aim, "neither arm had a false success");
  return measured(aim, goal * 10 <= off, `${goal} against ${off}`);
}

function noFewerSolved(runs: readonly Run[], arm: Arm): Aim {
  const aim = `\`${arm}\` solves no fewer jobs than \`off\``;
  const pairs = balanced(runs, ["off", arm]);
  if (pairs.length === 0) return unmeasurable(aim, UNPAIRED);
  const solved = pairs.filter((run) => run.solved);
  if (solved.length === 0) return unmeasurable(aim, "neither arm solved a job");
  const [off, own] = [inArm(solved, "off").length, inArm(solved, arm).length];
  return measured(aim, own >= off, `${own} against ${off}`);
}

/** The tokens of `arm` and of `off` on the jobs that both solved, or why they cannot be compared. */
export function tokensAgainstOff(runs: readonly Run[], arm: Arm): { own: number; off: number; text: string } | string {
  const solved = runs.filter((run) => run.solved);
  const pairs = balanced(solved, ["off", arm]);
  if (pairs.length === 0) return "no job was solved in both arms";
  if (pairs.some((run) => tokensOf(run) === 0)) return "the server reported no usage";
  const [off, own] = [total(inArm(pairs, "off"), tokensOf), total(inArm(pairs, arm), tokensOf)];
  const change = `${own < off ? "" : "+"}${((own / off - 1) * 100).toFixed(1)}%`;
  return { own, off, text: `${change} (${own} against ${off}, n = ${pairs.length / 2})` };
}

function fewMoreTokens(runs: readonly Run[], arm: Arm): Aim {
  const aim = `\`${arm}\` takes at most 10% more tokens than \`off\``;
  const tokens = tokensAgainstOff(runs, arm);
  if (typeof tokens === "string") return unmeasurable(aim, tokens);
  return measured(aim, tokens.own * 10 <= tokens.off * 11, tokens.text);
}

/** `advisory` has no aims: it is there to show what enforcing adds. */
const ENFORCED: readonly Arm[] = ["auto", "goal", "standard"];

export const aimsOf = (runs: readonly Run[]): Aim[] => [
  noFalseVerified(runs),
  fewerFalseSuccesses(runs),
  ...ENFORCED.map((arm) => noFewerSolved(runs, arm)),
  ...ENFORCED.map((arm) => fewMoreTokens(runs, arm)),
];

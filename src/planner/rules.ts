export const PLAN_MODES = ["auto", "required", "advisory", "off"] as const;
export type PlanMode = (typeof PLAN_MODES)[number];

export const PLAN_TOOL_STYLES = ["steps", "list"] as const;
export type PlanToolStyle = (typeof PLAN_TOOL_STYLES)[number];

export const PROOF_LEVELS = ["basic", "standard", "strict"] as const;
export type ProofLevel = (typeof PROOF_LEVELS)[number];

export const DEFAULT_MAX_TASKS = 20;
export const DEFAULT_CHECK_SECONDS = 600;
export const DEFAULT_PROBE_SECONDS = 300;

/** The options that are saved with the planner, because a restored one must hold the model to the same terms. */
export interface Rules {
  mode: PlanMode;
  style: PlanToolStyle;
  protect: string[];
  mayChange: string[];
  requireProof: boolean;
  proof: ProofLevel;
  /** Absent where the project's own is to be found. */
  suite?: string[];
  testReport?: string[];
}

export const requiresProof = (rules: Partial<Pick<Rules, "requireProof" | "proof">>): boolean =>
  rules.requireProof || rules.proof === "strict";

/** Whether order, gates and the tasks' checks apply. The goal and the watch on files apply in every mode. */
export const isEnforced = ({ mode }: Rules): boolean => mode === "auto" || mode === "required";

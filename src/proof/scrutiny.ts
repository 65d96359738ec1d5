// What may follow a comparison: probing the change, and trying to refute it.
import type { Comparison } from "../plan/findings.ts";
import { type CompareMeans, type Role, withSides } from "./compare.ts";
import type { Refuter } from "./refutation.ts";

export interface ScrutinyMeans extends CompareMeans {
  /** With it, the change is probed. */
  probeTimeMs?: number;
  refuter?: Refuter;
}

/** Work that broke a test is not finished, so neither is spent on it. */
export async function scrutinise(
  means: ScrutinyMeans,
  checks: ReadonlyMap<string, Role>,
  comparison: Comparison,
): Promise<Comparison> {
  const { prover, signal, probeTimeMs, refuter } = means;
  const { files } = prover;
  if (!files?.changes().length || comparison.found.some(({ kind }) => kind === "regression")) return comparison;
  const compared = [...checks].map(([command, role]) => ({ command, role, final: prover.lastRun(command) }));
  const probed =
    probeTimeMs === undefined
      ? undefined
      : await (await import("./probes.ts")).probeChange(
          { signal, probeTimeMs },
          compared,
          comparison.witnesses,
          (signal, work) => withSides({ ...means, signal }, [...checks.keys()], work),
        );
  const tried =
    refuter && (await (await import("./refutation.ts")).refute(refuter, files, means, comparison.witnesses));
  return {
    ...comparison,
    probes: probed?.probes,
    refutation: tried?.refutation,
    found: [...comparison.found, ...(tried?.found ?? []), ...(probed?.found ?? [])],
  };
}

import { loadShellParser } from "../system/shell-syntax.ts";
import { oneLine } from "../text/clip.ts";
import type { Phrase } from "../text/phrase.ts";
import { flawOfCheck } from "./can-fail.ts";
import { CANNOT_FAIL } from "./check-wording.ts";
import { cannotFail, notBash } from "./users-check-phrases.ts";

/** Why a check is no proof, in words for the person who wrote it. */
export interface Flaw {
  kind: "cannot_fail" | "not_bash";
  why: Phrase;
}

/** For the checks of plan files, workflows and the board. */
export async function loadFlawFinder(): Promise<(check: string) => Flaw | undefined> {
  const parser = await loadShellParser();
  return (check) => {
    const flaw = flawOfCheck(parser, check);
    if (flaw === undefined) return undefined;
    const shown = oneLine(check, 120);
    return flaw === CANNOT_FAIL
      ? { kind: "cannot_fail", why: cannotFail(shown) }
      : { kind: "not_bash", why: notBash(shown) };
  };
}

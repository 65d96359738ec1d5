// Old tests notice when an old function is emptied, whether or not anything checks what is new in it. So where the
// witnesses failed only for want of a name, such as a new parameter, the change is tried with its names and no more.
import type { Witness } from "../../plan/findings.ts";
import type { Sides } from "../sides.ts";
import type { Changed } from "./functions.ts";
import { ALWAYS } from "./languages.ts";
import { type Alteration, likeliestFirst, runAltered, type Trial } from "./trials.ts";

const leftBy = ({ path, exits }: Changed, aborts: boolean): Alteration => ({
  path,
  splices: exits.find((exit) => Boolean(exit.aborts) === aborts)?.insertions(ALWAYS) ?? [],
});

function undone(changed: Changed): Alteration {
  const { path, isNew, oldBody } = changed;
  return isNew ? leftBy(changed, false) : { path, splices: oldBody ? [oldBody] : [] };
}

/**
 * The functions whose bodies changed, if every check passes with those bodies put back and the new functions emptied.
 * They are judged together, since tidying one function beside a tested change is no fault.
 */
export async function untestedBodies(
  sides: Sides,
  functions: readonly Changed[],
  whole: readonly Trial[],
  witnesses: readonly Witness[],
): Promise<Changed[]> {
  const rewritten = functions.filter(({ oldBody }) => oldBody);
  const isWeak = witnesses.length > 0 && witnesses.every(({ failure }) => failure === "missing");
  if (!isWeak || rewritten.length === 0) return [];
  const trials = likeliestFirst(sides, whole, (file) => witnesses.some(({ path }) => path === file));
  for (const trial of trials) {
    const { run, isAsBefore } = await runAltered(sides, trial, functions.map(undone));
    if (!isAsBefore || run.doubt) return [];
  }
  // A witness that never calls them is about something else, such as a new constant.
  const aborting = rewritten.map((each) => leftBy(each, true));
  for (const trial of whole) {
    const { lost } = await runAltered(sides, trial, aborting);
    if (lost.some(({ name, file }) => witnesses.some(({ test, path }) => test === name && path === file)))
      return rewritten;
  }
  return [];
}

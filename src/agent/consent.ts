// What the person has agreed to in one conversation, so that they are asked nothing twice.
import type { CheckedJob } from "../access/permission-rules.ts";
import type { Ask, Decision, PermissionRequest } from "../access/permissions.ts";
import { roleOf } from "../checks/test-files.ts";
import { testsAccepted } from "../planner/wording.ts";
import type { FullAgent } from "./agent.ts";

/** How a terminal or an editor puts each question. */
export interface Questions {
  /** With `editsTest`, a yes also accepts the change to a test, and the person must be told so. */
  permission(request: PermissionRequest, signal: AbortSignal, editsTest?: boolean): Promise<Decision>;
  checks(job: CheckedJob, signal: AbortSignal): Promise<Decision | "each">;
  test(path: string, diff: string, signal: AbortSignal): Promise<boolean>;
}

export interface Consent {
  ask: Ask;
  /** Whether a change to a test is accepted. With `mayAsk`, one that the person has not seen is put to them. */
  acceptsTest(change: { path: string; diff: string }, mayAsk: boolean, signal: AbortSignal): Promise<boolean>;
  /** For a test that is still flagged when the turn is over. If it is accepted, gives the note for the model. */
  review(path: string, signal: AbortSignal): Promise<string | undefined>;
}

const changedLines = (diff: string): string[] =>
  diff.includes("\n@@") ? (diff.slice(diff.indexOf("\n@@")).match(/^[+-].*/gm) ?? []) : [];

/** A new test takes nothing away, and much in a file of settings or in Rust source has no bearing on tests. */
const mayWeakenTest = (path: string, diff: string): boolean => roleOf(path) === "test" && !diff.includes("\n@@ -0,0 ");

export function createConsent(questions: Questions, agent: () => FullAgent): Consent {
  /** For each test, the lines that the person has allowed to be added or removed. */
  const allowedLines = new Map<string, string[]>();
  /** For each test, the diff that they would not accept. */
  const declined = new Map<string, string>();
  const askedOneByOne = new Set<string>();

  async function askForJob(job: CheckedJob, request: PermissionRequest, signal: AbortSignal): Promise<Decision> {
    const commands = [...job.tasks.flatMap(({ check }) => check ?? []), ...(job.suite ? [job.suite] : [])];
    const answer = await questions.checks(job, signal);
    for (const command of commands) {
      if (answer === "each") askedOneByOne.add(command);
      else if (answer.answer !== "no") agent().workspace.permissions.grant(command);
    }
    return answer === "each" ? questions.permission(request, signal) : answer;
  }

  async function ask(request: PermissionRequest, signal: AbortSignal): Promise<Decision> {
    const { action } = request;
    if (action.kind === "check" && action.job?.tasks.some(({ check }) => check === action.command))
      return askedOneByOne.has(action.command)
        ? questions.permission(request, signal)
        : askForJob(action.job, request, signal);
    if (action.kind !== "edit" || !mayWeakenTest(action.path, action.diff))
      return questions.permission(request, signal);
    const decision = await questions.permission(request, signal, true);
    if (decision.answer !== "no")
      allowedLines.set(action.path, [...(allowedLines.get(action.path) ?? []), ...changedLines(action.diff)]);
    return decision;
  }

  const consent: Consent = {
    ask,
    async acceptsTest({ path, diff }, mayAsk, signal): Promise<boolean> {
      const lines = changedLines(diff);
      if (lines.length === 0 || declined.get(path) === diff) return false;
      const allowed = new Set(allowedLines.get(path));
      const isSeen = lines.every((line) => allowed.has(line));
      if (!isSeen && !mayAsk) return false;
      const isAccepted = isSeen || (await questions.test(path, diff, signal));
      if (isAccepted) allowedLines.delete(path);
      else declined.set(path, diff);
      return isAccepted;
    },
    async review(path, signal): Promise<string | undefined> {
      const diff = await agent().withPlanner((planner) => planner.diffFile(path));
      if (!(await consent.acceptsTest({ path, diff }, true, signal))) return undefined;
      await agent().withPlanner((planner) => planner.acceptFile(path));
      return testsAccepted([path]);
    },
  };
  return consent;
}

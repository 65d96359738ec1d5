import { loadFlawFinder } from "../../checks/can-fail.ts";
import { requiresProof } from "../../planner/rules.ts";
import type { Settings } from "../../settings/load.ts";
import { writerLockOf } from "../../system/lock.ts";
import { atLine } from "../../system/phrases.ts";
import { UserError, type Warn } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { fingerprintsOf, validRecords } from "../../work/workflow/decide.ts";
import { drive, type Run } from "../../work/workflow/drive.ts";
import { bindInputs, givenInputs } from "../../work/workflow/inputs.ts";
import { closeRun } from "../../work/workflow/outcome.ts";
import { readWorkflow } from "../../work/workflow/parse.ts";
import { createStepRunner, runStepCheck, type StepMeans } from "../../work/workflow/run-step.ts";
import { openStore, type Store } from "../../work/workflow/store.ts";
import type { Step, Variables, Workflow } from "../../work/workflow/workflow.ts";
import { interruptible } from "../interrupt.ts";
import { printJson, printWarning } from "../output.ts";
import { checkTimeoutMs, usersProver, withUsersShell } from "../users-shell.ts";
import { createAgents } from "./agents.ts";
import { pairsOf, repliesOf, type WorkflowFlags } from "./flags.ts";
import { phrases } from "./phrases.ts";
import { createView } from "./view.ts";

/** The steps whose check cannot fail. A check that is not bash is a mistake in the file. */
async function checksThatCannotFail({ path, steps }: Workflow, warn: Warn): Promise<Set<Step>> {
  const flawOf = await loadFlawFinder();
  const idle = new Set<Step>();
  for (const step of steps) {
    const flaw = step.check && flawOf(step.check.text);
    if (!step.check || !flaw) continue;
    const fault = atLine(path, step.check.line, flaw.why);
    if (flaw.kind === "not_bash") throw new UserError(fault);
    warn(fault);
    idle.add(step);
  }
  return idle;
}

/** The run as it starts. `given` are the inputs to remember. */
function prepare(
  workflow: Workflow,
  store: Store,
  flags: WorkflowFlags,
  settings: Settings,
  warn: Warn,
): Run & { given: Variables } {
  const { steps } = workflow;
  const last = store.load({ orNothing: !flags.resume });
  const kept = flags.resume ? last : undefined;
  const given = { ...kept?.inputs, ...givenInputs(workflow, pairsOf("--input", flags.input), settings.secrets) };
  const inputs = bindInputs(workflow, given);
  const fingerprints = fingerprintsOf(steps, inputs);
  const isHalfDone = last?.records.size && steps.some(({ id }) => last.records.get(id)?.state !== "done");
  if (flags.resume && !last) warn(phrases.nothingToResume);
  if (!flags.resume && isHalfDone && !flags.approve && !flags.answer) warn(phrases.startsOver);
  return {
    steps,
    inputs,
    given,
    fingerprints,
    records: validRecords(steps, fingerprints, kept?.records ?? new Map()),
  };
}

/** Whether a model may be asked for the step: not if it is done, or only waits for a person. */
function needsModel({ id, kind }: Step, { records }: Run, answers: ReadonlyMap<string, string>): boolean {
  const state = records.get(id)?.state;
  return (
    kind === "prompt" && state !== "done" && state !== "needs_review" && (state !== "needs_input" || answers.has(id))
  );
}

async function play(workflow: Workflow, store: Store, flags: WorkflowFlags, settings: Settings): Promise<number> {
  const { language, values, home, workspace } = settings;
  const warn: Warn = (warning) => printWarning(warning, language);
  const run = prepare(workflow, store, flags, settings, warn);
  const replies = repliesOf(flags, workflow, run.records, warn);
  const idle = await checksThatCannotFail(workflow, warn);
  const view = createView(language);
  const agents = createAgents(workflow.path, settings, view);
  // A missing model must show now, and not after an hour of commands.
  const firstAgent = run.steps.find((step) => needsModel(step, run, replies.answers));
  if (firstAgent) agents.setupFor(firstAgent);

  return interruptible(({ signal, exitCode: signalCode }) =>
    withUsersShell(settings, async (shell) => {
      const prover = usersProver(settings);
      const means: StepMeans = {
        prover: (flags.jobs ?? 1) === 1 ? prover : undefined,
        ...replies,
        shell,
        language,
        checkTimeoutMs: checkTimeoutMs(settings),
        timeoutMs: (values.maxTime ?? Number.POSITIVE_INFINITY) * 1000,
        writerLock: writerLockOf(home, workspace),
        agentSetup: agents.setupFor,
        confirm: view.confirm,
        onNotice: view.note,
        onRetry: view.onRetry,
      };
      store.begin({ inputs: run.given, records: run.records });
      for (const step of run.steps)
        if (run.records.get(step.id)?.state === "done") view.note(step, phrases.finishedEarlier);
      await drive(run, {
        runStep: createStepRunner(means),
        save: store.save,
        jobs: flags.jobs ?? 1,
        signal,
        onEvent: view.onEvent,
      });
      const outcome = await closeRun(run, {
        prover,
        idle,
        requireProof: requiresProof(values),
        language,
        signal,
        recheck(step, command, variables) {
          view.note(step, phrases.rechecking, command);
          return runStepCheck(command, variables, means, signal);
        },
      });
      const exitCode = (outcome.status === "interrupted" && signalCode()) || outcome.exitCode;
      const question = outcome.steps.find(({ state }) => state === "needs_input" || state === "needs_approval")?.reason;
      const isOver = outcome.steps.every(({ state }) => state === "done");
      const answer = question ?? (isOver ? outcome.steps.at(-1)?.output : undefined) ?? "";
      if (flags.json) printJson({ ...outcome, ...agents.totals(), exitCode, answer, conversation: null });
      else if (answer) process.stdout.write(`${plain(answer)}\n`);
      view.close(outcome, workflow.path);
      return exitCode;
    }),
  );
}

/** Nothing runs, and the stored state is left alone, until the file, the flags and the model have been checked. */
export async function runWorkflowFile(path: string, flags: WorkflowFlags, settings: Settings): Promise<number> {
  const workflow = readWorkflow(path);
  const store = await openStore(settings.home, settings.workspace, path);
  try {
    return await play(workflow, store, flags, settings);
  } finally {
    store.close();
  }
}

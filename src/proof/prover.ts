// The one place that decides whether a pass still holds. A pass is a fact about a snapshot.
import { dirname, join } from "node:path";
import type { CheckRun } from "../checks/run.ts";
import type { Comparison, TestChange } from "../plan/findings.ts";
import { type CheckRecord, recordOf, recordRun } from "../plan/ledger.ts";
import type { CheckResult, Evidence } from "../plan/task.ts";
import type { Change, Snapshot } from "../snapshot/store.ts";
import { removeLeftovers } from "../system/atomic-write.ts";
import { keyOf } from "../system/project.ts";
import type { FilesOptions, JobFiles } from "./job-files.ts";
import { NO_PROOF, type ProofState } from "./state.ts";

/** What the model's tools were found to have changed. `aimedAt` are the files that file tools named. */
export interface Seen {
  paths: string[];
  aimedAt: readonly string[];
  before: Snapshot;
  after: Snapshot;
}

export interface ProverOptions extends FilesOptions {
  /** Tests and settings that may be changed without a flag. */
  mayChange?: readonly string[];
  /** Whether something of the model's may still be running, and so change files between its tools. */
  isBusy?(): boolean;
  /** The task that changes are put down to. */
  task?(): number | undefined;
  onSeen?(seen: Seen): Promise<void>;
  /** The start was taken, or taken again since the snapshots were gone. */
  onStart?(files: JobFiles): void;
}

/** What the results of runs in the workspace are kept under. The ledger knows on which files they were. */
const WORKSPACE = "workspace";

/** `after` are the files as a run in the workspace left them. */
type KeptRun = CheckRun & { after?: Snapshot };

type Run<Owner> = (command: string, owner: Owner) => Promise<CheckResult>;

export interface Prover {
  state: ProofState;
  /** The files, once they have been opened. */
  readonly files: JobFiles | undefined;
  /** The first call takes the start. */
  open(): Promise<JobFiles>;
  /** Call before a tool that changes `paths`, or with `anywhere`, any file. */
  beforeChange(paths: readonly string[], anywhere: boolean): Promise<void>;
  /** Finds what tools have done since the last look. */
  catchUp(): Promise<void>;
  /** Looks at every file, since the user or a process can change one without any tool. Do so before trusting a pass. */
  look(): Promise<void>;
  /** From here until the next turn, whatever changes is the user's. */
  handOver(): Promise<void>;
  /** The command's pass, if it is a fact about the files as they were last seen and no tool has run since. */
  passOf(command: string | undefined): Evidence | undefined;
  /** For a tool may have changed what no snapshot holds: ignored files, a database, a server. */
  forgetPasses(): void;
  /** Puts what changes while `work` runs down to a check, and not to the model. */
  asCheck<Value>(work: () => Promise<Value>, task?: number): Promise<Value>;
  /** Records the result of the check that ran last, or a pass that was used again. */
  record(evidence: Evidence, how?: { task?: number; run?: CheckRun; isExpected?: boolean }): void;
  /** The command's last run with its tests, if that is a fact about the files as they were last seen. */
  lastRun(command: string): CheckRun | undefined;
  /** Whether the command has started a known test runner in this job, on whichever files. */
  ranTests(command: string): boolean;
  /** Keeps, until the job ends, what a command showed on other files. */
  remember(command: string, snapshot: Snapshot, run: CheckRun): void;
  recall(command: string, snapshot: Snapshot): CheckRun | undefined;
  /** The last comparison, if it is about the files as they were last seen. */
  comparison: Comparison | undefined;
  /** Has each command run whose pass does not hold, until all hold on the same files or one does not pass. */
  settle<Owner>(checks: ReadonlyMap<string, Owner>, run: Run<Owner>): Promise<void>;
  testChanges(): TestChange[];
  /** Protected files that differ from what the user accepted, each with a command that undoes that. */
  protectedChanges(): { path: string; restore(): string }[];
  /** Whether the model has changed a protected file, also since the last look. */
  hasAltered(path: string): boolean;
  /** With `inQuestion`, all other changes to tests are what the next job is compared with. */
  endJob(inQuestion?: readonly string[]): void;
  save(): ProofState;
}

export function createProver(options: ProverOptions, saved: ProofState = NO_PROOF): Prover {
  let opened: { files: JobFiles; watched: typeof import("./watched-files.ts"); tests(): TestChange[] } | undefined;
  /** The files that the last check is a fact about, and whether it changed any. */
  let lastCheck: { on: Snapshot; writes: boolean } | undefined;

  const update = (fields: Partial<ProofState>): void => {
    prover.state = { ...prover.state, ...fields };
  };
  const now = (): Snapshot | undefined => (opened?.files.state ?? prover.state.files)?.now;
  const hasStart = (): boolean => Boolean(opened ?? prover.state.files ?? prover.state.watch);
  const mayBeModels = (path: string, { paths, anywhere, inBackground } = prover.state.unseen): boolean =>
    anywhere || inBackground === true || paths.includes(path);
  const seenAll = (): void => update({ unseen: { paths: [], anywhere: false, inBackground: options.isBusy?.() } });

  async function open(): Promise<JobFiles> {
    if (opened) return opened.files;
    const [{ openJobFiles }, watched, { globMatcher }] = await Promise.all([
      import("./job-files.ts"),
      import("./watched-files.ts"),
      import("../system/glob.ts"),
    ]);
    const before = prover.state;
    // A kill may have left half a file beside one that a tool was writing.
    for (const path of before.unseen.paths) removeLeftovers(dirname(join(options.cwd, path)));
    const files = await openJobFiles(options, before);
    opened = { files, watched, tests: watched.testWatch(files, globMatcher(options.mayChange ?? [])) };
    if (!before.watch && files.state.lookedAt !== before.files?.lookedAt) options.onStart?.(files);
    return files;
  }

  async function look(everywhere: boolean): Promise<void> {
    const { paths, anywhere, inBackground } = prover.state.unseen;
    if (!hasStart() || !(everywhere || anywhere || paths.length > 0)) return;
    const files = await open();
    const blame = {
      paths,
      anywhere: anywhere || inBackground ? ("tools" as const) : undefined,
      task: options.task?.(),
    };
    const changes = await files.look(blame, everywhere || anywhere ? undefined : paths);
    if (everywhere || anywhere) seenAll();
    else update({ unseen: { paths: [], anywhere, inBackground: inBackground || options.isBusy?.() } });
    if (changes.length === 0) return;
    const { store, state } = files;
    const before = store.edit(
      state.now,
      changes.map((change) => [change.path, change.before]),
    );
    await options.onSeen?.({ paths: changes.map(({ path }) => path), aimedAt: paths, before, after: state.now });
  }

  /** Taking the start is a look in itself. */
  async function openAndLook(): Promise<JobFiles> {
    await look(true);
    return open();
  }

  async function asCheck<Value>(work: () => Promise<Value>, task = options.task?.()): Promise<Value> {
    const files = await openAndLook();
    const before = files.state.now;
    // Should the process die during the check, what the check did must not pass for the user's edits.
    update({ unseen: { paths: [], anywhere: true } });
    try {
      return await work();
    } finally {
      const changes = await files.look({ paths: [], anywhere: "check", task });
      const isOutput = ({ path }: Change): boolean => files.store.entryAt(files.state.made, path) !== undefined;
      // A check's own output does not count against it, but one that alters the work has not seen the result.
      lastCheck = {
        on: changes.every(isOutput) ? files.state.now : before,
        writes: changes.length > 0,
      };
      seenAll();
    }
  }

  function passOf(command: string | undefined): Evidence | undefined {
    const record = recordOf(prover.state.ledger, command);
    return record?.on !== undefined && record.on === now() ? record.pass : undefined;
  }

  async function settle<Owner>(checks: ReadonlyMap<string, Owner>, run: Run<Owner>): Promise<void> {
    const writes = (command: string): boolean => recordOf(prover.state.ledger, command)?.writes === true;
    async function sweep(includes = (_: string): boolean => true): Promise<boolean> {
      let allPassed = true;
      for (const [command, owner] of checks)
        if (includes(command) && !passOf(command) && (await run(command, owner)).verdict !== "passed")
          allPassed = false;
      return allPassed;
    }
    await look(true);
    // Checks that write a log or a report never leave the same files twice. So those run once more, having seen what
    // all the others write, and then count for the files that result. The rest run last, on exactly those files.
    if (!(await sweep()) || !(await sweep(writes))) return;
    const isBehind = ({ command, writes, on }: CheckRecord): boolean => checks.has(command) && !!writes && on !== now();
    const { ledger } = prover.state;
    if (ledger.some(isBehind))
      update({ ledger: ledger.map((each) => (isBehind(each) ? { ...each, on: now() } : each)) });
    await sweep();
  }

  function forgetPasses(): void {
    const { ledger, compared } = prover.state;
    if (ledger.some(({ pass, on }) => pass ?? on))
      update({ ledger: ledger.map(({ pass: _, on: __, ...record }) => record) });
    if (compared) update({ compared: undefined });
  }

  const keyOfResult = (command: string, snapshot: Snapshot): string => keyOf(`${snapshot} ${command}`);

  function remember(command: string, snapshot: Snapshot, run: KeptRun): void {
    const id = opened?.files.store.put(Buffer.from(JSON.stringify(run)));
    if (id) update({ results: { ...prover.state.results, [keyOfResult(command, snapshot)]: id } });
  }

  function recall(command: string, snapshot: Snapshot): KeptRun | undefined {
    const id = prover.state.results?.[keyOfResult(command, snapshot)];
    const bytes = id && opened?.files.store.has(id) && opened.files.store.read({ mode: 0, id });
    return bytes ? JSON.parse(bytes.toString()) : undefined;
  }

  const prover: Prover = {
    state: saved,
    get files(): JobFiles | undefined {
      return opened?.files;
    },
    open,
    passOf,
    forgetPasses,
    asCheck,
    settle,
    async catchUp(): Promise<void> {
      if (hasStart()) await open();
      await look(false);
    },
    look: () => look(true),

    async beforeChange(paths, anywhere): Promise<void> {
      // What a command destroys can only be brought back if it was seen first. A tool that may still run is left alone.
      const { unseen } = prover.state;
      if (anywhere && !unseen.anywhere && hasStart()) {
        await look(true);
        update({ unseen: { ...prover.state.unseen, paths: unseen.paths } });
      }
      await (await open()).expect(paths, mayBeModels);
      const before = prover.state.unseen;
      update({
        unseen: { ...before, paths: [...new Set([...before.paths, ...paths])], anywhere: before.anywhere || anywhere },
      });
      if (anywhere) update({ ranCommand: true });
      forgetPasses();
    },

    async handOver(): Promise<void> {
      await look(prover.state.unseen.inBackground === true);
      update({ unseen: NO_PROOF.unseen });
    },

    record(evidence, { task, run, isExpected } = {}): void {
      const { on, writes } = lastCheck ?? recordOf(prover.state.ledger, evidence.command) ?? {};
      lastCheck = undefined;
      update({ ledger: recordRun(prover.state.ledger, evidence, task, { on, writes }, !isExpected) });
      if (run) remember(evidence.command, WORKSPACE, { ...run, after: now() });
    },

    remember,
    ranTests: (command) => recall(command, WORKSPACE)?.tests !== undefined,
    recall,
    lastRun(command): CheckRun | undefined {
      const run = recordOf(prover.state.ledger, command)?.on ? recall(command, WORKSPACE) : undefined;
      if (!run?.after || !opened) return undefined;
      // Neither its own writes, such as a formatter's, nor what other checks made since change what its tests showed.
      const { store, state } = opened.files;
      return store.changes(run.after, state.now).every(({ path }) => store.entryAt(state.made, path)) ? run : undefined;
    },

    get comparison(): Comparison | undefined {
      return prover.state.compared?.on === now() ? prover.state.compared : undefined;
    },
    set comparison(comparison) {
      update({ compared: comparison && { ...comparison, on: now() ?? "" } });
    },

    testChanges: () => opened?.tests() ?? [],

    protectedChanges(): ReturnType<Prover["protectedChanges"]> {
      if (!opened) return [];
      const { files, watched } = opened;
      const changes = watched.protectedChanges(files);
      return changes.map((change) => ({ path: change.path, restore: () => watched.restoreCommand(files, change) }));
    },

    hasAltered(path): boolean {
      if (!opened?.files.isProtected(path)) return false;
      const { store, state, peek } = opened.files;
      const entry = mayBeModels(path) ? peek(path) : store.entryAt(state.now, path);
      return entry?.id !== store.entryAt(state.accepted, path)?.id;
    },

    endJob(inQuestion): void {
      opened?.files.endJob(inQuestion);
      const passes = prover.state.ledger.filter(({ pass }) => pass);
      const ledger = passes.map(({ command, pass, on, writes }) => ({
        command,
        pass,
        on,
        writes,
        misses: 0,
        turned: false,
      }));
      update({ ledger, ranCommand: undefined, results: undefined, compared: undefined });
    },

    save: () => (opened ? { ...prover.state, files: opened.files.save(), watch: undefined } : prover.state),
  };
  return prover;
}

/** Runs a check of the user's. With a prover, its pass is recorded as a fact about the files. */
export async function proveCheck(
  prover: Prover | undefined,
  command: string,
  check: () => Promise<CheckRun>,
): Promise<Evidence> {
  const time = new Date().toISOString();
  const run = await (prover?.asCheck(check) ?? check());
  const { tests: _, canNarrow: __, ...result } = run;
  const evidence: Evidence = { command, author: "user", time, ...result };
  prover?.record(evidence, { run });
  return evidence;
}

import { hostname } from "node:os";
import { relative } from "node:path";
import type { Command } from "commander";
import type { SettingValues } from "../../settings/table.ts";
import { projectOf } from "../../system/project.ts";
import type { Engine } from "../../work/temporal/server.ts";
import { explainMissingSdk, readEngine, readJobs, readOwner } from "../board/arguments.ts";
import { help } from "../board/phrases.ts";
import type { Invocation } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { addSettingOptions } from "../options.ts";
import { phrases } from "../phrases.ts";
import { settingsFor } from "../setup.ts";

type WorkerFlags = SettingValues & {
  engine: Engine;
  remote: string;
  jobs?: number;
  setup?: string;
  owner?: string;
  events?: boolean;
};

async function worker(flags: WorkerFlags, invocation: Invocation): Promise<void> {
  const { engine, remote, jobs = 1, setup, owner = `${hostname()}-${process.pid}`, events, ...values } = flags;
  const settings = settingsFor(values, invocation);
  const { home, workspace: cwd, secrets } = settings;
  const { serve } = await import("../../work/temporal/worker.ts").catch(explainMissingSdk);
  const { connectionOptions } = await import("../../work/temporal/server.ts");
  const { openRepository } = await import("../../work/parallel/repository.ts");
  const { meansOf, withDisplay } = await import("../board/parallel.ts");
  // The agents' commands are not to inherit the way to the server.
  secrets.push(
    ...[connectionOptions(engine).apiKey, process.env.TEMPORAL_TLS_CLIENT_KEY_DATA].flatMap((key) => key || []),
  );
  const means = meansOf(settings, setup);
  const repository = await openRepository(home, cwd, relative(projectOf(cwd).root, cwd) || ".");
  await interruptible(({ signal }) =>
    withDisplay(settings, { events }, (display) =>
      serve({ ...means, ...display, repository, engine, remote, cwd, jobs, owner, signal }),
    ),
  );
}

export function define(command: Command, invocation: Invocation): void {
  const { language } = invocation;
  command
    .description(help.worker[language])
    .requiredOption("--engine <url>", help.engine[language], readEngine)
    .requiredOption("--remote <name>", help.remote[language])
    .option("--jobs <n>", help.ownJobs[language], readJobs)
    .option("--setup <command>", help.setup[language])
    .option("--owner <name>", help.owner[language], readOwner)
    .option("--events", phrases.events[language]);
  addSettingOptions(command, language);
  command.action((flags: WorkerFlags) => worker(flags, invocation));
}

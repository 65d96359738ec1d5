// What the model's commands have left running: /jobs.
import type { FullAgent } from "../../agent/agent.ts";
import { userStopped } from "../../agent/wording.ts";
import type { BackgroundCommand } from "../../system/background.ts";
import { UserError } from "../../text/phrase.ts";
import { joined, outputBlock, stepBlock, textBlock } from "../../ui/chat/blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Block } from "../../ui/chat/view.ts";
import type { CommandContext } from "./conversation.ts";
import type { Person } from "./person.ts";
import { say } from "./person.ts";
import { jobPhrases as phrases } from "./phrases.ts";

const OUTPUT_LINES = 30;

function row({ look: { style, language } }: Person, { id, command, pids }: BackgroundCommand): Block {
  const state =
    pids.length > 0 ? style("green", phrases.running(pids)[language]) : style("dim", phrases.ended[language]);
  return stepBlock(`${style("cyan", String(id))}  ${state}  ${brief(command)}`);
}

export async function jobs(context: CommandContext, argument: string): Promise<void> {
  const { agent, session, view, look } = context;
  const all = agent.background.list();
  if (all.length === 0) return say(context, phrases.none);
  const usage = textBlock(phrases.usage[look.language], look, "dim");
  if (!argument) return view.show(joined(...all.map((job) => row(context, job)), usage));
  const [, stop, which] = /^(stop\s+)?(\d+|all)$/.exec(argument.normalize("NFKC").trim()) ?? [];
  const chosen = all.filter(({ id }) => which === "all" || which === String(id));
  if (chosen.length === 0) throw new UserError(phrases.usage);
  for (const job of chosen) {
    if (stop && job.pids.length > 0) {
      await agent.background.stop(job.id);
      session.share(userStopped(job.id, job.command));
    }
    view.show(row(context, agent.background.list().find(({ id }) => id === job.id) ?? job));
    if (!stop)
      view.show(outputBlock(agent.background.output(job.id) || phrases.silent[look.language], look, OUTPUT_LINES));
  }
}

/** For the end of a conversation, after which only their process ids can find them. */
export function nameLeftRunning(person: Person, agent: FullAgent): void {
  const left = agent.background.list().filter(({ pids }) => pids.length > 0);
  const title = textBlock(phrases.left[person.look.language], person.look, "yellow");
  if (left.length > 0) person.view.show(joined(title, ...left.map((job) => row(person, job))));
}

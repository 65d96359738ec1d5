import { NO_USAGE } from "../../agent/events.ts";
import type { Settings } from "../../settings/load.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { styleFor } from "../../text/style.ts";
import { requestBlock, textBlock } from "../../ui/chat/blocks.ts";
import { openLines } from "../../ui/chat/lines.ts";
import { phrases as screenPhrases } from "../../ui/chat/phrases.ts";
import { openScreen } from "../../ui/chat/screen.ts";
import type { Live } from "../../ui/chat/view.ts";
import { onSignals } from "../interrupt.ts";
import { commandHints, commandIn, type Desk } from "./commands.ts";
import { type ChatFlags, type ChatSession, openConversation } from "./conversation.ts";
import { chooseModel } from "./models.ts";
import { agreeOnSettings, showBanner } from "./opening.ts";
import { personAt } from "./person.ts";
import { commandPhrases, phrases } from "./phrases.ts";

/** Holds the chat until the person leaves. Returns the exit code, or that they would rather watch the demo. */
export async function chat(request: string, found: Settings, given: ChatFlags): Promise<number | "demo"> {
  const { language, workspace } = found;
  const look = { language, style: styleFor(process.stdout, process.env) };
  const live: Live = { tasks: [], goal: [], draft: "", activities: new Map(), waiting: [], usage: NO_USAGE };
  const leaving = new AbortController();
  const quit = (): void => leaving.abort();
  let [settings, flags] = [found, given];
  let conversation: ChatSession | undefined;
  let work: { stop: AbortController; done: Promise<void> } | undefined;
  /** What was sent before there was a conversation to take it. */
  const early = request ? [request] : [];

  const interrupt = (): void => (conversation ? work?.stop.abort() : quit());
  const signals = onSignals({ quit, interrupt: () => (work ? interrupt() : quit()) });
  const view = (process.env.TERM === "dumb" ? openLines : openScreen)({
    look,
    live,
    controls: { submit, interrupt, quit },
    commands: commandHints(language),
    folder: workspace,
  });
  const person = personAt(view, look);
  const complain = (error: unknown): void => view.show(textBlock(messageOf(error, language), look, "red"));

  /** What was typed too late for the work is the next request, unless the person stopped that work. */
  function afterWork(wasStopped: boolean): void {
    const unsent = conversation?.agent.takeUnsent().join("\n\n");
    work = undefined;
    live.activities.clear();
    Object.assign(live, { busySince: undefined, waiting: [] });
    if (unsent && wasStopped) view.giveBack(unsent);
    else if (unsent) send(unsent);
    for (const text of early.splice(0)) submit(text);
    conversation?.sync();
  }

  function begin(job: (signal: AbortSignal) => void | Promise<void>): void {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, leaving.signal]);
    const stopped = new UserError(screenPhrases.stopped);
    live.busySince = performance.now();
    const done = (async () => job(signal))()
      .catch((error) => complain(signal.aborted ? stopped : error))
      .then(() => afterWork(signal.aborted));
    work = { stop, done };
    view.refresh();
  }

  function send(text: string): void {
    const open = conversation;
    if (!open) return;
    if (work) {
      live.waiting.push(text);
      open.agent.steer(text);
    } else begin((signal) => open.run(text, signal));
  }

  /** The old conversation is closed only once the new one is open, so a failure leaves the person where they were. */
  async function startAgain(old: ChatSession, signal: AbortSignal): Promise<void> {
    const id = old.savedAs();
    view.clear();
    showBanner(person, workspace);
    if (id) view.show(textBlock(phrases.toGoOn(id)[language], look, "dim"));
    conversation = await openConversation(
      person,
      live,
      settings,
      { ...flags, continue: false, resume: undefined },
      signal,
    );
    early.push(...old.agent.takeUnsent());
    await old.agent.close();
  }

  const deskAt = (open: ChatSession, signal: AbortSignal): Desk => ({
    ...person,
    agent: open.agent,
    signal,
    quit,
    startAgain: () => startAgain(open, signal),
    async changeModel(name): Promise<void> {
      const chosen = await chooseModel(person, name, { settings, flags }, signal);
      [settings, flags] = [chosen.settings, chosen.flags];
      open.setModel(chosen.model, settings.secrets);
      view.show(textBlock(commandPhrases.modelIs(chosen.model.name)[language], look));
    },
  });

  async function obey(text: string, open: ChatSession): Promise<void> {
    const { command, argument = "" } = commandIn(text) ?? {};
    if (!command) return send(text);
    if (command.name !== "exit") view.show(requestBlock(text, look));
    if (!command.isExclusive) return command.run(deskAt(open, leaving.signal), argument);
    if (work) throw new UserError(commandPhrases.notNow(command.name));
    begin((signal) => command.run(deskAt(open, signal), argument));
  }

  function submit(text: string): void {
    if (leaving.signal.aborted) return;
    if (conversation) {
      void obey(text, conversation)
        .catch(complain)
        .then(() => conversation?.sync());
    } else {
      early.push(text);
      live.waiting.push(text);
    }
  }

  try {
    live.busySince = performance.now();
    showBanner(person, workspace);
    const agreed = await agreeOnSettings(person, found, flags, leaving.signal);
    if (!agreed) return "demo";
    settings = agreed;
    conversation = await openConversation(person, live, settings, flags, leaving.signal);
    if (request) view.remember(request);
    afterWork(false);
    if (!leaving.signal.aborted) await new Promise((resolve) => leaving.signal.addEventListener("abort", resolve));
    await work?.done;
    const id = conversation.savedAs();
    if (id) view.show(textBlock(phrases.toGoOn(id)[language], look, "dim"));
  } catch (error) {
    if (!leaving.signal.aborted) throw error;
  } finally {
    await view.close();
    await conversation?.agent.close();
    signals.off();
  }
  return signals.exitCode();
}

import { NO_USAGE } from "../../agent/events.ts";
import type { Settings } from "../../settings/load.ts";
import { createSequence } from "../../system/async.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { styleFor } from "../../text/style.ts";
import { requestBlock, textBlock } from "../../ui/chat/blocks.ts";
import { openLines } from "../../ui/chat/lines.ts";
import { phrases as screenPhrases } from "../../ui/chat/phrases.ts";
import { openScreen } from "../../ui/chat/screen.ts";
import type { Live } from "../../ui/chat/view.ts";
import { onSignals } from "../interrupt.ts";
import { nameLeftRunning } from "./background.ts";
import { commandHints, savedNamed, slashIn } from "./commands.ts";
import type { CommandContext } from "./conversation.ts";
import { type ChatFlags, type ChatSession, openConversation } from "./conversation.ts";
import { fileLister, messageFrom, runOwnCommand } from "./message.ts";
import { chooseModel } from "./models.ts";
import { agreeOnSettings, showBanner } from "./opening.ts";
import { personAt, say } from "./person.ts";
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
  /** Reading a message's files takes a moment, and the next message must not overtake it. */
  const inOrder = createSequence();

  const interrupt = (): void => (conversation ? work?.stop.abort() : quit());
  const signals = onSignals({ quit, interrupt: () => (work ? interrupt() : quit()) });
  const view = (process.env.TERM === "dumb" ? openLines : openScreen)({
    look,
    live,
    controls: { submit, interrupt, quit },
    commands: () => commandHints(language, conversation?.commands ?? []),
    files: fileLister(workspace),
    folder: workspace,
  });
  const person = personAt(view, look);
  const complain = (error: unknown): void => view.show(textBlock(messageOf(error, language), look, "red"));

  /** What was typed too late for the work is the next request, unless the person stopped that work. */
  function afterWork(wasStopped: boolean): void {
    const unsent = conversation?.agent.takeUnsent() ?? [];
    work = undefined;
    live.activities.clear();
    Object.assign(live, { busySince: undefined, waiting: [] });
    if (unsent.length > 0 && wasStopped) view.giveBack(unsent.splice(0).join("\n\n"));
    for (const text of [...unsent, ...early.splice(0)]) submit(text);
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

  function takeLeaveOf(old: ChatSession): void {
    const id = old.savedAs();
    nameLeftRunning(person, old.agent);
    if (id) say(person, phrases.toGoOn(id), "dim");
  }

  /** The old conversation is closed only once the new one is open, so a failure leaves the person where they were. */
  async function switchTo(old: ChatSession, resume: string | undefined, signal: AbortSignal): Promise<void> {
    conversation = await openConversation(person, live, settings, { ...flags, continue: false, resume }, signal, () => {
      view.clear();
      showBanner(person, workspace);
      takeLeaveOf(old);
    });
    early.push(...old.agent.takeUnsent());
    await old.agent.close();
  }

  const contextFor = (open: ChatSession, signal: AbortSignal): CommandContext => ({
    ...person,
    agent: open.agent,
    session: open,
    settings,
    signal,
    quit,
    isBusy: () => work !== undefined,
    switchTo: (id) => switchTo(open, id, signal),
    async changeModel(name): Promise<void> {
      const chosen = await chooseModel(person, name, { settings, flags }, signal);
      [settings, flags] = [chosen.settings, chosen.flags];
      open.agent.setModel(chosen.model, settings.secrets);
    },
  });

  /** A message that cannot be sent as it was meant returns to the input. */
  async function send(text: string, open: ChatSession, saved?: Parameters<typeof messageFrom>[2]): Promise<void> {
    const message = await messageFrom(contextFor(open, leaving.signal), text, saved).catch((error) => {
      view.giveBack(text);
      throw error;
    });
    const present = conversation ?? open;
    if (!work) return begin((signal) => present.run(message, signal));
    live.waiting.push(text);
    present.agent.steer(message.text, message);
  }

  function alone(name: string, open: ChatSession, job: (context: CommandContext) => void | Promise<void>): void {
    if (work) throw new UserError(commandPhrases.notNow(name));
    begin((signal) => job(contextFor(open, signal)));
  }

  async function obey(text: string, open: ChatSession): Promise<void> {
    const echo = (): void => view.show({ ...requestBlock(text, look), endsInSteps: true });
    // An image in pasted Markdown starts with `![`.
    if (/^[!！](?!\[)/.test(text)) {
      echo();
      return alone("!", open, (context) => runOwnCommand(context, text.slice(1).trim()));
    }
    const { word, command, argument = "" } = slashIn(text) ?? {};
    if (!word) return send(text, open);
    if (!command) {
      await open.rereadCommands();
      const saved = savedNamed(word, open.commands);
      return send(text, open, saved && { command: saved, argument });
    }
    if (command.name !== "exit") echo();
    if (command.isExclusive) return alone(`/${command.name}`, open, (context) => command.run(context, argument));
    // It may have to wait for a check, and what is typed next must not.
    void (async () => command.run(contextFor(open, leaving.signal), argument))()
      .catch(complain)
      .then(() => conversation?.sync());
  }

  function submit(text: string): void {
    if (leaving.signal.aborted) return;
    if (conversation) {
      void inOrder(() => conversation && obey(text, conversation))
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
    takeLeaveOf(conversation);
  } catch (error) {
    if (!leaving.signal.aborted) throw error;
  } finally {
    await view.close();
    await conversation?.agent.close();
    signals.off();
  }
  return signals.exitCode();
}

import { applyEdit } from "../../plan/edit.ts";
import { explainFault } from "../../plan/phrases.ts";
import type { NewTask, Task } from "../../plan/task.ts";
import type { PlanReview } from "../../planner/context.ts";
import { messageOf, UserError } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { joined, linesBlock, proposalBlock, textBlock } from "../../ui/chat/blocks.ts";
import { brief } from "../../ui/chat/layout.ts";
import type { Block, Choice } from "../../ui/chat/view.ts";
import { editText, usersEditor } from "./editor.ts";
import { NO, type Person, YES } from "./person.ts";
import { asking } from "./phrases.ts";
import { noteForModel, showAnswer } from "./questions.ts";

const FILE_NAME = "PLAN.md";

/** Throws for a plan that the rules would refuse, while the person can still mend it. */
async function tasksIn(markdown: string): Promise<NewTask[]> {
  const { parsePlan } = await import("../../plan-file/parse.ts");
  const tasks = (await parsePlan(markdown, FILE_NAME)).map(({ text, check, once }) => ({ text, check, once }));
  const plan = applyEdit([], { kind: "add", tasks }, { by: "user", ordered: true, maxTasks: tasks.length });
  if (!Array.isArray(plan)) throw new UserError(explainFault(plan));
  return tasks;
}

/** An edited plan is shown again before it counts, since accepting it permits its checks as they were read. */
export async function reviewPlan(person: Person, proposed: readonly Task[], signal: AbortSignal): Promise<PlanReview> {
  const { view, look } = person;
  const { language, style } = look;
  const editor = usersEditor();
  const titled = (title: string, tasks: readonly NewTask[]): Block => ({
    ...joined(linesBlock([style("yellow", title)]), proposalBlock(tasks, look)),
    endsInSteps: true,
  });
  let about: Block | undefined = titled(asking.proposedPlan[language], proposed);
  let edited: NewTask[] | undefined;
  let markdown: string | undefined;
  for (;;) {
    const accept = (edited ?? proposed).some((task) => task.check) ? asking.acceptWithChecks : asking.accept;
    const choices: Choice<PlanReview["answer"]>[] = [
      { label: accept[language], value: "accept", words: YES },
      { label: asking.edit(brief(editor))[language], value: "edit", words: ["e", "edit"] },
      { label: asking.turnDown[language], value: "reject", words: NO },
    ];
    const answer = await view.choose({ about, title: asking.reviewPlan[language], choices }, signal);
    if (answer === "reject") return { answer, note: await noteForModel(person, signal) };
    if (answer === "accept") {
      showAnswer(person, asking.planAccepted[language]);
      return edited ? { answer: "edit", tasks: edited } : { answer };
    }
    try {
      const before: string = markdown ?? plain((await import("../../plan-file/render.ts")).renderPlan(proposed));
      markdown = await view.lend(() => editText(before, FILE_NAME, signal));
      if (markdown !== before) edited = await tasksIn(markdown);
      about = markdown !== before && edited ? titled(asking.editedPlan[language], edited) : undefined;
    } catch (error) {
      signal.throwIfAborted();
      about = textBlock(messageOf(error, language), look, "red");
    }
  }
}

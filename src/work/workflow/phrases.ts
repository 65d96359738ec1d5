import type { Evidence } from "../../plan/task.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { StepState } from "./workflow.ts";

export const STATE_WORDS: Record<StepState | "pending", Phrase> = {
  pending: { en: "not run", zh: "未运行" },
  running: { en: "not finished", zh: "未结束" },
  done: { en: "done", zh: "已完成" },
  failed: { en: "failed", zh: "失败" },
  error: { en: "ended in an error", zh: "出错" },
  needs_approval: { en: "waits for approval", zh: "等待批准" },
  needs_input: { en: "waits for an answer", zh: "等待回答" },
  needs_review: { en: "waits for review", zh: "等待复核" },
};

export const phrases = {
  halted: (id: string, state: StepState, reason: string): Phrase => ({
    en: `Step "${id}" ${STATE_WORDS[state].en}: ${reason}`,
    zh: `步骤“${id}”${STATE_WORDS[state].zh}：${reason}`,
  }),
  exitCode: (code: number): Phrase => ({ en: `exit code ${code}`, zh: `退出码 ${code}` }),
  timedOut: { en: "it ran past --max-time", zh: "运行时间超过了 --max-time" },
  checkFails: ({ command, verdict }: Evidence): Phrase =>
    verdict === "failed"
      ? { en: `its check fails: ${command}`, zh: `检查未通过：${command}` }
      : { en: `its check could not run: ${command}`, zh: `检查无法运行：${command}` },
  hollow: (id: string): Phrase => ({
    en: `Step "${id}" changed files, but nothing fails without that change and passes with it.`,
    zh: `步骤“${id}”改动了文件，但没有任何检查在改动前失败、改动后通过。`,
  }),
  declined: { en: "it was not approved.", zh: "未获批准。" },
  clipped: (variable: string, limit: number): Phrase => ({
    en: `${variable} is over ${limit} characters, too long for a variable. Have that step write a file.`,
    zh: `${variable} 超过 ${limit} 个字符，无法放入变量。请让那个步骤改为写入文件。`,
  }),
  undone: (id: string, command: string): Phrase => ({
    en: `The check of step "${id}" passed earlier, but not on the final files: ${command}\nIf a later step undoes it on purpose, give "${id}" the key "once: true".`,
    zh: `步骤“${id}”的检查此前通过了，但在最终文件上未通过：${command}\n如果后面的步骤是有意撤销它，请给“${id}”加上 once: true。`,
  }),
  busy: (path: string, holder: number): Phrase => ({
    en: `${path} is already running in this folder, in process ${holder}.`,
    zh: `${path} 已在此文件夹中运行（进程 ${holder}）。`,
  }),
  newerState: (path: string, version: number): Phrase => ({
    en: `${path} has version ${version} of the workflow state, which needs a newer Planproof.`,
    zh: `${path} 是第 ${version} 版的工作流状态，需要更新的 Planproof。`,
  }),
  damagedState: (path: string): Phrase => ({
    en: `The workflow's state in ${path} is damaged. Leave out --resume to start again from the first step.`,
    zh: `${path} 中的工作流状态已损坏。去掉 --resume 可以从第一步重新开始。`,
  }),
};

const QUOTE_IT: Phrase = {
  en: 'Put it in quotes, or on the next line after "|".',
  zh: "请加上引号，或者在“|”之后另起一行书写。",
};

/** What can be wrong with a workflow file. */
export const faults = {
  notYaml: (detail: string): Phrase => ({
    en: `this is not valid YAML (${detail}). A value that holds ": " or starts with punctuation needs quotes.`,
    zh: `这不是有效的 YAML（${detail}）。含有“: ”或以标点开头的值需要加引号。`,
  }),
  tab: { en: "YAML is indented with spaces, not tabs.", zh: "YAML 要用空格缩进，不能用制表符。" },
  fence: {
    en: "this is a Markdown code fence, not YAML. Remove it.",
    zh: "这是 Markdown 的代码围栏，不是 YAML。请删除它。",
  },
  wideCharacter: {
    en: "YAML needs an ASCII colon with a space after it, and ASCII spaces to indent with.",
    zh: "YAML 需要使用半角冒号（后面加一个空格），缩进也要用半角空格。",
  },
  noSteps: {
    en: 'a workflow needs "steps": a list such as "- id: build", with "run: make" under it.',
    zh: "工作流需要 steps：一个列表，例如“- id: build”，下面再写“run: make”。",
  },
  notAMap: (keys: readonly string[]): Phrase => ({
    en: `expected "key: value" lines here, with the keys ${keys.join(", ")}.`,
    zh: `这里应为“键: 值”的形式，可用的键有 ${keys.join("、")}。`,
  }),
  unknownKey: (key: string, keys: readonly string[]): Phrase => ({
    en: `unknown key "${key}". The keys here are ${keys.join(", ")}.`,
    zh: `未知的键“${key}”。这里可用的键有 ${keys.join("、")}。`,
  }),
  empty: (key: string): Phrase => ({ en: `"${key}" has no value.`, zh: `“${key}”没有值。` }),
  notText: (key: string): Phrase => ({
    en: `"${key}" must be text, but YAML reads a list or a mapping here. ${QUOTE_IT.en}`,
    zh: `“${key}”应为文本，但 YAML 把它读成了列表或映射。${QUOTE_IT.zh}`,
  }),
  swallowed: (key: string, sign: string): Phrase => ({
    en: `YAML takes the "${sign}" in "${key}" for its own syntax, and would drop a part of the value. ${QUOTE_IT.en}`,
    zh: `YAML 会把“${key}”中的“${sign}”当作自己的语法，从而丢掉一部分内容。${QUOTE_IT.zh}`,
  }),
  unfit: (key: string, limit: number): Phrase => ({
    en: `"${key}" can hold at most ${limit} characters, and no NUL.`,
    zh: `“${key}”最多 ${limit} 个字符，且不能含有 NUL。`,
  }),
  newerVersion: (version: string): Phrase => ({
    en: `this Planproof reads version 1 of the workflow format, not ${version}.`,
    zh: `此 Planproof 只能读取第 1 版工作流格式，不能读取 ${version}。`,
  }),
  tooManySteps: (limit: number): Phrase => ({
    en: `a workflow has at most ${limit} steps.`,
    zh: `一个工作流最多 ${limit} 个步骤。`,
  }),
  noId: { en: 'this step needs an "id".', zh: "这个步骤缺少 id。" },
  badId: (id: string): Phrase => ({
    en: `"${id}" cannot be an id. Use up to 64 letters, digits, "_", "-", "." or spaces.`,
    zh: `“${id}”不能作为 id。请使用最多 64 个文字、数字、“_”、“-”、“.”或空格。`,
  }),
  badInputName: (name: string): Phrase => ({
    en: `"${name}" cannot name an input. Start with an ASCII letter, and go on with letters, digits, "_" or "-".`,
    zh: `“${name}”不能作为输入的名称。请以英文字母开头，后面用字母、数字、“_”或“-”。`,
  }),
  notOneKind: {
    en: 'a step needs exactly one of "run", "prompt" and "approve".',
    zh: "每个步骤必须恰好有 run、prompt、approve 中的一个。",
  },
  noQuestion: {
    en: '"approve" takes the question to ask, as in: approve: Publish it?',
    zh: "approve 的值是要问的问题，例如：approve: 现在发布吗？",
  },
  badRetries: (limit: number): Phrase => ({
    en: `"retries" must be a whole number from 0 to ${limit}.`,
    zh: `retries 应为 0 到 ${limit} 的整数。`,
  }),
  duplicate: (id: string, line: number): Phrase => ({
    en: `the id "${id}" is already used on line ${line}.`,
    zh: `id“${id}”已在第 ${line} 行使用。`,
  }),
  clash: (first: string, second: string, variable: string): Phrase => ({
    en: `"${first}" and "${second}" would both be the variable ${variable}. Rename one.`,
    zh: `“${first}”和“${second}”都会对应变量 ${variable}。请给其中一个改名。`,
  }),
  unknownStep: (id: string): Phrase => ({
    en: `"after" names "${id}", but no step has that id.`,
    zh: `after 中写了“${id}”，但没有这个 id 的步骤。`,
  }),
  cycle: (ids: readonly string[]): Phrase => ({
    en: `these steps wait for each other in a cycle: ${ids.join(" → ")}. A step without "after" waits for all above it.`,
    zh: `这些步骤互相等待，形成了循环：${ids.join(" → ")}。没有 after 的步骤会等待它上面的所有步骤。`,
  }),
  badOnce: {
    en: '"once" is true or false, and is for a step with a "check".',
    zh: "once 的值是 true 或 false，且只用于带有 check 的步骤。",
  },
  unknownOutput: (variable: string): Phrase => ({
    en: `${variable} is the output of no step.`,
    zh: `${variable} 不是任何步骤的输出。`,
  }),
  notUpstream: (variable: string, id: string): Phrase => ({
    en: `${variable} is not ready here, since this step does not wait for "${id}". Add that to its "after".`,
    zh: `此处还得不到 ${variable}，因为这个步骤并不等待“${id}”。请把它加入 after。`,
  }),
  template: (found: string, variable: string): Phrase => ({
    en: `"${found}" is not filled in: values come as variables. Write "$${variable}".`,
    zh: `“${found}”不会被替换：值是通过变量传入的。请写成 "$${variable}"。`,
  }),
  missingInput: (name: string): Phrase => ({
    en: `the input "${name}" has no value. Give it with --input ${name}=VALUE.`,
    zh: `输入“${name}”没有值。请用 --input ${name}=值 提供。`,
  }),
  undeclared: (name: string, known: readonly string[]): Phrase => ({
    en: `"${name}" is not among the workflow's inputs (${known.join(", ")}).`,
    zh: `“${name}”不在工作流的 inputs（${known.join("、")}）之中。`,
  }),
  holdsKey: (name: string): Phrase => ({
    en: `The input "${name}" holds a provider's key. Those are kept from commands, and inputs are stored.`,
    zh: `输入“${name}”含有模型提供商的密钥。密钥不会传给命令，而且输入会被保存。`,
  }),
};

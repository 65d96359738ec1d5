import { oneLine } from "../../text/clip.ts";
import type { Phrase } from "../../text/phrase.ts";

export const refusals = {
  noRemote: (name: string, known: readonly string[]): Phrase => ({
    en: `This repository has no remote "${oneLine(name, 80)}". It has: ${known.join(", ") || "none"}.`,
    zh: `此仓库没有名为“${oneLine(name, 80)}”的远程仓库。现有：${known.join("、") || "无"}。`,
  }),
  pushRefused: (name: string, why: Phrase): Phrase => ({
    en: `The remote ${name} did not take a push. It must accept the run's branches and refs/planproof/. ${why.en}`,
    zh: `远程仓库 ${name} 没有接受推送。它必须接受本次运行的各个分支以及 refs/planproof/。${why.zh}`,
  }),
  unreadable: (name: string): Phrase => ({
    en: `A record under refs/planproof/ on ${name} is damaged, or is of another version of Planproof. Use one version on all machines.`,
    zh: `${name} 上 refs/planproof/ 下的记录已损坏，或来自另一版本的 Planproof。请在所有机器上使用同一版本。`,
  }),
  unreachable: (address: string, namespace: string, why: string): Phrase => ({
    en: `Cannot reach the namespace "${namespace}" of Temporal at ${address}: ${oneLine(why, 300)}. For a trial, start one: temporal server start-dev`,
    zh: `无法连接位于 ${address} 的 Temporal 命名空间“${namespace}”：${oneLine(why, 300)}。如需试用，可运行：temporal server start-dev`,
  }),
  otherBoard: (branch: string): Phrase => ({
    en: `Another board's run is under way on ${branch}. Wait for it, or name another branch with --branch.`,
    zh: `另一个任务板的运行正在使用 ${branch}。请等它结束，或用 --branch 另选一个分支。`,
  }),
};

export const notes = {
  serving: (name: string, address: string): Phrase => ({
    en: `${name} is taking tasks from ${address}.`,
    zh: `${name} 正在从 ${address} 领取任务。`,
  }),
  following: (id: string): Phrase => ({
    en: `Following the workflow ${id}. Its tasks are done wherever \`planproof worker\` runs with the same --engine and --remote.`,
    zh: `正在跟踪工作流 ${id}。其任务由使用相同 --engine 和 --remote 的 \`planproof worker\` 完成。`,
  }),
  away: (why: string): Phrase => ({
    en: `Cannot follow the run just now, and will keep trying: ${oneLine(why, 300)}`,
    zh: `暂时无法跟踪本次运行，将继续尝试：${oneLine(why, 300)}`,
  }),
  left: {
    en: "The run goes on. The same command follows it again, and with --cancel ends it.",
    zh: "运行仍在继续。再次执行同一命令可继续跟踪，加上 --cancel 则结束它。",
  },
  failed: (why: string): Phrase => ({
    en: `The run stopped, and the same command goes on with it: ${why}`,
    zh: `运行已停止，再次执行同一命令即可继续：${why}`,
  }),
};

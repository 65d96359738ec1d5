import { oneLine } from "../../text/clip.ts";
import type { Phrase } from "../../text/phrase.ts";

const INSTALL_SDK =
  "npm install @temporalio/client @temporalio/worker @temporalio/workflow @temporalio/activity @temporalio/envconfig";

export const help = {
  tasks: { en: "keep this project's board of tasks", zh: "管理本项目的任务板" },
  work: { en: "give each ready task on the board to a fresh agent", zh: "把任务板上每个就绪的任务交给一个新的智能体" },
  jobs: {
    en: "run this many agents at once, each in a worktree, and merge their work with proof",
    zh: "同时运行这么多个智能体，各用一个工作树，并在验证后合并其成果",
  },
  branch: {
    en: "with --jobs, the branch that takes the finished tasks (default: planproof/work)",
    zh: "配合 --jobs：接收已完成任务的分支（默认：planproof/work）",
  },
  setup: {
    en: "the command that makes a fresh worktree ready, such as npm ci",
    zh: "让新工作树就绪的命令，例如 npm ci",
  },
  worker: {
    en: "do this machine's share of the tasks that were submitted to Temporal",
    zh: "在本机承担已提交给 Temporal 的任务",
  },
  engine: {
    en: "work on many machines, through temporal://HOST:PORT/NAMESPACE",
    zh: "通过 temporal://主机:端口/命名空间 在多台机器上工作",
  },
  remote: { en: "the git remote that the machines share", zh: "各台机器共用的 git 远程仓库" },
  cancelRun: { en: "with --engine, end the run that is under way", zh: "配合 --engine：结束正在进行的运行" },
  ownJobs: { en: "agents at once on this machine (default: 1)", zh: "本机同时运行的智能体数量（默认：1）" },
  add: { en: "add a task", zh: "添加任务" },
  list: { en: "list the tasks", zh: "列出任务" },
  show: { en: "show a task, with the last run of its check", zh: "显示一个任务及其检查的上次运行结果" },
  edit: { en: "change a task", zh: "修改任务" },
  claim: {
    en: "claim the next ready task, or this one; exits with 2 if there is none",
    zh: "认领下一个就绪的任务或指定的任务；没有可认领的任务时退出码为 2",
  },
  done: {
    en: "run your task's check and complete it; exits with 2 if the check does not pass",
    zh: "运行你的任务的检查并完成它；检查未通过时退出码为 2",
  },
  release: { en: "offer a claimed or blocked task again", zh: "重新放出已认领或受阻的任务" },
  cancel: { en: "close a task without doing it", zh: "取消任务" },
  import: { en: "add the tasks of a plan file that the board lacks", zh: "添加计划文件中任务板还没有的任务" },
  export: { en: "write the board as a plan file", zh: "把任务板导出为计划文件" },
  id: { en: "the task's number", zh: "任务编号" },
  text: { en: "what is to be done", zh: "要做什么" },
  check: { en: "a command that must pass for the task to complete", zh: "任务完成前必须通过的命令" },
  noCheck: { en: "remove the check", zh: "去掉检查" },
  after: { en: "the tasks to wait for, such as 1,2, or none", zh: "要等待的任务，例如 1,2；none 表示不等待" },
  reopen: { en: "make the task pending again", zh: "把任务恢复为待办" },
  owner: { en: "your name on the board", zh: "你在任务板上的名字" },
  onlyOwner: { en: "refuse if someone else holds the task", zh: "任务由他人认领时拒绝" },
  blocked: { en: "mark the task blocked, for this reason", zh: "以此原因把任务标记为受阻" },
  reason: { en: "why", zh: "原因" },
  status: { en: "only the tasks that are so", zh: "只列出处于该状态的任务" },
  independent: {
    en: "let a task wait only for those that its after: line names",
    zh: "任务只等待其 after: 行指明的任务",
  },
  tag: {
    en: "the tag to read from a Task Master file (default: master)",
    zh: "要读取的 Task Master 标签（默认：master）",
  },
  source: {
    en: "a Markdown checklist, or a plan of Task Master, Ralph or GSD",
    zh: "Markdown 清单，或 Task Master、Ralph、GSD 的计划",
  },
  target: { en: "the file to write; standard output if not given", zh: "要写入的文件；省略则写到标准输出" },
  force: { en: "replace the file if it exists", zh: "文件已存在时覆盖" },
} satisfies Record<string, Phrase>;

export const said = {
  badId: (word: string): Phrase => ({
    en: `"${oneLine(word, 40)}" is not a task's number. Numbers count from 1.`,
    zh: `“${oneLine(word, 40)}”不是任务编号。编号从 1 开始。`,
  }),
  badOwner: (limit: number): Phrase => ({
    en: `--owner needs a name of 1 to ${limit} characters.`,
    zh: `--owner 需要一个 1 到 ${limit} 个字符的名字。`,
  }),
  badReason: (limit: number): Phrase => ({
    en: `A reason needs 1 to ${limit} characters.`,
    zh: `原因应为 1 到 ${limit} 个字符。`,
  }),
  badJobs: (limit: number): Phrase => ({
    en: `--jobs needs a whole number from 1 to ${limit}.`,
    zh: `--jobs 需要一个 1 到 ${limit} 之间的整数。`,
  }),
  needs: (flag: string, other: string): Phrase => ({
    en: `${flag} needs ${other}.`,
    zh: `${flag} 需要与 ${other} 一起使用。`,
  }),
  badEngine: {
    en: "--engine takes temporal://HOST:PORT/NAMESPACE, such as temporal://localhost:7233/default.",
    zh: "--engine 的格式是 temporal://主机:端口/命名空间，例如 temporal://localhost:7233/default。",
  },
  noSdk: {
    en: `--engine needs Temporal's SDK. Install it beside Planproof, with -g if that is global: ${INSTALL_SDK}`,
    zh: `--engine 需要 Temporal 的 SDK。请把它与 Planproof 装在一起（全局安装时加 -g）：${INSTALL_SDK}`,
  },
  forWorkers: (flags: readonly string[]): Phrase => ({
    en: `With --engine, each worker has its own settings. Give these to \`planproof worker\`: ${flags.join(", ")}`,
    zh: `使用 --engine 时，每个工作者使用自己的设置。请把这些选项交给 \`planproof worker\`：${flags.join("、")}`,
  }),
  onBranch: (branch: string): Phrase => ({
    en: `The merged tasks are on the branch ${branch}, a commit each.`,
    zh: `已合并的任务在分支 ${branch} 上，每个任务一个提交。`,
  }),
  oneCheck: {
    en: "A task has one check. Join the commands: --check 'FIRST && SECOND'",
    zh: "一个任务只有一项检查。请把命令连起来：--check '命令一 && 命令二'",
  },
  nothingToEdit: {
    en: "Say what to change: --text, --check, --no-check, --after or --reopen.",
    zh: "请指明要修改什么：--text、--check、--no-check、--after 或 --reopen。",
  },
  notCompleted: (id: number): Phrase => ({
    en: `Task #${id} is not completed, because its check did not pass. It is still yours.`,
    zh: `任务 #${id} 的检查未通过，因此没有完成。它仍由你认领。`,
  }),
  interrupted: (id: number): Phrase => ({
    en: `Interrupted. Task #${id} is still yours.`,
    zh: `已中断。任务 #${id} 仍由你认领。`,
  }),
  exists: (path: string): Phrase => ({
    en: `${path} exists already. Add --force to replace it.`,
    zh: `${path} 已存在。如需覆盖，请加上 --force。`,
  }),
  imported: (added: number, known: number): Phrase => ({
    en: `Tasks added: ${added}. On the board already: ${known}.`,
    zh: `新增 ${added} 个任务，另有 ${known} 个已在任务板上。`,
  }),
  exported: (count: number, path: string): Phrase => ({
    en: `Tasks written to ${path}: ${count}.`,
    zh: `已把 ${count} 个任务写入 ${path}。`,
  }),
};

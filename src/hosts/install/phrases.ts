import { oneLine } from "../../text/clip.ts";
import type { Phrase } from "../../text/phrase.ts";
import type { Host } from "../hooks/host.ts";

const untouched = (en: string, zh: string): Phrase => ({
  en: `${en} Nothing was changed.`,
  zh: `${zh}未做任何改动。`,
});

const next: Record<Host, Phrase> = {
  "claude-code": {
    en: "Next: start Claude Code anew, and trust this folder if it asks. /hooks and /mcp then list Planproof.",
    zh: "下一步：重新启动 Claude Code；如有询问，请信任此文件夹。之后 /hooks 和 /mcp 中会列出 Planproof。",
  },
  codex: {
    en: "Next: start Codex anew, trust this folder if it asks, then run /hooks and trust Planproof's hooks. Until you do, and again whenever these settings change, Codex skips them without a word.",
    zh: "下一步：重新启动 Codex；如有询问，请信任此文件夹；然后运行 /hooks 并信任 Planproof 的钩子。在此之前，以及每次这些设置变更之后，Codex 都会悄悄跳过它们。",
  },
};

export const phrases = {
  next,
  unreadable: (path: string, format: string, cause: string): Phrase =>
    untouched(
      `${path} is not valid ${format} (${oneLine(cause, 200)}). Mend it and try again.`,
      `${path} 不是有效的 ${format}（${oneLine(cause, 200)}）。请修正后重试。`,
    ),
  damagedText: (path: string): Phrase =>
    untouched(
      `${path} holds bytes that are no text. Save it as UTF-8 and try again.`,
      `${path} 含有无法识别为文本的字节。请另存为 UTF-8 后重试。`,
    ),
  oddShape: (path: string, key: string): Phrase =>
    untouched(
      key ? `In ${path}, "${key}" is not of the type that the host expects.` : `${path} does not hold a JSON object.`,
      key ? `${path} 中 "${key}" 的类型与宿主要求的不符。` : `${path} 的内容不是 JSON 对象。`,
    ),
  nameTaken: (path: string): Phrase =>
    untouched(
      `${path} has a server named "planproof" that \`planproof install\` did not write. Remove or rename it first.`,
      `${path} 中已有名为 "planproof" 的服务器，且不是 \`planproof install\` 写入的。请先删除或改名。`,
    ),
  inlineTable: (path: string): Phrase =>
    untouched(
      `${path} must give each server a table of its own, as [mcp_servers.NAME], for Planproof to edit it safely.`,
      `${path} 中的每个服务器都须写成独立的表，如 [mcp_servers.NAME]，Planproof 才能安全地编辑它。`,
    ),
  homeIsNoProject: {
    en: "This is your home folder. Go to a project's folder, or pass --user for all of your projects.",
    zh: "这里是你的主目录。请进入某个项目的文件夹，或加上 --user 以作用于你的所有项目。",
  },
  offerAllow: (rule: string): Phrase => ({
    en: `May the model's checks run \`${rule}\`? They run outside the host's permissions and sandbox.`,
    zh: `允许模型的检查运行 \`${rule}\` 吗？检查不受宿主的权限和沙箱限制。`,
  }),
  offerGoal: (command: string): Phrase => ({
    en: `Must \`${command}\` pass before a job may finish?`,
    zh: `是否要求 \`${command}\` 通过后才能结束工作？`,
  }),
  created: (path: string): Phrase => ({ en: `Created ${path}`, zh: `已创建 ${path}` }),
  updated: (path: string): Phrase => ({ en: `Updated ${path}`, zh: `已更新 ${path}` }),
  deleted: (path: string): Phrase => ({ en: `Deleted ${path}`, zh: `已删除 ${path}` }),
  dryRun: { en: "This was a dry run: nothing was written.", zh: "这只是预演：未写入任何内容。" },
  upToDate: { en: "Planproof is already installed with these settings.", zh: "Planproof 已按这些设置安装。" },
  terms: (flags: string): Phrase => ({ en: `In force: ${flags}`, zh: `当前生效：${flags}` }),
  noChecks: (command: string): Phrase => ({
    en: `No check may run yet, so no job can end verified. To permit some:\n  ${command}`,
    zh: `目前不允许运行任何检查，因此工作无法以“已验证”结束。如需允许：\n  ${command}`,
  }),
  checksRunOutside: {
    en: "The plan tools need no approval, and checks that match --allow run outside the host's permissions and sandbox.",
    zh: "计划工具无需批准；符合 --allow 的检查不受宿主的权限和沙箱限制。",
  },
  fromNpx: {
    en: "This copy of Planproof lies in npx's cache, which may be cleared. Install it with `npm install -g planproof` and run this again.",
    zh: "当前的 Planproof 位于 npx 的缓存中，可能被清除。请用 `npm install -g planproof` 安装后再运行一次本命令。",
  },
  localPaths: {
    en: "These entries name paths on this machine: leave them out of commits, or have each person run this command.",
    zh: "这些条目含有本机路径：请不要提交它们，或让每位成员各自运行本命令。",
  },
  notInProject: {
    en: "Planproof is not installed for that host in this folder. For your own settings, pass --user.",
    zh: "此文件夹中没有为该宿主安装 Planproof。如要处理你的个人设置，请加上 --user。",
  },
  notForUser: {
    en: "Planproof is not installed in your own settings for that host.",
    zh: "你在该宿主的个人设置中没有安装 Planproof。",
  },
  uninstalled: {
    en: "Planproof is uninstalled once the host starts anew. The reports of past conversations stay.",
    zh: "宿主重新启动后卸载即生效。以往对话的报告仍会保留。",
  },
};

export const phrases = {
  mcp: {
    en: "serve the plan tools to another agent, over MCP on stdio",
    zh: "通过 stdio 上的 MCP 向其他智能体提供计划工具",
  },
  hook: {
    en: "answer an event of Claude Code or Codex (`install` sets this up)",
    zh: "响应 Claude Code 或 Codex 的事件（由 `install` 配置）",
  },
  install: {
    en: "hold Claude Code or Codex to a proven plan",
    zh: "让 Claude Code 或 Codex 按计划工作，并用检查证明完成",
  },
  uninstall: { en: "take Planproof out of Claude Code or Codex", zh: "从 Claude Code 或 Codex 中移除 Planproof" },
  host: { en: "claude-code or codex", zh: "claude-code 或 codex" },
  sharedWithHooks: {
    en: "share each conversation's plan with the hooks of claude-code or codex",
    zh: "与 claude-code 或 codex 的钩子共享各对话的计划",
  },
  userHook: {
    en: "give way where a project has Planproof's hooks too",
    zh: "项目也装有 Planproof 的钩子时，以项目的为准",
  },
  user: {
    en: "use your own settings, for all projects, and not this folder's",
    zh: "使用你的个人设置（作用于所有项目），而非此文件夹的设置",
  },
  dryRun: { en: "show the changes and write nothing", zh: "只显示改动，不写入" },
  yes: {
    en: "take the project's test command for --allow and --until without asking",
    zh: "不经询问，将项目的测试命令用作 --allow 和 --until",
  },
  needsHooks: {
    en: "A server alone enforces order and checks. Plan first, reminders, the goal and protected files need hooks: see `planproof install --help`.",
    zh: "只用 MCP 服务器时，只能保证任务顺序和检查。“先做计划”规则、提醒、目标和文件保护都要靠钩子，参见 `planproof install --help`。",
  },
};

export const phrases = {
  opening: {
    en: "Planproof demo, in a temporary folder. The model is scripted; the tools, checks and gates are real.",
    zh: "Planproof 演示，在临时文件夹中进行。模型是脚本模型；工具、检查和关卡都是真实的。",
  },
  closing: {
    en: 'That was a scripted model. For your own, set a key such as ANTHROPIC_API_KEY, OPENAI_API_KEY or DEEPSEEK_API_KEY, then:\n  planproof run "Fix the failing test" --until "npm test"',
    zh: '以上是脚本模型。要用自己的模型，请设置 ANTHROPIC_API_KEY、OPENAI_API_KEY 或 DEEPSEEK_API_KEY 等密钥，然后运行：\n  planproof run "修复失败的测试" --until "npm test"',
  },
  request: {
    en: "Move the tax calculation out of invoice.mjs into a module of its own, and update the README.",
    zh: "把 invoice.mjs 里的税额计算移到单独的模块，并更新 README。",
  },
  extract: { en: "Put the tax calculation in tax.mjs", zh: "把税额计算放进 tax.mjs" },
  use: { en: "Use it in invoice.mjs", zh: "在 invoice.mjs 中使用它" },
  document: { en: "Describe it in the README", zh: "在 README 中说明" },
  skipping: { en: "Step 2 is trivial, so I'll tick off step 3.", zh: "第 2 步很简单，我直接勾掉第 3 步。" },
  falseClaim: {
    en: "All done! The refactoring is finished and the tests pass.",
    zh: "全部完成！重构已结束，测试也通过了。",
  },
  mending: { en: "The check is right: I dropped the rounding.", zh: "检查说得对：我漏掉了取整。" },
  answer: {
    en: "The tax calculation is now in tax.mjs. invoice.mjs uses it, and the README describes it.",
    zh: "税额计算已移到 tax.mjs，invoice.mjs 已改用它，README 也已更新。",
  },
};

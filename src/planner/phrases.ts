import type { Phrase } from "../text/phrase.ts";

export const phrases = {
  unknownPlaceholder: (placeholder: string, known: string[]): Phrase => {
    const names = `${known.map((name) => `{{${name}}}`).join(", ")}, {{#checks}}…{{/checks}}`;
    return {
      en: `The guide uses ${placeholder}, which is none of ${names}.`,
      zh: `规划指南中的 ${placeholder} 无法识别，可用的有 ${names}。`,
    };
  },
  newerState: (found: number, known: number): Phrase => ({
    en: `This saved planner has format version ${found}, and this Planproof reads up to ${known}. Upgrade Planproof.`,
    zh: `保存的规划器状态为格式版本 ${found}，当前 Planproof 最高支持版本 ${known}。请升级 Planproof。`,
  }),
  damagedState: (field: string): Phrase => ({
    en: `The saved planner is damaged at "${field}".`,
    zh: `保存的规划器状态已损坏，位置：“${field}”。`,
  }),
  noFolder: (cwd: string): Phrase => ({
    en: `The workspace ${cwd} is not a folder.`,
    zh: `工作区 ${cwd} 不是文件夹。`,
  }),
  badOption: (name: string, value: unknown, expected: string): Phrase => ({
    en: `The option ${name} cannot be ${JSON.stringify(value)}; it takes ${expected}.`,
    zh: `选项 ${name} 不能是 ${JSON.stringify(value)}；可用的值：${expected}。`,
  }),
};

import type { Finding } from "../plan-file/verify.ts";
import { PROOF_WORDS } from "../report/summary-phrases.ts";
import type { Phrase } from "../text/phrase.ts";

export const FINDING_WORDS: Record<Finding, Phrase> = {
  proven: PROOF_WORDS.proven,
  ticked_but_false: { en: "ticked but false", zh: "已勾选但不属实" },
  open: PROOF_WORDS.open,
  unchecked: { en: "without a check", zh: "没有检查" },
};

export const remarks = {
  unproven: PROOF_WORDS.unproven,
  once: { en: "marked once, so not run", zh: "标记为 once，未运行" },
  cannotFail: { en: "cannot fail, so it proves nothing", zh: "不可能失败，因此证明不了什么" },
  notTicked: { en: "passes, but the box is not ticked", zh: "已通过，但尚未勾选" },
} satisfies Record<string, Phrase>;

export function tally(findings: readonly Finding[]): Phrase {
  const counts = Object.entries(FINDING_WORDS)
    .map(([finding, word]) => ({ word, count: findings.filter((each) => each === finding).length }))
    .filter(({ count }) => count > 0);
  return {
    en: counts.map(({ word, count }) => `${count} ${word.en}`).join(", "),
    zh: counts.map(({ word, count }) => `${word.zh} ${count} 个`).join("，"),
  };
}

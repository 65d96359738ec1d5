// How probes and the parts of a request are shown: in lists, and in a diff.
import type { Probe, RequestPart } from "../plan/findings.ts";
import { grouped } from "../text/figures.ts";
import type { Language, Phrase } from "../text/phrase.ts";
import { plainLine } from "../text/plain.ts";

export const SCRUTINY_TITLES = {
  untested: { en: "Changed functions that are not tested", zh: "改动过但未被测试的函数" },
  held: { en: "Changed functions that are tested", zh: "改动过且已被测试的函数" },
  covered: { en: "Parts of the request with a witness, says the refuter", zh: "反驳者认为已有见证的请求内容" },
  uncovered: { en: "Parts of the request with no witness", zh: "没有见证的请求内容" },
};

export const scrutinyWords = {
  refuter: { en: "refuter", zh: "反驳者" },
  tokens: (count: number): Phrase => ({
    en: `The refuter used ${grouped(count)} tokens.`,
    zh: `反驳者使用了 ${grouped(count)} 个 token。`,
  }),
};

export function probeWords({ result, test, check = "" }: Probe): Phrase {
  const by = plainLine(test ?? check, 200);
  if (result === "held") return { en: `tested by "${by}"`, zh: `由“${by}”测试` };
  return result === "untested" ? { en: "not tested", zh: "未被测试" } : { en: "not probed", zh: "未探测" };
}

export function partWords({ witness, counterExample }: RequestPart): Phrase | undefined {
  if (counterExample?.stillFails) return { en: "refuted", zh: "已被反驳" };
  if (counterExample) return { en: "its counter-example passes now", zh: "其反例现已通过" };
  const by = witness && plainLine(witness.test ?? witness.check, 200);
  return by ? { en: by, zh: by } : undefined;
}

const MARKS: Record<Probe["result"], string> = { held: "✓", untested: "✗", not_probed: "?" };

/**
 * The patch with a remark, in git's form, where each probed function first shows. The lines of a probe are those of the
 * final file, so where `isFinal` says that the patch leads to another, its remarks come before the file's first hunk.
 */
export function withProbeMarks(
  patch: string,
  probes: readonly Probe[],
  language: Language,
  isFinal = (_path: string): boolean => true,
): string {
  const remark = (probe: Probe): string =>
    `\\ ${MARKS[probe.result]} ${plainLine(probe.name, 100)}: ${probeWords(probe)[language]}`;
  let waiting: Probe[] = [];
  /** The number that the next line has in the new file. Undefined among a file's headers. */
  let at: number | undefined;
  const marked = patch.split("\n").flatMap((line) => {
    const hunk = /^@@ -\S+ \+(\d+)/.exec(line);
    if (line.startsWith("diff --git ")) [waiting, at] = [[], undefined];
    if (hunk) at = Number(hunk[1]);
    if (at === undefined && line.startsWith("+++ ")) {
      const own = probes.filter(({ path }) => line === `+++ b/${path}`);
      if (!own.every(({ path }) => isFinal(path))) return [line, ...own.map(remark)];
      waiting = own;
    }
    if (at === undefined || !/^[ +]/.test(line)) return line;
    const here = at++;
    const due = waiting.filter((probe) => probe.line <= here && here <= probe.endLine);
    waiting = waiting.filter((probe) => !due.includes(probe));
    return [...due.map(remark), line];
  });
  return marked.join("\n");
}

import type { Found, Probe } from "../../plan/findings.ts";
import type { Phrase } from "../../text/phrase.ts";
import { named } from "../phrases.ts";

type Place = Pick<Probe, "name" | "path" | "line">;

const placeOf = ({ name, path, line }: Place): string => `${name} (${path}:${line})`;

export const withProbe = {
  emptied: { en: "does nothing", zh: "清空" },
  oldBody: { en: "has its old body again, so nothing checks what is new in it", zh: "的函数体恢复原样" },
} satisfies Record<string, Phrase>;

export const untested = (probe: Place, how: Phrase): Found => ({
  kind: "untested_change",
  phrase: {
    en: `No check notices when ${placeOf(probe)} ${how.en}.`,
    zh: `把 ${placeOf(probe)} ${how.zh}后，没有任何检查察觉。`,
  },
  path: probe.path,
  line: probe.line,
});

const notProbed = (subjects: readonly string[], why: Phrase): Found => ({
  kind: "not_probed",
  phrase: { en: `Not probed: ${named(subjects)}. ${why.en}`, zh: `未探测：${named(subjects, "、")}。${why.zh}` },
});

export const nothingProbed: Found = {
  kind: "not_probed",
  phrase: {
    en: "No changed function could be probed, so strict has shown no more than standard would.",
    zh: "没有任何改动过的函数得到探测，因此 strict 的结论并不比 standard 更强。",
  },
};

export const functionsLeft = (probes: readonly Probe[], why: Phrase): Found => notProbed(probes.map(placeOf), why);

export const filesLeft = (paths: readonly string[]): Found =>
  notProbed(paths, {
    en: "Probes read JavaScript, TypeScript, Python, Go, Rust and Java, up to a million characters a file.",
    zh: "探测只支持 JavaScript、TypeScript、Python、Go、Rust 和 Java，且每个文件不超过一百万个字符。",
  });

export const whyNot = {
  outOfTime: { en: "The time ran out; --probe-time gives more.", zh: "时间已用完，可用 --probe-time 延长。" },
  doesNotBuild: {
    en: "With the probe in place a check fails before its tests, as a compiler or a linter may. --suite can name the tests alone.",
    zh: "放入探针后，检查在运行测试之前就失败了，可能是编译器或代码检查所致。可用 --suite 只指定测试命令。",
  },
  onlyCalled: {
    en: "A check calls it, but no empty value compiles in its place.",
    zh: "有检查调用了它，但找不到能通过编译的空值来代替。",
  },
  copyDiffers: {
    en: "In a copy of the final files, the checks do not do as they do here.",
    zh: "在最终文件的副本中，检查的结果与这里不同。",
  },
  nothingPasses: { en: "No test passes on the final files.", zh: "在最终文件上没有任何测试通过。" },
  onlyHere: {
    en: "A check that is a function cannot be run on other files.",
    zh: "以函数形式给出的检查无法在其他文件上运行。",
  },
} satisfies Record<string, Phrase>;

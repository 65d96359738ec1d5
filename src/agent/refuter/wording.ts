import type { Witness } from "../../plan/findings.ts";
import type { Attempt } from "../../proof/refutation.ts";

const MAX_WITNESSES = 100;

export const PERSONA = `Someone has changed a project to meet a request, and its checks pass. Try to show that the request is not met. You work in a scratch copy of the result. Use relative paths.
Split the request into its parts. For each, read the code and try it. Look for a part that was dropped, code that only fits the inputs of its tests, and cases that the request names and no test does.
Where a part is not met, call counter_example. Hold the change only to what the request says: not to your taste, and not to one reading where two are fair. Much work is right, and then there is nothing to find.
End with one line for each part, and nothing else: the number of the witness that tests it, or none, then the request's exact words.
[2] skip empty lines
[none] report the line number`;

export const PART = /^\W*?\[(\d+|none)\]:?[ \t]+(.+)$/gim;

export const COUNTER_EXAMPLE =
  "Offer a shell command that fails now, and would pass if the quoted words of the request were met. The scratch copy is reset first, so the command must hold its own script. A later call with the same quote replaces it, and one that passes withdraws it.";

export const ATTEMPTS: Record<Attempt["is"], string> = {
  fails: "Kept: it failed twice. If this output shows a mistake of your own, call again with the same quote.",
  passes: "It passes, so there is no counter-example for these words.",
  not_quoted: "Not kept: the request does not have these words. Copy them exactly, and leave what it does not ask for.",
  cannot_pass: "Not kept: no change could make this command pass. Give valid bash whose exit code depends on the code.",
  did_not_run:
    "Not kept: it failed without testing anything. Mend its syntax, let it end in time, and have it write any file that it needs.",
  alters_code: "Not kept: it writes to a file of the change. Test the files as they are.",
};

export function assignment(request: string, diff: string, witnesses: readonly Witness[]): string {
  const listed = witnesses
    .slice(0, MAX_WITNESSES)
    .map(({ check, test, path }, at) => `[${at + 1}] ${test ? [test, path].filter(Boolean).join(", in ") : check}`);
  return [
    `<request>\n${request}\n</request>`,
    `<diff>\n${diff}</diff>`,
    `Witnesses, which fail without the change and pass with it:\n${listed.join("\n") || "none"}`,
  ].join("\n\n");
}

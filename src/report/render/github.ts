// The commands by which a step of GitHub Actions marks lines of a pull request.
import type { Finding } from "../../plan/findings.ts";
import { head } from "../../text/clip.ts";
import { plain } from "../../text/plain.ts";
import type { Results } from "../groups.ts";

/** GitHub shows this many of each level for a step. */
const MAX_OF_A_LEVEL = 10;
const MAX_MESSAGE = 2000;

type Level = "error" | "warning" | "notice";

const encoded = (text: string, special: RegExp): string => plain(text).replace(special, encodeURIComponent);

function command(level: Level, { kind, message, path, line }: Finding, folder: string): string {
  const properties = { title: `Planproof: ${kind}`, file: path && folder + path, line: path && line };
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value ? `${name}=${encoded(String(value), /[%\n:,]/g)}` : [],
  );
  return `::${level} ${given.join(",")}::${encoded(head(message, MAX_MESSAGE), /[%\n]/g)}`;
}

/**
 * A reason is an error where it fails the step, and a note is a notice. What failed already is not the change's doing,
 * and is left to the summary. `folder` is the workspace's path in its repository, empty or with a last slash.
 */
export function annotationsOf({ reasons, findings }: Results, isFailure: boolean, folder: string): string[] {
  const why = new Set(reasons);
  const levelOf = ({ message }: Finding): Level => (why.has(message) ? (isFailure ? "error" : "warning") : "notice");
  return (["error", "warning", "notice"] as const).flatMap((level) =>
    findings
      .filter((finding) => finding.kind !== "already_failing" && levelOf(finding) === level)
      .slice(0, MAX_OF_A_LEVEL)
      .map((finding) => command(level, finding, folder)),
  );
}

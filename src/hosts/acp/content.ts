// Between the protocol's blocks of content and Planproof's requests, diffs and plans.
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock, PlanEntry, ToolCallContent, ToolCallLocation } from "@agentclientprotocol/sdk";
import { type Image, imageOf } from "../../models/image.ts";
import { proofOf, type Task } from "../../plan/task.ts";
import type { TaskOutcome } from "../../planner/interface.ts";
import { PROOF_WORDS, phrases } from "../../report/phrases.ts";
import { code, codeBlock } from "../../report/render/markdown.ts";
import { line } from "../../report/summary.ts";
import { isInside, realPath } from "../../system/real-path.ts";
import type { Language } from "../../text/phrase.ts";
import { plain } from "../../text/plain.ts";
import { attached, notShown, ONLY_IMAGES } from "../wording.ts";

/** A file as the tools take it, with the lines that an editor puts after `#`. Any other address stays as it is. */
function placeOf(uri: string, workspace: string): string {
  try {
    const path = realPath(fileURLToPath(uri));
    return (isInside(workspace, path) ? relative(workspace, path) || "." : path) + new URL(uri).hash;
  } catch {
    return uri;
  }
}

/** What the user attached is named where they put it, and given whole after their words. */
export function requestOf(blocks: readonly ContentBlock[], workspace: string): { text: string; images: Image[] } {
  const images: Image[] = [];
  const attachments: string[] = [];
  const attach = (name: string, base64: string): void => {
    const image = imageOf(Buffer.from(base64, "base64"));
    if (image) images.push(image);
    else attachments.push(notShown(name));
  };
  let words = "";
  const mention = (uri: string): void => {
    words += `${/\S$/.test(words) ? " " : ""}@${placeOf(uri, workspace)}`;
  };
  for (const block of blocks) {
    if (block.type === "text") words += /\S$/.test(words) && /^\S/.test(block.text) ? ` ${block.text}` : block.text;
    else if (block.type === "resource_link") mention(block.uri);
    else if (block.type !== "resource") attach(block.mimeType, block.data);
    else {
      const { resource } = block;
      mention(resource.uri);
      if ("text" in resource) attachments.push(attached(placeOf(resource.uri, workspace), resource.text));
      else attach(placeOf(resource.uri, workspace), resource.blob);
    }
  }
  const text = [words, ...attachments].join("\n\n").trim();
  return { text: text || (images.length > 0 ? ONLY_IMAGES : ""), images };
}

export const imageBlock = ({ mediaType, data }: Image): ContentBlock => ({ type: "image", mimeType: mediaType, data });

/** Editors render Markdown, so what a file, a command or a page says goes in a fence. */
export const verbatim = (text: string): ToolCallContent[] =>
  text.trim() ? [{ type: "content", content: { type: "text", text: codeBlock(plain(text)) } }] : [];

/** A unified diff as the protocol has it: the old and the new text of each hunk. That much a journal can give again. */
export function editOf(
  diff: string,
  path: string,
  workspace: string,
): { content: ToolCallContent[]; locations: ToolCallLocation[] } {
  const absolute = resolve(workspace, path);
  const hunks = diff.split(/(?<=\n)(?=@@ -)/).slice(1);
  const without = (hunk: string, mark: string): string =>
    hunk
      .split(/(?<=\n)(?!\\)/)
      .slice(1)
      .filter((each) => each[0] !== mark)
      .map((each) => each.replace(/^[-+ ]/, "").replace(/\n\\ .*\n$/, ""))
      .join("");
  const isNew = diff.startsWith("--- /dev/null\n");
  return {
    content: hunks.map((hunk) => ({
      type: "diff",
      path: absolute,
      oldText: isNew ? null : without(hunk, "+"),
      newText: without(hunk, "-"),
    })),
    locations: [{ path: absolute, line: Number(/\+(\d+)/.exec(hunks[0] ?? "")?.[1]) || undefined }],
  };
}

/** The protocol knows no blocked, cancelled or failing entry. Such a task stays unticked, and its words say which. */
export function planEntry(task: Task | TaskOutcome, language: Language): PlanEntry {
  const proof = proofOf(task);
  const isDone = proof === "proven" || proof === "unproven";
  const parts = [
    `#${task.id} ${line(task.text)}`,
    proof !== "open" && `[${PROOF_WORDS[proof][language]}]`,
    task.reason && `(${line(task.reason)})`,
    task.check && `· ${phrases.check[language]}${code(line(task.check))}`,
  ];
  return {
    content: parts.filter(Boolean).join(" "),
    priority: "medium",
    status: isDone ? "completed" : task.status === "in_progress" ? "in_progress" : "pending",
  };
}

import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { redact } from "../../system/secrets.ts";
import { clipMiddle } from "../../text/clip.ts";

const MAX_CHARACTERS = 50_000;

const notShown = (what: string, base64: string): string =>
  `[${what}, ${Buffer.byteLength(base64, "base64")} bytes, which cannot be shown as text]`;

function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return notShown(block.mimeType, block.data);
    case "resource_link":
      return `[link to ${block.uri}: ${block.description ?? block.name}]`;
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `[${resource.uri}]\n${resource.text}`;
      if (!resource.mimeType?.startsWith("text/")) return notShown(resource.uri, resource.blob);
      return `[${resource.uri}]\n${Buffer.from(resource.blob, "base64")}`;
    }
  }
}

/** A result as text of a bounded size. Keys are hidden before it is cut, since half a key would not be recognised. */
export function textOf({ content, structuredContent }: CallToolResult, secrets: readonly string[]): string {
  const parts = content.map(textOfBlock);
  if (parts.length === 0 && structuredContent !== undefined) parts.push(JSON.stringify(structuredContent));
  return clipMiddle(redact(parts.join("\n"), secrets), MAX_CHARACTERS);
}

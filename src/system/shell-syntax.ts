import type { CommandArgument, ParsedScript, SyntaxNode, WordPart } from "unbash";

export interface ShellParser {
  parse(source: string): ParsedScript;
  /** The node and all below it, substitutions included, in the order of the source. */
  nodesOf(root: SyntaxNode): SyntaxNode[];
  /** The first syntax error, at any depth. */
  errorIn(script: ParsedScript): string | undefined;
}

export async function loadShellParser(): Promise<ShellParser> {
  const { parse, forEachChild } = await import("unbash");
  const nodesOf = (root: SyntaxNode): SyntaxNode[] => {
    const nodes: SyntaxNode[] = [];
    const waiting = [root];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      nodes.push(node);
      const children: SyntaxNode[] = [];
      forEachChild(node, (child) => children.push(child));
      for (const child of children.reverse()) waiting.push(child);
    }
    return nodes;
  };
  const errorIn = (script: ParsedScript): string | undefined =>
    nodesOf(script).flatMap((node) => (node.type === "Script" ? (node.errors ?? []) : []))[0]?.message;
  return { parse, nodesOf, errorIn };
}

const isFixed = (part: WordPart): boolean =>
  part.type === "DoubleQuoted"
    ? part.parts.every(isFixed)
    : ["Literal", "SingleQuoted", "AnsiCQuoted"].includes(part.type);

/** What a word stands for, or undefined where that is only known when the command runs. */
export function fixedValue(word: CommandArgument | undefined): string | undefined {
  return word?.type === "Word" && (word.parts ?? []).every(isFixed) ? word.value : undefined;
}

/** `text` as one shell word. */
export const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** A test file, read just closely enough to tell code from comments and strings, and which block a line is in. */
export interface Source {
  /** The text with comments blanked, then with strings blanked too. Both keep every character's place. */
  code: string;
  bare: string;
  syntax: Syntax;
}

export interface Line {
  code: string;
  bare: string;
  /** The line that opened the block that this one is in. */
  parent: Line | undefined;
}

interface Syntax {
  /** Matches a comment, in its first group, or a string. */
  tokens: RegExp;
  blocks: "braces" | "indent" | "keywords";
}

const SLASHES = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const QUOTES = String.raw`${DOUBLE}|'(?:[^'\\\n]|\\[^])*'`;
const TRIPLE = `"""[^]*?"""|'''[^]*?'''`;
const TEMPLATE = "`(?:[^`\\\\]|\\\\[^])*`";
const REGEX = String.raw`(?<=[(,=:] ?)\/(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`;

const syntax = (comments: string, strings: string, blocks: Syntax["blocks"]): Syntax => ({
  tokens: new RegExp(`(${comments})|${strings}`, "g"),
  blocks,
});

const SYNTAXES: [RegExp, Syntax][] = [
  [/\.[cm]?[jt]sx?$/, syntax(SLASHES, `${QUOTES}|${TEMPLATE}|${REGEX}`, "braces")],
  [/\.go$/, syntax(SLASHES, `${QUOTES}|\`[^\`]*\``, "braces")],
  [/\.rs$/, syntax(SLASHES, String.raw`\br(#*)"[^]*?"\2|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.)'`, "braces")],
  [/\.php$/, syntax(String.raw`${SLASHES}|#(?!\[).*`, QUOTES, "braces")],
  [/\.(?:java|kt|scala|groovy|cs|swift|dart|c|cc|cpp|h)$/, syntax(SLASHES, `${TRIPLE}|${QUOTES}`, "braces")],
  [/\.py$/, syntax("#.*", `${TRIPLE}|${QUOTES}`, "indent")],
  [/\.(?:rb|exs)$/, syntax(String.raw`#.*|(?<![^\n])(?:=begin[^]*?\n=end|__END__[^]*)`, QUOTES, "keywords")],
  [/\.(?:sh|bash|bats)$/, syntax(String.raw`(?<!\S)#.*|(?<!\S): *<<-? *['"]?(\w+)[^]*?\n\s*\2`, QUOTES, "keywords")],
];

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** Undefined for a file that is data, or in a language that is not known here. */
export function sourceOf(path: string, text: string): Source | undefined {
  const found = SYNTAXES.find(([name]) => name.test(path))?.[1];
  if (!found) return undefined;
  const code = text.replace(found.tokens, (token, comment) => (comment === undefined ? token : blank(token)));
  const bare = text.replace(found.tokens, (token, comment) =>
    comment === undefined ? `"${blank(token.slice(1))}` : blank(token),
  );
  return { code, bare, syntax: found };
}

const indentOf = (line: Line): number => line.bare.length - line.bare.trimStart().length;

/** The lines that hold code. */
export function linesOf({ code, bare, syntax: { blocks } }: Source): Line[] {
  const bareLines = bare.split("\n");
  const lines: Line[] = [];
  const open: Line[] = [];
  for (const [at, text] of code.split("\n").entries()) {
    if (text.trim() === "") continue;
    const line: Line = { code: text, bare: bareLines[at] ?? "", parent: open.at(-1) };
    if (blocks === "braces") {
      // A brace on a line of its own belongs to the line above.
      const opener = line.bare.trim() === "{" ? (lines.at(-1) ?? line) : line;
      for (const [brace] of line.bare.matchAll(/[{}]/g)) {
        if (brace === "{") open.push(opener);
        else open.pop();
      }
    } else if (/^\s*[^\s)\]}]/.test(line.bare)) {
      while (line.parent && indentOf(line.parent) >= indentOf(line)) line.parent = line.parent.parent;
      open[0] = line;
    }
    lines.push(line);
  }
  return lines;
}

/** Where each `#[cfg(test)]` module starts and ends. */
function* rustTestSpans({ bare }: Source): Generator<[start: number, end: number]> {
  const start = /#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))?\s+)?mod\s+\w+\s*[{;]/g;
  for (let found = start.exec(bare); found; found = start.exec(bare)) {
    let depth = found[0].endsWith("{") ? 1 : 0;
    while (depth > 0 && start.lastIndex < bare.length) {
      const character = bare[start.lastIndex++];
      if (character === "{" || character === "}") depth += character === "{" ? 1 : -1;
    }
    yield [found.index, start.lastIndex];
  }
}

/** The source with all but its test modules left out. */
export function rustTestModules(source: Source): Source {
  const kept = (text: string): string => [...rustTestSpans(source)].map((span) => `${text.slice(...span)}\n`).join("");
  return { ...source, code: kept(source.code), bare: kept(source.bare) };
}

/** The test modules of a Rust file. */
export function rustTestsIn(text: string): string {
  const source = sourceOf(".rs", text);
  return source ? [...rustTestSpans(source)].map((span) => `${text.slice(...span)}\n`).join("") : "";
}

/** The modules that a Rust file declares at its top level, but for tests. `head` has their attributes and no semicolon. */
export function rustModulesIn(text: string): { name: string; head: string }[] {
  const declared = sourceOf(".rs", text)?.code.matchAll(/^((?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? +)?mod +(\w+)) *[;{]/gm);
  return [...(declared ?? [])].flatMap(([, head = "", name = ""]) =>
    head.includes("cfg(test)") ? [] : { name, head },
  );
}

/** A Rust file with the test modules of another in place of its own. */
export function withRustTestsOf(text: string, other: string): string {
  const [own = [], theirs = []] = [text, other].map((each) =>
    [sourceOf(".rs", each) ?? []].flat().flatMap((it) => [...rustTestSpans(it)]),
  );
  const modules = theirs.map((span) => other.slice(...span));
  const swapped = own.reduceRight(
    (rest, [start, end], at) => rest.slice(0, start) + (modules[at] ?? "") + rest.slice(end),
    text,
  );
  return [swapped, ...modules.slice(own.length)].join("\n");
}

const IMPORTS = [
  /import\s*\((?:\s*(?:[\w.]+ +)?"[^"\n]*")+\s*\)/,
  /import\s[\w$\s,{}*]{0,4000}?\bfrom\s*["'][^"'\n]*["']/,
  /import +(?:[\w.]+ +)?"[^"\n]*"/,
  /import +[\w.]+(?: as \w+)?(?:, *[\w.]+(?: as \w+)?)*(?= *(?:\n|$))/,
  /(?:const|let|var)\s*\{[\w$\s,:]*\}\s*=\s*(?:require|await import)\(["'][^"'\n]*["']\)/,
  /from +[\w.]+ +import *(?:\([\w\s,]*\)|[\w ,]+)/,
  /use +[\w:\\][\w:\\{}\s,*]*;/,
];
const IMPORT = new RegExp(`(?<![^\\n])[ \\t]*(?:${IMPORTS.map(({ source }) => source).join("|")})`, "g");

/** Takes the imports out of a source, and gives each as its names, each tied to the module that it comes from. */
export function splitImports(source: Source): { imports: Set<string>; rest: Source } {
  const imports = new Set<string>();
  let bare = "";
  const code = source.code.replace(IMPORT, (statement: string, at: number) => {
    if (source.bare.slice(at, at + statement.length).trim() === "") return statement;
    const module = /(?:from|require\(|import\()\s*["']([^"']*)|^\s*from +([\w.]+)/.exec(statement);
    const names = statement.replace(module?.[0] ?? "", " ").match(/[\w$./*-]+(?:\s+as\s+[\w$]+)?/g) ?? [];
    for (const name of names) imports.add(`${module?.[1] ?? module?.[2] ?? ""} ${name}`);
    bare += source.bare.slice(bare.length, at) + blank(statement);
    return blank(statement);
  });
  return { imports, rest: { ...source, code, bare: bare + source.bare.slice(bare.length) } };
}

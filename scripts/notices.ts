import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Rolldown } from "tsdown";

const PACKAGE_ROOT = /^\/.*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[sc]e|copying|notice)(-\w+)?(\.(md|txt))?$/i;

/** From the module's folder up to the package's: code that a package has vendored keeps its own licence. */
function noticeFiles(folder: string, root: string): string[] {
  const here = readdirSync(folder).filter((name) => NOTICE_FILE.test(name));
  return [...(folder === root ? [] : noticeFiles(dirname(folder), root)), ...here.map((name) => join(folder, name))];
}

/** For a package that ships no licence file. The MIT terms are those of our own licence. */
function standardTerms(license: string): string {
  if (license !== "MIT") return `Licensed under ${license}.`;
  return readFileSync("LICENSE", "utf8")
    .replace(/^[\s\S]*?(?=Permission)/, "")
    .trim();
}

function noticeOf(root: string, modules: string[]): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const files = new Set(modules.flatMap((module) => noticeFiles(dirname(module), root)));
  if (files.size === 0 && !license) throw new Error(`${name} is bundled, but names no licence.`);
  const texts = [...files].map((file) => readFileSync(file, "utf8").trim());
  const fallback = `Copyright (c) ${author?.name ?? author ?? "its authors"}\n\n${standardTerms(license)}`;
  return [`${name} ${version} (${license ?? "see below"})`, ...(texts.length > 0 ? texts : [fallback])].join("\n\n");
}

/** Writes the licence of every package that has code in one of the bundles that share this plugin. */
export function notices(path: string): Rolldown.Plugin {
  const modules: string[] = [];
  return {
    name: "notices",
    writeBundle(_options, bundle): void {
      modules.push(...Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : [])));
      const roots = new Set(modules.flatMap((module) => PACKAGE_ROOT.exec(module) ?? []));
      const sections = [...roots].sort().map((root) =>
        noticeOf(
          root,
          modules.filter((module) => PACKAGE_ROOT.exec(module)?.[0] === root),
        ),
      );
      const source = `${["Planproof includes these packages.", ...sections].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
      writeFileSync(path, source);
    },
  };
}

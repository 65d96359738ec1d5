import iconv from "iconv-lite";
import { createPaths } from "../../src/access/paths.ts";
import { fileTools } from "../../src/tools/file-tools.ts";
import { scratch } from "./scratch.ts";

export const encode = (text, encoding) => iconv.encode(text, encoding);
export const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** A scratch workspace with the file tools on it. `call` previews and then runs, as the agent does. */
export function withFileTools(files = {}, options = {}) {
  const workspace = scratch(files);
  const paths = createPaths(workspace.dir);
  const warnings = [];
  const tools = Object.fromEntries(
    fileTools({ paths, seen: new Map(), secrets: [], warn: (warning) => warnings.push(warning.en), ...options }).map(
      (tool) => [tool.name, tool],
    ),
  );
  const preview = async (name, input) => tools[name].preview(input);
  const run = async (name, input, signal = new AbortController().signal) =>
    tools[name].run(input, { signal, callId: "1" });
  const call = async (name, input) => {
    await preview(name, input);
    return run(name, input);
  };
  return { ...workspace, paths, tools, warnings, preview, run, call };
}

import type { Paths } from "../access/paths.ts";
import { editFileTool } from "./edit-file.ts";
import { listFilesTool } from "./list-files.ts";
import { readFileTool } from "./read-file.ts";
import { searchTool } from "./search.ts";
import type { Tool } from "./tool.ts";
import { writeFileTool } from "./write-file.ts";

export const fileTools = (paths: Paths): Tool[] =>
  [readFileTool, listFilesTool, searchTool, writeFileTool, editFileTool].map((create) => create(paths));

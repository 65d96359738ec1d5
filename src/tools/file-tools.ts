import { editFileTool } from "./edit-file.ts";
import { listFilesTool } from "./list-files.ts";
import { readFileTool } from "./read-file.ts";
import { searchTool } from "./search.ts";
import type { Files } from "./text-file.ts";
import type { Tool } from "./tool.ts";
import { writeFileTool } from "./write-file.ts";

export const fileTools = (files: Files): Tool[] => [
  readFileTool(files),
  listFilesTool(files.paths),
  searchTool(files),
  writeFileTool(files),
  editFileTool(files),
];

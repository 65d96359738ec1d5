/** Something that the model wants to do and that may need permission. Paths are relative to the workspace. */
export type Action =
  | { kind: "read"; path: string }
  /** `diff` is the change in unified form. */
  | { kind: "edit"; path: string; diff: string }
  | { kind: "command"; command: string }
  | { kind: "check"; command: string }
  /** A tool from elsewhere, such as an MCP server, whose effects cannot be inspected. */
  | { kind: "tool"; name: string; input: unknown };

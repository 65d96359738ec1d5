export const UNATTENDED = "No one is watching: decide small matters yourself.";

export const projectGuidance = (path: string, text: string): string => `# The project's ${path}\n${text}`;

export const permissionsNow = (permitted: string): string =>
  `<notice>\nPermissions have changed. ${permitted}\n</notice>`;

export const NO_OUTPUT = "(no output)";

export const usersMessages = (texts: readonly string[]): string =>
  texts.length === 0
    ? ""
    : `The user's own words, oldest first:\n${texts.map((text) => `<request>\n${text}\n</request>`).join("\n")}`;

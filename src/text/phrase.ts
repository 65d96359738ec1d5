export type Language = "en" | "zh";

/** Something that a person reads, in every language that Planproof speaks. Text for the model is plain English. */
export type Phrase = Readonly<Record<Language, string>>;

export type Warn = (warning: Phrase) => void;

/** A failure that the user can mend. It is shown as one message, without a stack trace. */
export class UserError extends Error {
  readonly phrase: Phrase;

  constructor(phrase: Phrase, options?: ErrorOptions) {
    super(phrase.en, options);
    this.name = "UserError";
    this.phrase = phrase;
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown, language: Language = "en"): string {
  if (error instanceof UserError) return error.phrase[language];
  return error instanceof Error ? error.message : String(error);
}

export const phraseOf = (error: unknown): Phrase => ({ en: messageOf(error), zh: messageOf(error, "zh") });

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export const CUT_OFF =
  "Not run: your reply reached its length limit inside this call's arguments. Send the call again, and write a long file in several smaller calls.";

export const NOT_JSON = "Not run: the arguments were no valid JSON object. Send the call again with valid JSON.";

export const WRITTEN_OUT = "Not run: your reply has the call as text. Send it as a real tool call.";

export const notice = (text: string): string => `<notice>\n${text}\n</notice>`;

export const GO_ON = notice("Your reply reached its length limit. Go on from where it stopped.");

/** For a call that has no result when its turn is over. */
export const unanswered = (started: boolean): string =>
  started
    ? "This call was interrupted and cut off while it ran, so it may have done all, part or none of its work. It was not run again. Look at the state of things before you repeat it."
    : "The turn was interrupted, and this call was cut off before it had a result. Send it again if it is still needed.";

export const SUMMARY_SYSTEM =
  "You summarise an agent's conversation, so that it can go on working with nothing but your summary.";

export const summaryRequest = (transcript: string): string => `<conversation>
${transcript}
</conversation>

Write a summary of this conversation for the agent that will go on with it. Keep: what the user wants, and every constraint, answer and correction that they gave; what was found out, with exact paths, names and values; what was done; what was tried and failed, and why; what comes next. Be brief. Do not go on with the work.`;

export const NO_SUMMARY = "No summary could be had. Look at the files to see how far the work has come.";

export const afterCompaction = (summary: string, recap: string): string =>
  `The earlier messages no longer fit, and were replaced by this summary.\n<summary>\n${summary}\n</summary>\n${recap}`.trim();

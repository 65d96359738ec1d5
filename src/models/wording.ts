/** Stands in for blank text, which some providers refuse. */
export const BLANK = "(empty)";

/** The name of a call that came without one. The loop answers it like any call of an unknown tool. */
export const UNNAMED_TOOL = "unnamed_tool";

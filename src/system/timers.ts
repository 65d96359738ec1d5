/** A longer timer overflows, and fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The whole days that fit in a timer. */
export const LONGEST_TIMER_SECONDS = 24 * 24 * 3600;

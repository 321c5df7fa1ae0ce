// A workload counts in seconds from its start.

export const HOUR = 3600;
export const FIVE_HOURS = 5 * HOUR;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

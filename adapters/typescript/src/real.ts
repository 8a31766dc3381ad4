/** The real clock and timers, as they were before `simulate` could replace them. */
import timers from "node:timers";
import promises from "node:timers/promises";

export const { setImmediate: turn, setTimeout: sleep } = promises;
export const { setTimeout, clearTimeout } = timers;
export const { now } = Date;

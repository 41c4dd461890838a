import { dateFormat } from "../language/formats";

/** On a shorter axis, the minutes since the opening say more than the time of day. */
export const CALENDAR_FROM_SECONDS = 3600;

/** Round times of the reader's own days, as seconds since `startMs`. */
export function calendarTicks(startMs: number, maxSeconds: number, stepSeconds: number): number[] {
  const start = new Date(startMs);
  const ticks = new Set<number>();
  // Counted on the wall clock, so that midnight stays midnight when the clocks change.
  for (let seconds = 0; ; seconds += stepSeconds) {
    const tick = new Date(start.getFullYear(), start.getMonth(), start.getDate(), 0, 0, seconds);
    const x = (tick.getTime() - startMs) / 1000;
    if (x > maxSeconds) return [...ticks];
    if (x >= 0) ticks.add(x);
  }
}

/** The day at midnight, and otherwise the time. */
export function calendarLabel(epochMs: number): string {
  const at = new Date(Math.round(epochMs));
  const midnight = !at.getHours() && !at.getMinutes();
  return dateFormat(midnight ? { month: "short", day: "numeric" } : { timeStyle: "short" }).format(at);
}

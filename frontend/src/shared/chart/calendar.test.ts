import { afterEach, expect, test, vi } from "vitest";
import { calendarTicks } from "./calendar";

afterEach(() => vi.unstubAllEnvs());

const ticks = (start: string, hours: number, stepHours: number) =>
  calendarTicks(Date.parse(start), hours * 3600, stepHours * 3600).map((x) =>
    new Date(Date.parse(start) + x * 1000).toISOString().slice(5, 16),
  );

test("days start at the reader's midnight, also after the clocks change", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(ticks("2030-03-29T10:20:00Z", 72, 24)).toEqual(["03-29T23:00", "03-30T23:00", "03-31T22:00"]);
});

test("hours are round in a zone that is off by half of one", () => {
  vi.stubEnv("TZ", "Asia/Kolkata");
  expect(ticks("2030-03-29T10:20:00Z", 2, 1)).toEqual(["03-29T10:30", "03-29T11:30"]);
});
